import { XMLParser } from "fast-xml-parser";
import type { RawTriple } from "./graph-key.js";

export interface Entry {
  /** File and position: the corpus's own `eid` repeats. */
  key: string;
  category: string;
  triples: RawTriple[];
  references: string[];
  /** Whether the release's train split has this category. Only where its test split has both kinds. */
  seen?: boolean;
  /** In the enriched set: for each reference, its triples sentence by sentence, empty sentences kept. */
  groupings?: (RawTriple[][] | null)[];
}

type Element = { "#text"?: string; "@_category"?: string; "@_lang"?: string } & Record<string, unknown>;

const parser = new XMLParser({
  ignoreAttributes: false,
  parseTagValue: false,
  alwaysCreateTextNode: true,
  // Without it, numeric references such as &#233; stay as they are.
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

const descend = (element: Element, ...path: string[]): Element[] =>
  path.reduce((parents, name) => parents.flatMap((parent) => (parent[name] ?? []) as Element[]), [element]);
const textOf = (element: Element): string => element["#text"] ?? "";
const referenceOf = (lex: Element): string => textOf(descend(lex, "text")[0] ?? lex);

/** `file` goes into the entries' keys. */
export function parseEntries(xml: string, file: string): Entry[] {
  const entries = descend(parser.parse(xml, true), "benchmark", "entries", "entry");
  if (entries.length === 0) throw new Error("it has no <benchmark><entries><entry> element");
  return entries.map((entry, index) => parseEntry(entry, `${file}#${index + 1}`));
}

function parseEntry(entry: Element, key: string): Entry {
  const triplesAt = (element: Element, ...path: string[]): RawTriple[] =>
    descend(element, ...path).map((triple) => {
      const parts = textOf(triple).split(" | ");
      if (parts.length !== 3) throw new Error(`${key} has "${textOf(triple)}" for "subject | predicate | object"`);
      return parts.map((part) => part.trim()) as RawTriple;
    });

  const triples = triplesAt(entry, "modifiedtripleset", "mtriple");
  if (triples.length === 0) throw new Error(`${key} has no <modifiedtripleset><mtriple> element`);

  const texts = descend(entry, "lex").filter((lex) => ["", "en"].includes(lex["@_lang"] ?? "") && referenceOf(lex));
  const groupings = texts.map((lex) => {
    const sentences = descend(lex, "sortedtripleset", "sentence");
    return sentences.length > 0 ? sentences.map((sentence) => triplesAt(sentence, "striple")) : null;
  });
  return {
    key,
    category: entry["@_category"] ?? "",
    triples,
    references: texts.map(referenceOf),
    ...(texts.some((lex) => "sortedtripleset" in lex) && { groupings }),
  };
}
