import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { NO_CALL, type Pulse } from "./protocol.js";

const TICK_SECONDS = 0.5;

/**
 * Hears a child's pulse. Time is counted in this process's own ticks, so that its being busy or suspended is never held
 * against the child.
 */
export class Watch {
  /** Since the last pulse. The whole process has not run for this long. */
  frozenSeconds = 0;
  /** Since the child's event loop last turned. */
  blockedSeconds = 0;
  running = NO_CALL;
  reportsTrouble = false;
  /** It has no pulse until its modules have loaded. */
  hasStarted = false;
  private beats?: number;
  private readonly timer: NodeJS.Timeout;

  constructor(lifeline: Readable, onTick: () => void) {
    createInterface(lifeline.on("error", () => {}))
      .on("error", () => {})
      .on("line", (line) => this.hear(JSON.parse(line)));
    this.timer = setInterval(() => {
      if (this.hasStarted) this.frozenSeconds += TICK_SECONDS;
      this.blockedSeconds += TICK_SECONDS;
      onTick();
    }, 1000 * TICK_SECONDS).unref();
  }

  end(): void {
    clearInterval(this.timer);
  }

  private hear([beats, running, troubled]: Pulse): void {
    this.hasStarted = true;
    this.frozenSeconds = 0;
    if (beats !== this.beats) this.blockedSeconds = 0;
    [this.beats, this.running, this.reportsTrouble] = [beats, running, troubled === 1];
  }
}
