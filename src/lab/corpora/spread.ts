/** At most `limit` items, evenly spaced: a corpus is sorted by size and category, so its head is no sample of it. */
export function spread<Item>(items: readonly Item[], limit = Infinity): Item[] {
  if (limit >= items.length) return [...items];
  return Array.from({ length: limit }, (_, i) => items[Math.floor((i * items.length) / limit)]!);
}
