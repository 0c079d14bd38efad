/**
 * Makes the LoRA in adapters/checker, as docs/training.md describes.
 * Usage: tsx bench/checker-lora.ts examples FOLDER, then trainer/train.py, then tsx bench/checker-lora.ts package RUN
 */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../src/core/random.js";
import { entryOf, readOwnCorpus } from "../src/lab/corpora/own-corpus.js";
import { checkerExamples } from "../src/lab/training/checker-examples.js";
import { readEffort } from "../src/lab/training/trainer-process.js";
import { CHECKER_BASE, checkerFolder } from "../src/models/store/checker.js";
import { hashFile } from "../src/models/store/files.js";
import { convertAdapter, fetchSource } from "../src/models/store/index.js";

const [step, folder = "."] = process.argv.slice(2);
const base = await fetchSource(CHECKER_BASE, { architecture: "bert" });

if (step === "examples") {
  mkdirSync(folder, { recursive: true });
  for (const [split, count] of [
    ["train", 9000],
    ["dev", 300],
  ] as const) {
    const rows = [...readOwnCorpus("corpus", split), ...readOwnCorpus("answers", split)];
    const examples = checkerExamples(
      rows.flatMap((row) => entryOf(row) ?? []),
      count,
      new Random(split),
    );
    writeFileSync(join(folder, `${split}.jsonl`), examples.map((example) => `${JSON.stringify(example)}\n`).join(""));
  }
  console.log(`python trainer/train.py --base ${base} --examples ${folder} --out ${folder}/run`);
} else {
  mkdirSync(checkerFolder(), { recursive: true });
  const weights = join(checkerFolder(), "adapter.gguf");
  await convertAdapter(join(folder, "peft"), weights, 1, base);
  const manifest = {
    name: "checker",
    license: "MIT",
    weights: { file: "adapter.gguf", sha256: await hashFile(weights) },
    training: await readEffort(folder),
  };
  writeFileSync(join(checkerFolder(), "checker.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}
