import type { Fact } from "../fact.js";
import type { Range } from "../text/mentions.js";
import type { Passage } from "../text/passage.js";

/** What may stand between two items of a list. */
const SEPARATOR = /^ ?(,|,? and) (the |an? )?$/;
/** Longer lists are asked about item by item, as the model would be shown a stand-in for them. */
const LONGEST = 120;

/**
 * Where a sentence lists several values of one predicate, the fact with the whole list as its object. The items stand
 * or fall together, and the model reads one question about them better than one about each.
 */
export function asListed(passage: Passage, fact: Fact, sentence: number): Fact {
  if (fact.qualifiers?.length) return fact;
  const text = passage.sentence(sentence);
  const placeOf = ({ object }: Fact): Range & { object: string } => {
    const start = text.indexOf(object);
    return { object, start, end: start + object.length };
  };
  const items = passage
    .alike(fact)
    .map(placeOf)
    .filter(({ start }) => start >= 0)
    .sort((a, b) => a.start - b.start);
  const isJoined = (index: number): boolean =>
    index > 0 && index < items.length && SEPARATOR.test(text.slice(items[index - 1]?.end, items[index]?.start));

  let first = items.findIndex(({ object }) => object === fact.object);
  let last = first;
  while (isJoined(first)) first--;
  while (isJoined(last + 1)) last++;
  const list = text.slice(items[first]?.start, items[last]?.end);
  return first < last && list.length <= LONGEST && /^[\p{Script=Latin}\d ,.'-]+$/u.test(list)
    ? { ...fact, object: list }
    : fact;
}
