/**
 * Makes the LoRA in adapters/story, as docs/domains.md describes.
 * Usage: tsx bench/story-lora.ts examples|long FOLDER ROC_TRAIN, then trainer/train.py, then tsx bench/story-lora.ts package RUN...
 * `long` takes only the long stories, with no outlines. `package` takes each run that led to the weights, in order.
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../src/core/package.js";
import { Random } from "../src/core/random.js";
import { readJsonLines } from "../src/lab/corpora/corpus-text.js";
import { pageExample } from "../src/lab/training/story/page-examples.js";
import { readEffort } from "../src/lab/training/trainer-process.js";
import { hashFile } from "../src/models/store/files.js";
import { convertAdapter, fetchSource } from "../src/models/store/index.js";
import { conceptGraph } from "../src/story/concepts/concept-graph.js";
import { unpackEntries } from "../src/story/concepts/pmi.js";
import { LARGE_FOLDER, LARGE_MODEL } from "../src/story/domain/large.js";

const [step, ...given] = process.argv.slice(2);
const base = await fetchSource(LARGE_MODEL, { architecture: "llama" });
const HELD_OUT = step === "long" ? 1 : 16;
const LONG = 12;

const linesOf = (text: string) => text.trim().split("\n");
const shipped = (path: string) => readFileSync(packagePath(path), "utf8");

if (step !== "package") {
  const [folder = ".", rocTrain = ""] = given;
  const rows = linesOf(await readJsonLines(rocTrain, (why) => new Error(why))).map((line) => JSON.parse(line));
  const openings = new Map<string, string>(rows.map(({ id, source }) => [id, source]));
  const graph = await conceptGraph(unpackEntries(JSON.parse(shipped("domains/story/graph.json"))));
  const random = new Random("story");
  const examples = random.shuffled(linesOf(shipped("datasets/stories.tsv"))).flatMap((line) => {
    const [id, ...target] = line.split("\t");
    if (step === "long" && target.length < LONG) return [];
    const example = pageExample({ source: openings.get(id!)!, target }, graph, random, step === "long" || undefined);
    return `${JSON.stringify(example)}\n`;
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "dev.jsonl"), examples.slice(0, HELD_OUT).join(""));
  writeFileSync(join(folder, "train.jsonl"), examples.slice(HELD_OUT).join(""));
  console.log(`python trainer/train.py --base ${base} --examples ${folder} --out ${folder}/run`);
} else {
  const file = "adapter.gguf";
  mkdirSync(LARGE_FOLDER, { recursive: true });
  await convertAdapter(join(given.at(-1)!, "peft"), join(LARGE_FOLDER, file), 1, base);
  const weights = { file, sha256: await hashFile(join(LARGE_FOLDER, file)) };
  let training;
  for (const run of given) training = await readEffort(run, training);
  const manifest = { name: "story-large", weights, training };
  writeFileSync(join(LARGE_FOLDER, "realiser.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}
