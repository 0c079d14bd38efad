import { hash } from "node:crypto";

/** 52 bits of a text's hash, which a number holds exactly. */
export const numberFor = (text: string): number => parseInt(hash("sha256", text).slice(0, 13), 16);

/** Finds whole numbers in a list, at 8 bytes more for each. A `Map` takes six times that, and holds only 16 million. */
export class KeyIndex {
  private readonly lasts: Int32Array;
  private readonly earlier: Int32Array;

  /** A negative key is never found. */
  constructor(private readonly keys: readonly number[]) {
    this.lasts = new Int32Array(keys.length + 1).fill(-1);
    this.earlier = new Int32Array(keys.length);
    keys.forEach((key, place) => {
      if (key < 0) return;
      this.earlier[place] = this.lasts[key % this.lasts.length]!;
      this.lasts[key % this.lasts.length] = place;
    });
  }

  /** From the last to the first. */
  *placesOf(key: number): Generator<number, void> {
    for (let place = this.lasts[key % this.lasts.length] ?? -1; place >= 0; place = this.earlier[place]!) {
      if (this.keys[place] === key) yield place;
    }
  }

  lastPlaceOf(key: number): number | undefined {
    return this.placesOf(key).next().value ?? undefined;
  }
}
