import { hash } from "node:crypto";
import { groupBy as groupByKey } from "../../core/group-by.js";

const LONGEST_KEY = 4096;

/** A text as a map's key. V8 hashes a long string by its length alone, so that many of one length would collide. */
export const shortKey = (text: string): string => (text.length > LONGEST_KEY ? hash("sha256", text) : text);

/** In the order in which their keys first occur. */
export const groupBy = <Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> =>
  groupByKey(items, (item) => shortKey(keyOf(item)));

/** By code units, which no locale changes. Items with equal keys keep their order. */
export const sortedBy = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] =>
  items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ item }) => item);
