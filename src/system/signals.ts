/** For a child. A terminal or a service manager signals the whole group, and the parent needs its work finished. */
export function ignoreStopSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
}
