import { createHash } from "node:crypto";

/** Seeded, so that a story or a set of examples can be made again. */
export class Random {
  private block = Buffer.alloc(0);
  private blocks = 0;

  constructor(private readonly seed: string) {}

  next(): number {
    if (this.block.length === 0) {
      this.block = createHash("shake256", { outputLength: 4096 }).update(`${this.seed} ${this.blocks++}`).digest();
    }
    const value = this.block.readUInt32LE() / 2 ** 32;
    this.block = this.block.subarray(4);
    return value;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** From `low` to `high`, both included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  weighted<Item>(items: readonly (readonly [weight: number, item: Item])[]): Item {
    let left = this.next() * items.reduce((sum, [weight]) => sum + weight, 0);
    return (items.find(([weight]) => (left -= weight) < 0) ?? this.pick(items))[1];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, order: this.next() }))
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => item);
  }

  /** The items in one random order after another, without end. */
  *cycle<Item>(items: readonly Item[]): Generator<Item, never> {
    for (;;) yield* this.shuffled(items);
  }
}
