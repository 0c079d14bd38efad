/**
 * How often `verify` is right, on the sets that docs/results.md reports.
 * Usage: tsx bench/verifier.ts graphs FILE.jsonl | answers FILE.jsonl | ratings RATINGS.csv tune|report [LIMIT]
 */
import { readFileSync } from "node:fs";
import PQueue from "p-queue";
import Papa from "papaparse";
import { pathToFileURL } from "node:url";
import { createEngine, type VerifyRequest } from "../src/index.js";
import { spread } from "../src/lab/corpora/spread.js";

export type Sets = Record<string, { isRight: boolean; requests: VerifyRequest[] }>;

const rowsOf = (file: string) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** In the form of datasets/own-predicates.jsonl. */
export function graphSets(file: string): Sets {
  const rows = rowsOf(file);
  const singly = (key: string) =>
    rows.flatMap((row) =>
      (row[key] as (string | null)[]).flatMap((text, index) => (text ? { triples: [row.triples[index]], text } : [])),
    );
  return {
    "right texts": { isRight: true, requests: rows.map(({ triples, right }) => ({ triples, text: right })) },
    "wrong texts": { isRight: false, requests: rows.map(({ triples, wrong }) => ({ triples, text: wrong })) },
    readings: { isRight: true, requests: singly("readings") },
    "reversed readings": { isRight: false, requests: singly("reversed") },
  };
}

/** In the form of datasets/answers. Each answer is tried as it is, and with one of its faults. */
export function answerSets(file: string): Sets {
  const answers = rowsOf(file).map(({ triples, sentences }, row) => {
    const lines: string[] = sentences.map(({ text }: { text: string }) => text);
    const faulty: string[][] = sentences.flatMap(({ wrong = [] }: { wrong?: { text: string }[] }, line: number) =>
      wrong.map(({ text }) => lines.with(line, text)),
    );
    return [lines, faulty[row % faulty.length]!].map((own) => ({
      triples,
      text: own.join("\n"),
      coverage: "any" as const,
    }));
  });
  return {
    "right answers": { isRight: true, requests: answers.map(([right]) => right!) },
    "wrong answers": { isRight: false, requests: answers.map(([, wrong]) => wrong!) },
  };
}

/** WebNLG 2017's ratings of meaning, split by input: the even inputs are for tuning, and the odd ones are reported. */
export function ratedSets(file: string, half: string): Sets {
  const rows = Papa.parse<Record<string, string>>(readFileSync(file, "utf8"), {
    header: true,
    skipEmptyLines: true,
  }).data;
  const inputs = [...new Set(rows.map((row) => row.mr))];
  const rated = (keep: (semantics: number) => boolean): VerifyRequest[] =>
    rows
      .filter((row) => inputs.indexOf(row.mr) % 2 === Number(half === "report") && keep(Number(row.semantics)))
      .map((row) => ({
        triples: row.mr!.split("<br>").map((line) => line.trim().split(" | ") as [string, string, string]),
        text: row.text!,
        names: "wiki",
      }));
  return {
    "rated right": { isRight: true, requests: rated((semantics) => semantics >= 2.5) },
    "rated wrong": { isRight: false, requests: rated((semantics) => semantics <= 1.5) },
  };
}

if (import.meta.url === pathToFileURL(process.argv[1]!).href) {
  const [kind, file = "", half = "report", limit = "Infinity"] = process.argv.slice(2);
  const sets = kind === "graphs" ? graphSets(file) : kind === "answers" ? answerSets(file) : ratedSets(file, half);
  const engine = await createEngine({ adapter: "none" });
  for (const [name, { isRight, requests }] of Object.entries(sets)) {
    const asked = spread(requests, Number(limit)).map((request) => () => engine.verify(request));
    const verdicts = await new PQueue({ concurrency: 16 }).addAll(asked);
    const right = verdicts.filter(({ verified }) => verified === isRight).length;
    const share = ((100 * right) / verdicts.length).toFixed(1);
    console.log(`${name}: ${right} of ${verdicts.length} ${isRight ? "accepted" : "rejected"} (${share}%)`);
  }
  await engine.close();
}
