import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { packagePath } from "../../core/package.js";
import type { Fact } from "../../facts/fact.js";
import { factOf } from "../../facts/wording/fact-of.js";
import type { Draft, Split } from "./own-corpus.js";

/** One subject in so many is held out. */
const DEV_SHARE = 16;

export const splitOf = (subject: string): Split => (crc32(subject) % DEV_SHARE === 0 ? "dev" : "train");

/** The phrasebook's clauses as they came out for other facts, each with a verdict. */
export function readClauses(split: Split): { fact: Fact; text: string; label: Draft["label"] }[] {
  return readFileSync(packagePath("datasets/clauses.tsv"), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t") as [string, string, string, string, Draft["label"]])
    .filter(([subject]) => splitOf(subject) === split)
    .map(([subject, predicate, object, text, label]) => ({ fact: factOf([subject, predicate, object]), text, label }));
}
