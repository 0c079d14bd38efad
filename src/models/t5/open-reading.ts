import type { Generated } from "../decoding.js";
import { paddedCells, type KeyValueCache } from "./key-value-cache.js";
import type { Lora } from "./lora.js";
import type { Wanted } from "./network.js";
import type { Prediction } from "./prediction.js";
import type { Search } from "./search.js";
import { TokenTree } from "./token-tree.js";

interface Call<T> {
  search: Search<T>;
  resolve(result: Generated<T>): void;
  reject(error: unknown): void;
}

/** A reading as the scheduler sees it: its calls, which run one after another, and caches that can be made again. */
export class OpenReading {
  readonly tree = new TokenTree();
  cross?: KeyValueCache;
  cache?: KeyValueCache;
  /** What the current call waits for; undefined while there is no call. */
  wanted?: Wanted;
  /** The scheduler's turn in which it last ran. */
  lastTurn = 0;
  private readonly calls: Call<unknown>[] = [];

  constructor(
    readonly tokens: readonly number[],
    readonly lora: Lora | null,
  ) {}

  get cellsHeld(): number {
    return (this.cross?.capacity ?? 0) + (this.cache?.capacity ?? 0);
  }

  /** How many more cells the next step needs. */
  get cellsLacking(): number {
    const own = Math.max(paddedCells(this.tree.size), this.cache?.capacity ?? 0);
    return paddedCells(this.tokens.length) + own - this.cellsHeld;
  }

  enqueue<T>(call: Call<T>): void {
    if (this.calls.push(call) === 1) this.advance([]);
  }

  /** Resumes the current call, and starts the next when it ends. */
  advance(predictions: Prediction[]): void {
    this.wanted = undefined;
    for (let call = this.calls[0]; call; this.calls.shift(), call = this.calls[0]) {
      try {
        const next = call.search.next(predictions);
        if (!next.done) return void (this.wanted = next.value);
        call.resolve(next.value);
      } catch (error) {
        call.reject(error);
      }
    }
  }

  dropCaches(): void {
    this.cross?.free();
    this.cache?.free();
    this.cross = this.cache = undefined;
    this.tree.truncate(0);
  }

  fail(error: unknown): void {
    this.dropCaches();
    this.wanted = undefined;
    for (const call of this.calls.splice(0)) call.reject(error);
  }
}
