import { LIMITS } from "../core/schemas.js";
import type { Thing } from "./formats/draft.js";
import { isInfoboxPart } from "./formats/rdf/iri.js";
import { predicateWords } from "../core/language/labels.js";
import { couldLimit, namesSpan } from "../core/language/roles.js";
import type { Fact } from "./fact.js";
import { memo } from "./memo.js";
import { type Names, objectsOf, typesOf } from "./names.js";
import { keyOf } from "./predicates.js";
import { VALUE } from "./values.js";

/** Sites give these an id such as `#offer`, but they are values and not things. */
const VALUE_TYPES =
  /^((aggregate)?(offer|rating)|postaladdress|geocoordinates|\w*pricespecification|quantit\w+value|monetaryamount)$/;
/** What hangs from these is true of their owner: a product's offer's price is the product's price. */
const TRANSPARENT = /^(offers|pricespecification|(aggregate|review)rating|geo|nutrition|additionalproperty)$/;

/** Whether a node is only a way to group some of its owner's facts. */
export const isPartOfOwner = memo((node: Thing, names: Names): boolean => {
  if (node.kind === "blank") return names.label(node) === undefined || objectsOf(node, "value").length > 0;
  if (isInfoboxPart(node.id)) return node.statements !== undefined;
  return typesOf(node).some((type) => VALUE_TYPES.test(keyOf(type))) && names.label(node) === undefined;
});

/** A part's facts, as facts of its owner. `link` leads to the part, and `label` is its own, as a PropertyValue has. */
export function folded(facts: Fact[], link: Thing, words: string, label?: string): Fact[] {
  const linkWords = TRANSPARENT.test(keyOf(link)) ? "" : words;
  const name = label && [...new Set([linkWords, predicateWords(label)])].join(" ").trim();
  const prefix = name ?? linkWords;
  const hasValue = facts.some(({ predicateId }) => predicateId === VALUE);
  return facts.map((fact) => {
    const isOwnValue =
      fact.predicateId === VALUE || (fact.predicate === "address" && /address$/.test(words) && !hasValue);
    if (isOwnValue) return { ...fact, predicate: name ?? words, predicateId: name ? `${link.id} ${name}` : link.id };
    if (!prefix || fact.predicate === prefix || fact.predicate.startsWith(`${prefix} `)) return fact;
    // A ticketed seat's seat row is its row.
    const rest = fact.predicate.split(" ").filter((word, index) => index > 0 || !prefix.endsWith(` ${word}`));
    return { ...fact, predicate: [prefix, ...rest].join(" "), predicateId: `${link.id} ${fact.predicateId}` };
  });
}

/** A role or a list item: a part that holds the link's own value, and says more about that. */
export const isQualified = (facts: Fact[], link: Thing, words: string): boolean =>
  facts.some(({ predicateId, predicate }) => predicate === words && (predicateId === link.id || words === "item"));

const detailOf = ({ predicate }: Fact, words: string) =>
  predicate.startsWith(`${words} `) ? predicate.slice(words.length + 1) : predicate;

/** A part that holds only for a time, as a job does, would be told as current if it were taken apart. */
export const isDated = (facts: Fact[], link: Thing, words: string): boolean =>
  !TRANSPARENT.test(keyOf(link)) &&
  facts.some((fact) => namesSpan(detailOf(fact, words)) && /\d{4}/.test(fact.object)) &&
  facts.some((fact) => !namesSpan(detailOf(fact, words)));

/** A part as a single fact, so that each of two offers keeps its price with its seller. */
export function asOneFact(facts: Fact[], words: string): { fact: Fact; overflow: Fact[] } {
  const head =
    facts.find(({ predicate }) => predicate === words || /^(price|rating)$/.test(predicate)) ??
    facts.find((fact) => !namesSpan(detailOf(fact, words))) ??
    facts[0]!;
  const details = facts.filter((fact) => fact !== head);
  const qualifiers = [
    ...(head.qualifiers ?? []),
    ...details.flatMap((fact) => [
      { predicate: detailOf(fact, words), object: fact.object },
      ...(fact.qualifiers ?? []),
    ]),
  ];
  const limits = ({ predicate }: { predicate: string }) => Number(couldLimit(predicate));
  if (qualifiers.length > LIMITS.qualifiers) qualifiers.sort((a, b) => limits(b) - limits(a));
  const overflow = qualifiers.slice(LIMITS.qualifiers).map((qualifier) => ({ ...head, ...qualifier }));
  const included = facts.some((fact) => fact.included);
  return { fact: { ...head, included, qualifiers: qualifiers.slice(0, LIMITS.qualifiers) }, overflow };
}
