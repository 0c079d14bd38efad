/**
 * The verifier's error rates. Each data set is split by input: thresholds are set on the even inputs (`tune`) and
 * reported on the odd ones (`report`).
 * Usage: tsx bench/verifier.ts tune|report RATINGS.csv REL2TEXT-DEV.json.gz [LIMIT] [ADAPTER]
 */
import { readFileSync } from "node:fs";
import PQueue from "p-queue";
import Papa from "papaparse";
import { readRel2Text } from "../src/lab/corpora/rel2text.js";
import { spread } from "../src/lab/corpora/spread.js";
import { createEngine, type Verdict } from "../src/index.js";

type Case = { triples: [string, string, string][]; text: string };

const [half, ratingsFile, rel2textFile, limit = "Infinity", adapter] = process.argv.slice(2);
const isInHalf = (index: number) => index % 2 === Number(half === "report");

const rows = Papa.parse(readFileSync(ratingsFile!, "utf8"), { header: true, skipEmptyLines: true }).data as Record<
  string,
  string
>[];
const inputs = [...new Set(rows.map((row) => row.mr))];
const rated = (keep: (semantics: number) => boolean): Case[] =>
  rows
    .filter((row) => isInHalf(inputs.indexOf(row.mr)) && keep(Number(row.semantics)))
    .map((row) => ({
      triples: row.mr!.split("<br>").map((line) => line.trim().split(" | ") as Case["triples"][0]),
      text: row.text!,
    }));

const pairs = (await readRel2Text(rel2textFile!)).filter((_, index) => isInHalf(index));
const otherPredicate = (index: number) => pairs[(index + (pairs.length >> 1)) % pairs.length]!.triple[1];
// None of these is in the phrasebook that the adapter learnt from.
const CLAIMS = [
  "is shatterproof",
  "divides opinion",
  "smells of lavender",
  "was almost forgotten",
  "attracts collectors",
];

const sets: Record<string, Case[]> = {
  "rated right": rated((semantics) => semantics >= 2.5),
  "rated wrong": rated((semantics) => semantics <= 1.5),
  "true pair": pairs.map(({ triple, text }) => ({ triples: [triple], text })),
  "wrong relation": pairs.map(({ triple: [s, , o], text }, index) => ({
    triples: [[s, otherPredicate(index), o]],
    text,
  })),
  swapped: pairs.map(({ triple: [s, p, o], text }) => ({ triples: [[o, p, s]], text })),
  "added claim": pairs.map(({ triple, text }, index) => ({
    triples: [triple],
    text: text.replace(/\.?\s*$/, ` and ${CLAIMS[index % CLAIMS.length]}.`),
  })),
};

const engine = await createEngine({
  model: process.env.GRAPHTELL_MODEL,
  adapter,
  threads: Number(process.env.GRAPHTELL_THREADS) || undefined,
});
const percent = (verdicts: Verdict[], holds: (verdict: Verdict) => unknown) =>
  Number(((100 * verdicts.filter(holds).length) / verdicts.length).toFixed(1));
const lowest = ({ triples }: Verdict) => Math.min(...triples.map(({ confidence }) => confidence!));
const table: Record<string, object> = {};
for (const [name, cases] of Object.entries(sets)) {
  const verdicts = await new PQueue({ concurrency: 16 }).addAll(
    spread(cases, Number(limit)).map((request) => () => engine.verify({ ...request, names: "wiki" })),
  );
  const sweep = half === "tune" ? [0.05, 0.1, 0.15, 0.2, 0.3, 0.5] : [];
  table[name] = {
    texts: verdicts.length,
    verified: percent(verdicts, ({ verified }) => verified),
    allStated: percent(verdicts, ({ triples }) => triples.every(({ stated }) => stated)),
    claimFound: percent(verdicts, ({ unsupported }) => unsupported.some(({ kind }) => kind === "claim")),
    ...Object.fromEntries(
      sweep.map((at) => [`stated at ${at}`, percent(verdicts, (verdict) => lowest(verdict) >= at)]),
    ),
  };
}
console.table(table);
await engine.close();
