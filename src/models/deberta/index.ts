import { setMaxListeners } from "node:events";
import type { EntailmentModel } from "../../core/model.js";
import { childScript } from "../../system/child/child.js";
import { type BackendOptions, supervise } from "../process/client.js";

/** Runs a DeBERTa GGUF in a process of its own. */
export async function openDeberta(options: BackendOptions): Promise<EntailmentModel & { close(): Promise<void> }> {
  const { supervisor } = await supervise(childScript(import.meta.url), options);
  let pairs = 0;
  return {
    close: () => supervisor.close(),
    judge: (premise, hypothesis, signal) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const id = pairs++;
        const judging = supervisor.live().call("judge", id, premise, hypothesis);
        const abort = (): void => (reject(signal.reason), supervisor.current.release(id));
        setMaxListeners(0, signal);
        signal.addEventListener("abort", abort);
        void judging.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
      }),
  };
}
