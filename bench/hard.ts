/** Writes the graphs that trip generators, and checks each text's strings. Usage: tsx bench/hard.ts [ADAPTER] */
import { readFileSync } from "node:fs";
import { createEngine } from "../src/index.js";

const normal = (text: string) => text.normalize("NFC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ");

function holds(text: string, entry: string) {
  const escaped = normal(entry).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const before = /^[a-z\d]/i.test(entry) ? "(?<![a-z\\d])" : "";
  const after = /[a-z\d]$/i.test(entry) ? "(?![a-z\\d])" : "";
  return new RegExp(before + escaped + after).test(normal(text));
}

const cases = readFileSync(new URL("hard.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const engine = await createEngine({
  model: process.env.GRAPHTELL_MODEL,
  adapter: process.argv[2],
  threads: Number(process.env.GRAPHTELL_THREADS) || undefined,
});
const totals = { cases: cases.length, passed: 0, verified: 0, triples: 0, model: 0, repair: 0, template: 0 };

const results = cases.map(({ triples }) => engine.kgToText({ triples }));
for (const [index, { id, mustContain, mustNotContain }] of cases.entries()) {
  const { text, sentences, triples, verified } = await results[index]!;
  const lacks = mustContain.filter((entry: string | string[]) => ![entry].flat().some((form) => holds(text, form)));
  const has = mustNotContain.filter((entry: string) => holds(text, entry));
  totals.passed += Number(lacks.length + has.length === 0);
  totals.verified += Number(verified);
  totals.triples += triples.length;
  for (const sentence of sentences) totals[sentence.writer] += sentence.triples.length;
  console.log(
    `${id}${verified ? "" : " (unverified)"}`,
    ...lacks.map((entry: string) => `LACKS ${entry}`),
    ...has.map((entry: string) => `HAS ${entry}`),
  );
  console.log(
    `  ${sentences.map(({ writer, text }) => (writer === "model" ? text : `<${writer}> ${text}`)).join(" ")}`,
  );
}
console.log(totals);
await engine.close();
