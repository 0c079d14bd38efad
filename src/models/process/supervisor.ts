import { GraphtellError } from "../../core/errors.js";
import { ModelProcess } from "./model-process.js";

const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 30_000;

/** Replaces a process that has died when it is next needed: at once, and then ever later while each one dies. */
export class Supervisor {
  private closed = false;
  /** How many processes in a row were replaced since one last finished some work. */
  private restarts = 0;

  constructor(private child: ModelProcess) {}

  /** Throws `model_unavailable` while it is too soon to start another. */
  live(): ModelProcess {
    const { failure, failedAt, hasWorked, script, settings } = this.child;
    if (!failure || this.closed) return this.child;
    if (hasWorked) this.restarts = 0;
    const delay = this.restarts === 0 ? 0 : Math.min(FIRST_DELAY_MS * 2 ** (this.restarts - 1), LONGEST_DELAY_MS);
    const seconds = Math.ceil((failedAt + delay - performance.now()) / 1000);
    if (seconds > 0) {
      const message = `${failure.message} It has stopped ${this.restarts + 1} times in a row, so try again in ${seconds} s.`;
      throw new GraphtellError("model_unavailable", message, { details: { retryAfterSeconds: seconds } });
    }
    this.restarts++;
    return (this.child = new ModelProcess(script, settings));
  }

  /** Frees a reading. A dead process holds nothing, so this never starts one. */
  release(id: number): void {
    this.child.call("close", id).catch(() => {});
  }

  close(): Promise<void> {
    this.closed = true;
    return this.child.stop();
  }
}
