import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { packagePath } from "../../core/package.js";
import type { TripleInput } from "../../core/schemas.js";
import type { Cited, Fact } from "../../facts/fact.js";
import { prepare } from "../../facts/prepare.js";

export type Split = "train" | "dev";

/** A sentence with one subtle fault. `facts` are those that it gets wrong. */
export interface Faulty extends Cited {
  fault: "entity" | "relation" | "reversed" | "added" | "negated" | "value";
}

export interface Told extends Cited {
  paraphrase?: string;
  wrong: Faulty[];
}

export interface Entry {
  facts: Fact[];
  sentences: Told[];
}

type Line<Item> = Omit<Item, "facts" | "wrong"> & { triples: number[] };
/** A line of a file. Wording them all takes seconds, so each is worded when it is needed. */
export type Row = { triples: TripleInput[]; sentences: (Line<Told> & { wrong?: Line<Faulty>[] })[] };

/** A sentence as the writer might draft it, with a verdict on it. `after` holds the sentences before it. */
export interface Draft extends Cited {
  after?: string[];
  label: "good" | "clumsy" | "wrong";
  misstated: number[];
}

type DraftRow = { triples: TripleInput[]; drafts: (Line<Omit<Draft, "misstated">> & { misstated?: number[] })[] };

/** Whole files are held out, so that dev has subjects and predicates that training never met. */
const DEV = { corpus: ["films", "hotels", "logistics", "species"], answers: ["4"], drafts: ["writer-dev"] };

/** The project's own graphs and texts: `corpus` has texts that state every triple, and `answers` has chat answers. */
export const readOwnCorpus = (part: "corpus" | "answers", split: Split): Row[] => readRows(part, split);

export function readDrafts(split: Split): { facts: Fact[]; drafts: Draft[] }[] {
  return readRows<DraftRow>("drafts", split).flatMap(({ triples, drafts }) => {
    const graph = wordedWhole(triples);
    if (!graph) return [];
    const cite = ({ triples: told, misstated = [], ...draft }: DraftRow["drafts"][number]): Draft => ({
      ...draft,
      facts: graph.factsOf(told),
      misstated: graph.factsOf(misstated),
    });
    return { facts: graph.facts, drafts: drafts.map(cite) };
  });
}

function readRows<Shape>(part: keyof typeof DEV, split: Split): Shape[] {
  const folder = packagePath(`datasets/${part}`);
  return readdirSync(folder)
    .filter((file) => DEV[part].includes(basename(file, ".jsonl")) === (split === "dev"))
    .sort()
    .flatMap((file) => readFileSync(join(folder, file), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line) as Shape);
}

function wordedWhole(triples: TripleInput[]): { facts: Fact[]; factsOf(triples: number[]): number[] } | undefined {
  const graph = prepare({ triples });
  if (graph.triples.length < triples.length) return undefined;
  return {
    facts: graph.facts,
    factsOf: (indexes) => [...new Set(indexes.map((index) => graph.triples[index]?.fact as number))],
  };
}

/** Nothing if a triple cannot be told. */
export function entryOf({ triples, sentences }: Row): Entry | undefined {
  const graph = wordedWhole(triples);
  if (!graph) return undefined;
  const cited = <Item extends { triples: number[] }>({ triples: indexes, ...rest }: Item) => ({
    ...rest,
    facts: graph.factsOf(indexes),
  });
  return {
    facts: graph.facts,
    sentences: sentences.map(({ wrong = [], ...sentence }) => ({ ...cited(sentence), wrong: wrong.map(cited) })),
  };
}
