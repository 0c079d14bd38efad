import { GraphtellError } from "../../core/errors.js";

const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 30_000;

export interface Supervised {
  readonly failure?: GraphtellError;
  readonly failedAt: number;
  /** Whether it has shown that it can do its job. */
  readonly hasWorked: boolean;
  readonly isInTrouble: boolean;
  stop(): Promise<void>;
}

/** A process is only as healthy as its children, wherever in it they were started. */
const open = new Set<Supervisor<Supervised>>();
export const isAnyInTrouble = (): boolean => [...open].some((supervisor) => supervisor.isInTrouble);

/** Replaces a process that has died when it is next needed: at once, and then ever later while each one dies. */
export class Supervisor<Process extends Supervised> {
  /** How many processes in a row were replaced since one last worked. */
  private restarts = 0;

  constructor(
    private latest: Process,
    private readonly start: () => Process,
  ) {
    open.add(this);
  }

  /** It may be dead. */
  get current(): Process {
    return this.latest;
  }

  get isInTrouble(): boolean {
    return this.latest.failure ? this.secondsToRestart() > 0 : this.latest.isInTrouble;
  }

  /** Throws `model_unavailable` while it is too soon to start another. */
  live(): Process {
    const { failure, hasWorked } = this.latest;
    if (!failure || !open.has(this)) return this.latest;
    const seconds = this.secondsToRestart();
    if (seconds > 0) {
      const message = `${failure.message} It has stopped ${this.restarts + 1} times in a row, so try again in ${seconds} s.`;
      throw new GraphtellError("model_unavailable", message, { details: { retryAfterSeconds: seconds } });
    }
    this.restarts = hasWorked ? 1 : this.restarts + 1;
    return (this.latest = this.start());
  }

  close(): Promise<void> {
    open.delete(this);
    return this.latest.stop();
  }

  private secondsToRestart(): number {
    const { failedAt, hasWorked } = this.latest;
    if (hasWorked || this.restarts === 0) return 0;
    const delay = Math.min(FIRST_DELAY_MS * 2 ** (this.restarts - 1), LONGEST_DELAY_MS);
    return Math.ceil((failedAt + delay - performance.now()) / 1000);
  }
}
