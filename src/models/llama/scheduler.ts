import { GraphtellError } from "../../core/errors.js";
import type { Defer } from "../process/protocol.js";
import type { Steps } from "./network.js";

/** How long a reading keeps the cache between two calls while others wait. */
const LEASE_MS = 2000;

interface Call {
  reading: number;
  steps: Steps<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * Runs one call at a time, a step in each turn of the event loop. The cache holds one text, so a reading keeps it from
 * call to call, and then the oldest that waits has it. Losing it costs only time, so an idle reading blocks no other.
 */
export class Scheduler {
  /** In the order of their arrival. The holder's first is the one under way. */
  private calls: Call[] = [];
  private holder?: number;
  private lapse?: NodeJS.Timeout;
  private scheduled = false;

  constructor(
    private readonly defer: Defer,
    private readonly leaseMs = LEASE_MS,
  ) {}

  /** A later reading has a higher number. */
  run<T>(reading: number, steps: Steps<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.calls.push({ reading, steps, resolve, reject });
      if (reading === this.holder) clearTimeout(this.lapse);
      this.schedule();
    });
  }

  close(reading: number): void {
    const closed = new GraphtellError("invalid_request", "The reading was closed. Await its calls before closing it.");
    for (const call of this.calls) if (call.reading === reading) call.reject(closed);
    this.calls = this.calls.filter((call) => call.reading !== reading);
    if (reading === this.holder) this.endLease();
  }

  private endLease(): void {
    clearTimeout(this.lapse);
    this.holder = undefined;
    this.schedule();
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    this.defer(() => {
      this.scheduled = false;
      this.step();
    });
  }

  private step(): void {
    if (this.calls.length === 0) return;
    this.holder ??= this.calls.reduce((oldest, { reading }) => Math.min(oldest, reading), Infinity);
    const isHolders = ({ reading }: Call) => reading === this.holder;
    const call = this.calls.find(isHolders);
    if (!call) return;
    this.schedule();
    try {
      const next = call.steps.next();
      if (!next.done) return;
      call.resolve(next.value);
    } catch (error) {
      call.reject(error);
    }
    this.calls.splice(this.calls.indexOf(call), 1);
    if (!this.calls.some(isHolders)) this.lapse = setTimeout(() => this.endLease(), this.leaseMs);
  }
}
