import type { Device } from "../ggml/device.js";
import { KeyValueCache, paddedCells } from "./key-value-cache.js";

const IDLE_BYTES = 96 << 20;

/** Keeps freed caches for the next readings, as fresh memory costs more than the encoder's pass that fills it. */
export class CachePool {
  readonly bytesPerCell: number;
  /** Oldest first. */
  private readonly idle: KeyValueCache[] = [];

  constructor(
    private readonly device: Device,
    private readonly layers: number,
    private readonly inner: number,
  ) {
    this.bytesPerCell = KeyValueCache.bytesPerCell(layers, inner);
  }

  take(cells: number): KeyValueCache {
    const index = this.idle.findLastIndex(({ capacity }) => capacity === paddedCells(cells));
    const [kept] = index < 0 ? [] : this.idle.splice(index, 1);
    const cache = kept ?? new KeyValueCache(this.device, this.layers, this.inner, cells, (freed) => this.keep(freed));
    cache.clear();
    return cache;
  }

  private keep(cache: KeyValueCache): void {
    this.idle.push(cache);
    const idleBytes = () => this.bytesPerCell * this.idle.reduce((sum, { capacity }) => sum + capacity, 0);
    while (idleBytes() > IDLE_BYTES) this.idle.shift()!.destroy();
  }
}
