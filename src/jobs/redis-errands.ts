import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { GraphtellError } from "../core/errors.js";
import { spelt } from "../core/spelling.js";
import type { Connection } from "./redis-connection.js";
import { keysOf, liveWorkers, Tickets, type WorkerNotice } from "./redis-layout.js";
import { lendRecords, type Loan } from "./redis-scripts.js";

const POLL_MS = 100;
/** A killed batch's records leave Redis this soon. */
const LAPSES_MS = 60_000;
const PATIENCE_MINUTES = 10;

interface Errand {
  entry: string;
  sent: boolean;
  resolve(line: string): void;
  reject(error: unknown): void;
}

/** Sends a batch's records to the workers, and collects their lines. Whatever Redis loses is sent again. */
export class Errands {
  /** The key of the workers' model, once it is chosen. Others then do not count. */
  model?: string;
  private readonly loan: Loan;
  private readonly tickets: Tickets;
  private readonly pending = new Map<number, Errand>();
  private next = 0;
  private lastServed = Date.now();
  private stopped = false;
  private exchanging?: Promise<void>;

  constructor(
    private readonly connection: Connection,
    { task, defaults }: { task: string; defaults: object },
    private readonly onFault: (error: unknown) => void,
  ) {
    this.loan = { job: randomUUID(), task, defaults: JSON.stringify(defaults), lapsesMs: LAPSES_MS };
    this.tickets = new Tickets(connection);
    connection.redis.on("ready", () => this.markUnsent());
  }

  /** Waits until there is one. */
  async workers(): Promise<WorkerNotice[]> {
    for (; ; await delay(POLL_MS)) {
      const workers = await this.checkWorkers();
      if (workers.length > 0) return workers;
    }
  }

  send(entry: object): Promise<string> {
    return new Promise((resolve, reject) => {
      this.pending.set(this.next++, { entry: JSON.stringify(entry), sent: false, resolve, reject });
      this.exchanging ??= this.exchangeAll();
    });
  }

  async close(): Promise<void> {
    this.stopped = true;
    await this.exchanging;
    await this.connection.redis.del(keysOf(this.loan.job)).catch(() => {});
    await this.tickets.close();
    this.connection.redis.disconnect();
  }

  private async exchangeAll(): Promise<void> {
    this.lastServed = Date.now();
    try {
      for (await delay(0); this.pending.size > 0 && !this.stopped; await delay(POLL_MS)) {
        await this.checkWorkers();
        await this.exchange().catch((error: unknown) => {
          this.markUnsent();
          this.onFault(this.connection.failure(error));
        });
      }
    } catch (error) {
      for (const errand of this.pending.values()) errand.reject(error);
      this.pending.clear();
    }
    this.exchanging = undefined;
  }

  private async exchange(): Promise<void> {
    const { redis } = this.connection;
    if (!(await redis.pexpire(keysOf(this.loan.job)[0], LAPSES_MS))) {
      // A lost loan's tickets may be on their way out, and BullMQ would ignore new ones of the same name.
      this.loan.job = randomUUID();
      this.markUnsent();
    }
    const linesKey = keysOf(this.loan.job)[2];
    const lines = await redis.hgetall(linesKey);
    for (const [position, line] of Object.entries(lines)) {
      this.pending.get(Number(position))?.resolve(line);
      this.pending.delete(Number(position));
    }
    if (Object.keys(lines).length > 0) await redis.hdel(linesKey, ...Object.keys(lines));

    const unsent = [...this.pending].filter(([, errand]) => !errand.sent);
    const ahead = this.pending.size - unsent.length;
    for (const [, errand] of unsent) errand.sent = true;
    const records = unsent.map(([position, { entry }]): [number, string] => [position, entry]);
    await lendRecords(redis, this.loan, records);
    const positions = records.map(([position]) => position);
    if (positions.length > 0) await this.tickets.issue(this.model, this.loan.job, positions, ahead);
  }

  private markUnsent(): void {
    for (const errand of this.pending.values()) errand.sent = false;
  }

  /** Says when there is none, and in the end gives up. */
  private async checkWorkers(): Promise<WorkerNotice[]> {
    const { redis, place, failure } = this.connection;
    let trouble = `No worker is running${this.model ? " with this batch's model" : ""} for Redis at ${place}. Start one with graphtell worker and the same ${spelt("redis")}.`;
    try {
      const workers = (await liveWorkers(redis)).filter(({ key }) => key === (this.model ?? key));
      if (workers.length > 0) this.lastServed = Date.now();
      if (workers.length > 0) return workers;
    } catch (error) {
      trouble = failure(error).message;
    }
    if (Date.now() - this.lastServed > PATIENCE_MINUTES * 60_000) {
      const message = `Stopped after waiting ${PATIENCE_MINUTES} minutes; run the same command to resume. ${trouble}`;
      throw new GraphtellError("jobs_unavailable", message);
    }
    this.onFault(new GraphtellError("jobs_unavailable", trouble));
    return [];
  }
}
