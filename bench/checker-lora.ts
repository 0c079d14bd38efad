/**
 * Makes the LoRA in adapters/checker, as docs/training.md describes.
 * Usage: tsx bench/checker-lora.ts examples FOLDER, then trainer/train.py, then tsx bench/checker-lora.ts package RUN
 */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../src/core/random.js";
import { readClauses } from "../src/lab/corpora/clauses.js";
import { entryOf, readDrafts, readOwnCorpus, type Split } from "../src/lab/corpora/own-corpus.js";
import {
  type CheckerExample,
  exampleOnClause,
  examplesOnDraft,
  examplesOnEntry,
} from "../src/lab/training/checker/examples.js";
import { readEffort } from "../src/lab/training/trainer-process.js";
import { CHECKER_BASE, checkerFolder } from "../src/models/store/checker.js";
import { hashFile } from "../src/models/store/files.js";
import { convertAdapter, fetchSource } from "../src/models/store/index.js";

const [step, folder = "."] = process.argv.slice(2);
const base = await fetchSource(CHECKER_BASE, { architecture: "bert" });

/** In characters. The few longer ones would cost more than they teach. */
const LONGEST = 800;

function* examplesOf(split: Split, random: Random): Generator<CheckerExample> {
  for (const part of ["corpus", "answers"] as const)
    for (const entry of readOwnCorpus(part, split).flatMap((row) => entryOf(row) ?? []))
      yield* examplesOnEntry(entry, part === "corpus", random);
  for (const { fact, text, label } of readClauses(split)) yield exampleOnClause(fact, text, label);
  for (const { facts, drafts } of readDrafts(split))
    for (const draft of drafts) yield* examplesOnDraft(facts, draft, random);
}

if (step === "examples") {
  mkdirSync(folder, { recursive: true });
  for (const split of ["train", "dev"] as const) {
    const random = new Random(split);
    const examples = [...examplesOf(split, random)].filter(
      (each) => (each.premise + each.hypothesis).length <= LONGEST,
    );
    const lines = random.shuffled(examples).map((example) => `${JSON.stringify(example)}\n`);
    writeFileSync(join(folder, `${split}.jsonl`), lines.join(""));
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
