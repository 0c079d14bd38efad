import { setTimeout as sleep } from "node:timers/promises";

/** A model's process that would use most of the cores. It starts paused. */
export interface TurnTaker {
  /** Whether it has something to compute. */
  readonly busy: boolean;
  /** Resolves once its step in flight has ended, or it has. */
  pause(): Promise<void>;
  resume(): void;
}

const TURN_MS = 100;
/** A process that hangs must not stop the others for ever. */
const LONGEST_STEP_MS = 10_000;

const wait = (milliseconds: number) => sleep(milliseconds, undefined, { ref: false });

/**
 * ggml's threads spin while they wait for each other, so two processes with more threads than there are cores crawl.
 * Only one of them runs at a time. It keeps the cores, at no cost, until another asks.
 */
export class Turns {
  private holder?: TurnTaker;
  private readonly waiting = new Set<TurnTaker>();
  private rotating = false;

  request(taker: TurnTaker): void {
    if (taker === this.holder) return;
    this.waiting.add(taker);
    if (!this.rotating) void this.rotate();
  }

  private async rotate(): Promise<void> {
    this.rotating = true;
    for (const next of this.waiting) {
      this.waiting.delete(next);
      if (!next.busy) continue;
      const previous = this.holder;
      this.holder = next;
      if (previous) await Promise.race([previous.pause(), wait(LONGEST_STEP_MS)]);
      if (previous?.busy) this.waiting.add(previous);
      next.resume();
      await wait(TURN_MS);
    }
    this.rotating = false;
  }
}
