import type { Json } from "../scalars.js";

export const cellsOf = (record: Json, header: string[]): unknown[] =>
  header.map((key) => (Object.hasOwn(record, key) ? record[key] : undefined));

/** Records' keys as a header that is the same whichever record comes first: each goes by the latest place that it has. */
export class KeyOrder {
  values = 0;
  private records = 0;
  private readonly places = new Map<string, number>();

  /** Those of the table that the records make, filled or not. */
  get cells(): number {
    return this.records * this.places.size;
  }

  see(record: Json): this {
    const keys = Object.keys(record);
    [this.records, this.values] = [this.records + 1, this.values + keys.length];
    keys.forEach((key, place) => this.places.set(key, Math.max(place, this.places.get(key) ?? 0)));
    return this;
  }

  keys(): string[] {
    return [...this.places.keys()].sort().sort((a, b) => this.places.get(a)! - this.places.get(b)!);
  }
}
