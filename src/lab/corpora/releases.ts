import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { packagePath } from "../../core/package.js";
import type { Entry } from "./webnlg-xml.js";

/** One split of a release, as `datasets/releases.json` lists it. */
interface KnownSplit {
  release: string;
  split: string;
  entries: number;
  /** Null for a split that we could not hash. It is known by its size and its unseen categories instead. */
  fingerprint: string | null;
  unseenCategories?: string[];
}

/** Identifies a set of entries by their triples and texts, whatever files they came in and in whatever order. */
function fingerprint(entries: readonly Entry[]): string {
  const lines = entries.map(({ triples, references }) => JSON.stringify([triples, references])).sort();
  return hash("sha256", lines.join("\n")).slice(0, 16);
}

export async function recognise(entries: readonly Entry[]): Promise<KnownSplit | undefined> {
  const { splits } = JSON.parse(await readFile(packagePath("datasets/releases.json"), "utf8"));
  const found = fingerprint(entries);
  const categories = new Set(entries.map(({ category }) => category));
  return (splits as KnownSplit[]).find((known) =>
    known.fingerprint === null
      ? known.entries === entries.length && known.unseenCategories?.every((category) => categories.has(category))
      : known.fingerprint === found,
  );
}
