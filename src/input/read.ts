import { GraphtellError } from "../core/errors.js";
import { isRecord } from "../core/parse.js";
import type { Facts, Triple } from "../core/schemas.js";
import { spelt } from "../core/spelling.js";
import { Draft, type ParseOptions, Thing } from "./formats/draft.js";
import { readSource } from "./formats/index.js";
import type { Skips } from "./formats/skips.js";
import { fileSource, type Source } from "./formats/source.js";
import type { Context } from "./facts.js";
import { PredicateFilter } from "./filter.js";
import { Names } from "./names.js";
import { checkOptions, labelsFrom, type ReadOptions } from "./options.js";
import { Qualifiers } from "./qualifiers.js";
import { neighbourhood, withoutInverses, withoutNuls } from "./select.js";
import { linesAreWiki, WordedTeller } from "./worded.js";

/** Adds a graph's statements to a draft. */
export type Fill = (draft: Draft, options: ParseOptions) => Promise<void>;

/** What the triples are for, where that changes which are wanted. */
export interface Purpose extends Pick<Facts, "names" | "glossary"> {
  /** A request for the engine, which itself reports blank objects. */
  request?: boolean;
  /** A text for each subject, which needs its own end of every link. */
  perEntity?: boolean;
  /** Is given the triples that came in words. */
  worded?: Set<Triple>;
}

export interface Reading {
  triples: Triple[];
  skips: Skips;
  fields: Draft["fields"];
  /** Whether all the names are Wikipedia's titles. */
  wiki: boolean;
}

export const fromSources =
  (sources: (string | Source | Fill)[]): Fill =>
  async (draft, options) => {
    for (const source of sources) {
      const opened = typeof source === "string" ? await fileSource(source) : source;
      if (typeof opened === "function") await opened(draft, options);
      else await readSource(opened, draft, { ...options, amongOthers: sources.length > 1 });
    }
  };

/** Parses, names, sets aside and selects. */
export async function read(fill: Fill, given: ReadOptions, purpose: Purpose = {}): Promise<Reading> {
  const [options, draft] = [await settle(given), new Draft()];
  await fill(draft, options);
  return tell(draft, options, purpose);
}

/** Checked, with the default language, and with the labels' file read. */
export type Settled = ReadOptions & { lang: string; labels: Record<string, string> };

export async function settle(given: ReadOptions): Promise<Settled> {
  const options = checkOptions(given);
  return { ...options, lang: options.lang?.toLowerCase() ?? "en", labels: await labelsFrom(options.labels) };
}

export function contextOf(draft: Draft, options: Settled, glossary?: Purpose["glossary"]): Context {
  const { skips, fields } = draft;
  const { lang, labels } = options;
  const glossaries = [glossary, ...fields.map(({ key, value }) => key === "glossary" && value)];
  const filter = new PredicateFilter(options.include, options.exclude);
  return {
    draft,
    names: new Names(draft, labels, lang),
    lang,
    all: options.all === true,
    filter,
    qualifiers: new Qualifiers(skips, filter, options),
    glossed: new Set(glossaries.filter(isRecord).flatMap(Object.keys)),
  };
}

/** Names, sets aside and selects what has been parsed. */
export async function tell(draft: Draft, options: Settled, purpose: Purpose): Promise<Reading> {
  const { skips, fields } = draft;
  if (purpose.perEntity) skips.bySubject = new Map();
  const context = contextOf(draft, options, purpose.glossary);
  const wiki = linesAreWiki(draft.lines, purpose.names);
  // Triples that came in words need none of the vocabularies' rules.
  const hasThings = draft.entries.some((entry) => entry instanceof Thing);
  const subjects = hasThings ? new (await import("./subjects.js")).SubjectTeller(context) : undefined;
  const worded = new WordedTeller(context, { wiki, keepsBlanks: purpose.request === true });
  let triples = draft.entries.flatMap((entry) => {
    if (entry instanceof Thing) return subjects!.triplesOf(entry);
    const told = worded.triplesOf(entry);
    for (const triple of told) purpose.worded?.add(triple);
    return told;
  });
  skips.subject = undefined;
  subjects?.reportLeftovers();
  if (draft.holdsNul) triples = withoutNuls(triples, skips);

  if (triples.length === 0 && skips.has("opaque_id")) {
    const skipped = skips.list();
    const { what } = skipped.find(({ code }) => code === "opaque_id")!;
    const hasNodes = draft.entries.some((entry) => entry instanceof Thing && entry.kind === "key");
    const otherwise = hasNodes ? `, or name nodes by an attribute with ${spelt("labelColumn")}` : "";
    const message = `Nothing is left to describe: the graph has ids where a text needs names, as in ${JSON.stringify(what)}. Give ${spelt("labels")} JSON from id to label, such as {"P31": "instance of"}${otherwise}.`;
    throw new GraphtellError("invalid_graph", message, { details: { skipped } });
  }
  context.filter.reportUnused(skips);
  const entities = draft.entities ?? [options.entity ?? []].flat();
  if (entities.length > 0) triples = neighbourhood(triples, entities, options.depth ?? 1, skips);
  if (!purpose.perEntity) triples = withoutInverses(triples, skips);
  return { triples, skips, fields, wiki: wiki && draft.lines.size === draft.entries.length };
}
