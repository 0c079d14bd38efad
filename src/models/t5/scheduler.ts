import { GraphtellError } from "../../core/errors.js";
import { groupBy } from "../../core/group-by.js";
import type { Generated } from "../decoding.js";
import type { Defer } from "../process/protocol.js";
import type { Lora } from "./lora.js";
import type { Network } from "./network.js";
import { OpenReading } from "./open-reading.js";
import type { Search, SearchContext } from "./search.js";

/** Room for about 40 graphs: 320 MiB for flan-t5-base. */
const CACHE_CELLS = 9100;
/** New readings leave this share of the cache for running ones to grow into. */
const GROWTH_SHARE = 0.25;
/** Larger passes are no faster for each row, and make an abort or a new request wait longer. */
const PASS_ROWS = 384;
const PASS_SEQUENCES = 64;
/** Up to about this many rows a step is bound by reading the weights, so guessed tokens are cheap. */
const CHEAP_ROWS = 16;
/** A reading between two calls keeps its caches for this many turns, even though others wait for room. */
const GRACE_TURNS = 5;
const WAITING_TURN_MS = 10;

/**
 * Continuous batching: each turn encodes some new readings and takes one decoder step for the running ones, oldest
 * first, then lets messages in. When memory is short, idle readings lose their caches and recompute them on their
 * next call, so no number of open readings can block another.
 */
export class Scheduler {
  /** Oldest first. */
  private readonly readings = new Set<OpenReading>();
  private readonly cellBudget: number;
  private turn = 0;
  private scheduled = false;
  private running = 0;

  constructor(
    private readonly network: Network,
    cacheBytes = CACHE_CELLS * network.bytesPerCell,
    private readonly defer: Defer = setImmediate,
  ) {
    this.cellBudget = cacheBytes / network.bytesPerCell;
  }

  get cellsHeld(): number {
    let cells = 0;
    for (const reading of this.readings) cells += reading.cellsHeld;
    return cells;
  }

  /** Costs nothing until the first call. */
  open(tokens: readonly number[], lora: Lora | null): OpenReading {
    const reading = new OpenReading(tokens, lora);
    this.readings.add(reading);
    return reading;
  }

  close(reading: OpenReading): void {
    this.readings.delete(reading);
    reading.fail(new GraphtellError("invalid_request", "The reading was closed. Await its calls before closing it."));
  }

  run<T>(reading: OpenReading, start: (context: SearchContext) => Search<T>): Promise<Generated<T>> {
    const { tokenizer, startToken } = this.network;
    const spareRows = () => Math.floor(CHEAP_ROWS / Math.max(1, this.running)) - 1;
    const search = start({ tokenizer, startToken, source: reading.tokens, tree: reading.tree, spareRows });
    return new Promise((resolve, reject) => {
      reading.enqueue({ search, resolve, reject });
      this.schedule(this.defer);
    });
  }

  private schedule(defer: Defer): void {
    if (this.scheduled) return;
    this.scheduled = true;
    defer(() => {
      this.scheduled = false;
      this.takeTurn();
    });
  }

  private takeTurn(): void {
    this.turn++;
    const busy = [...this.readings].filter(({ wanted }) => wanted);
    if (busy.length === 0) return;
    const batch = this.admit(busy);
    this.running = batch.length;
    for (const [lora, group] of groupBy(batch, ({ lora }) => lora)) {
      try {
        this.step(group, lora);
      } catch (error) {
        for (const reading of group) reading.fail(error);
      }
    }
    this.schedule(batch.length > 0 ? this.defer : (turn) => setTimeout(() => this.defer(turn), WAITING_TURN_MS));
  }

  /** The readings that have room to run in this turn. */
  private admit(busy: OpenReading[]): OpenReading[] {
    const idle = [...this.readings].filter(({ wanted, cross }) => cross && !wanted);
    idle.sort((a, b) => b.lastTurn - a.lastTurn);
    let held = this.cellsHeld;
    const reserve = (cells: number, budget: number): boolean => {
      while (held + cells > budget && idle.length > 0 && this.turn - idle.at(-1)!.lastTurn > GRACE_TURNS) {
        held -= idle.at(-1)!.cellsHeld;
        idle.pop()!.dropCaches();
      }
      if (held + cells > budget) return false;
      held += cells;
      return true;
    };

    const batch: OpenReading[] = [];
    const rows = { encoder: 0, decoder: 0 };
    const queue = [...busy.filter(({ cross }) => cross), ...busy.filter(({ cross }) => !cross)];
    for (const reading of queue) {
      const { cross, tree, tokens, cellsLacking } = reading;
      if (batch.length >= PASS_SEQUENCES || rows.decoder >= PASS_ROWS || rows.encoder >= PASS_ROWS) break;
      if (cellsLacking === 0 || reserve(cellsLacking, this.cellBudget * (cross ? 1 : 1 - GROWTH_SHARE))) {
        batch.push(reading);
        rows.decoder += tree.pending;
        rows.encoder += cross ? 0 : tokens.length;
      } else if (!cross) break; // or short sources would starve a long one
    }
    // With nothing left to wait for, the oldest goes over the budget alone.
    return batch.length === 0 && idle.length === 0 ? queue.slice(0, 1) : batch;
  }

  private step(group: OpenReading[], lora: Lora | null): void {
    const { network } = this;
    const unread = group.filter(({ cross }) => !cross);
    const sources = unread.map((reading) => {
      reading.cross = network.newCache(reading.tokens.length);
      return { tokens: reading.tokens, cross: reading.cross };
    });
    if (sources.length > 0) network.encode(sources, lora);
    const continuations = group.map((reading) => {
      const { tokens, cross, tree, cache, wanted } = reading;
      reading.cache = cache && cache.capacity >= tree.size ? cache : network.newCache(tree.size, cache);
      reading.lastTurn = this.turn;
      return { source: { tokens, cross: cross! }, tree, cache: reading.cache, wanted: wanted! };
    });
    network.decode(continuations, lora).forEach((predictions, i) => group[i]!.advance(predictions));
  }
}
