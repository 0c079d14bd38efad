import { EXIT } from "./exit.js";

/**
 * Resolves at the first signal, and exits at the second. The listeners stay, because the lock library ends the process
 * on any signal that nothing else listens for.
 */
export function stopSignal(): Promise<void> {
  let signals = 0;
  return new Promise((resolve) => {
    const onSignal = () => (++signals === 1 ? resolve() : process.exit(EXIT.failed));
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
  });
}
