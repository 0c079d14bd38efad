/**
 * Writes each graph of a file in the form of datasets/own-predicates.jsonl, and measures the texts against its `right` ones.
 * Usage: tsx bench/prose.ts FILE.jsonl [ADAPTER] > texts.jsonl
 * GRAPHTELL_SHAPES=true fills records in from shapes, and GRAPHTELL_FREE=true lets the model write every word.
 */
import { readFileSync } from "node:fs";
import PQueue from "p-queue";
import { createEngine, score } from "../src/index.js";

const [file = "", adapter] = process.argv.slice(2);
const graphs = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const engine = await createEngine({
  adapter,
  shapes: process.env.GRAPHTELL_SHAPES === "true",
  threads: Number(process.env.GRAPHTELL_THREADS) || undefined,
});
const results = await new PQueue({ concurrency: 8 }).addAll(
  graphs.map(
    ({ triples }) =>
      () =>
        engine.kgToText({ triples, free: process.env.GRAPHTELL_FREE === "true" }),
  ),
);
await engine.close();
results.forEach(({ text, sentences }, index) => {
  const { id, triples } = graphs[index];
  console.log(JSON.stringify({ id, triples, text, writers: sentences.map(({ writer }) => writer) }));
});

const sentences = results.flatMap((result) => result.sentences);
const factsBy = (...writers: string[]) =>
  sentences.flatMap(({ writer, triples }) => (writers.includes(writer) ? triples : [])).length;
const facts = factsBy("model", "repair", "template");
const { sacrebleu } = await score({
  hypotheses: results.map(({ text }) => text),
  references: graphs.map(({ right }) => [right]),
});
console.error({
  sacrebleu: sacrebleu.score.toFixed(1),
  factsASentence: (facts / sentences.length).toFixed(2),
  repairedPercent: ((100 * factsBy("repair")) / facts).toFixed(1),
  fallbackPercent: ((100 * factsBy("template")) / facts).toFixed(1),
});
