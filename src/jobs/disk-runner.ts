import { randomUUID } from "node:crypto";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import type { Engine } from "../core/engine.js";
import { type Work, workAnswerer } from "../batch/answer.js";
import type { JobDatabase, Place } from "./database.js";

/** A quarter of what the service runs at once, so that jobs leave room for its other requests. */
const RUNNING = 4;
const STORE_AGAIN_MS = 2000;

/** Works on a database's records with the service's own engine. */
export class DiskRunner {
  private readonly owner = randomUUID();
  private readonly running = new Map<Place, AbortController>();
  private answer?: ReturnType<typeof workAnswerer>;
  private loading?: Promise<void>;
  private stopped = false;

  constructor(
    private readonly database: JobDatabase,
    private readonly engine: () => Promise<Engine>,
    private readonly onFault: (error: unknown) => void,
  ) {}

  /** Renews its leases, drops what was cancelled, and fills its free places. */
  tick(): void {
    this.guarded(() => {
      for (const [place, work] of this.running) if (!this.database.renew(place, this.owner)) work.abort();
      this.database.expire();
      this.fill();
    });
  }

  stop(): void {
    for (const work of this.running.values()) work.abort();
    this.guarded(() => this.database.release(this.owner));
    this.stopped = true;
  }

  private fill(): void {
    while (this.running.size < RUNNING && this.database.hasWork()) {
      if (!this.answer) return void (this.loading ??= this.load());
      const work = this.database.claim(this.owner);
      if (work) this.run(work, this.answer).catch(this.onFault);
    }
  }

  private async load(): Promise<void> {
    try {
      this.answer = workAnswerer(await Promise.resolve().then(this.engine), this.onFault);
      this.tick();
    } catch (error) {
      if (!this.stopped) this.onFault(error);
      this.loading = undefined;
    }
  }

  private async run(work: Place & Work, answer: ReturnType<typeof workAnswerer>): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.running.set(work, controller);
    try {
      // Bad records need no model, and a run of them would otherwise keep requests waiting.
      await nextTurn(undefined, { signal });
      const line = await answer(work, signal);
      // On a full disk the line is held until there is room.
      while (!this.guarded(() => this.database.finish(work, JSON.stringify(line), "error" in line))) {
        await delay(STORE_AGAIN_MS, undefined, { signal });
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.running.delete(work);
      this.guarded(() => this.fill());
    }
  }

  /** Gives whether the database did as asked. */
  private guarded(use: () => void): boolean {
    if (this.stopped) return false;
    try {
      use();
      return true;
    } catch (error) {
      this.onFault(error);
      return false;
    }
  }
}
