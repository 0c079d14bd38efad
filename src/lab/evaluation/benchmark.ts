import { basename, resolve } from "node:path";
import { GraphtellError } from "../../core/errors.js";
import type { Facts } from "../../core/schemas.js";
import { readRel2Text } from "../corpora/rel2text.js";
import { spread } from "../corpora/spread.js";
import { type Entry, readWebnlg, type Split } from "../corpora/webnlg.js";

/** The entries to score, and where they come from. */
export interface Benchmark {
  corpus: "WebNLG" | "Rel2Text";
  /** The name of the file or folder that was read. */
  source: string;
  release: string | null;
  split: string | null;
  /** Before any limit. */
  entriesInSplit: number;
  entries: Entry[];
  /** How the corpus spells its values. */
  names: Facts["names"];
}

export interface Selection {
  data: string;
  split?: Split;
  limit?: number;
}

export async function webnlgBenchmark({ data, split, limit }: Selection): Promise<Benchmark> {
  const { entries, ...identity } = await readWebnlg(data, split);
  return { corpus: "WebNLG", ...identity, names: "wiki", ...select(entries, data, limit) };
}

export async function rel2textBenchmark({ data, limit }: Selection): Promise<Benchmark> {
  const entries = (await readRel2Text(data)).map(({ triple, text }, index) => ({
    key: `${basename(data)}#${index + 1}`,
    category: "",
    triples: [triple],
    references: text.trim() ? [text] : [],
  }));
  return { corpus: "Rel2Text", release: null, split: null, names: "verbatim", ...select(entries, data, limit) };
}

function select(entries: Entry[], data: string, limit?: number) {
  if (entries.length === 0) throw new GraphtellError("invalid_file", `${data} has no entries. Give a released file.`);
  return { source: basename(resolve(data)), entriesInSplit: entries.length, entries: spread(entries, limit) };
}

export function requireReferences({ entries }: Benchmark): void {
  const bare = entries.filter(({ references }) => references.length === 0);
  if (bare.length === 0) return;
  throw new GraphtellError(
    "invalid_file",
    `${bare.length} of ${entries.length} entries have no reference text, the first at ${bare[0]!.key}. ` +
      "Give the version of the data that has its references.",
  );
}

export function describeBenchmark(benchmark: Omit<Benchmark, "entries" | "names">, entries: number): string {
  const { corpus, source, release, split, entriesInSplit } = benchmark;
  const name = release ? `${corpus} ${release}` : `${corpus} from ${source}`;
  const count = entries < entriesInSplit ? `${entries} of ${entriesInSplit}` : entries;
  return `${name}${split ? `, ${split} split` : ""}, ${count} ${entriesInSplit === 1 ? "entry" : "entries"}`;
}
