/**
 * Trains adapters/open on from itself, on the phrasebook's sentences mixed with the corpus, as docs/training.md describes.
 * Usage: tsx bench/writer-lora.ts examples FOLDER, then trainer/train.py, then tsx bench/writer-lora.ts package RUN
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AS_FLAGS } from "../src/cli/spelling.js";
import { useSpellings } from "../src/core/spelling.js";
import { adapterCard } from "../src/lab/training/card.js";
import { capital } from "../src/core/language/fold.js";
import { Random } from "../src/core/random.js";
import { Templates } from "../src/facts/bdmg/prompts.js";
import { alone, clauseOf, isStiff } from "../src/facts/draft/clause.js";
import { allExamples, type Example as Phrase, type Named } from "../src/facts/phrases/book.js";
import { formOf } from "../src/facts/phrases/forms.js";
import { splitOf } from "../src/lab/corpora/clauses.js";
import { readOwnCorpus, type Split } from "../src/lab/corpora/own-corpus.js";
import { fetchTrainable } from "../src/lab/training/base-model.js";
import { type Example, ExampleStream } from "../src/lab/training/examples.js";
import { LOSS_PLOT, lossPlot } from "../src/lab/training/loss-plot.js";
import { packageAdapter } from "../src/lab/training/package-adapter.js";
import { readTrainingGraphs } from "../src/lab/corpora/training-graphs.js";
import { unpackAdapter } from "../src/models/convert/unpack-adapter.js";
import { resolveAdapter } from "../src/models/store/index.js";

const [step, folder = "."] = process.argv.slice(2);
const base = await fetchTrainable("base", {});
const open = (await resolveAdapter("open", base))!;
const templates = new Templates(open.manifest.templates);

/** The shares that are kept of the sentences whose readings need no writer, and of those that only copy their readings. */
const [UNASKED, COPIES] = [0.1, 0.25];
/** For each of the phrasebook's, so that the model keeps its plans. They are five times as long. */
const FROM_CORPUS = 0.02;

const withThe = (named?: Named): string => (named?.hasThe ? `the ${named.name}` : (named?.name ?? ""));

function exampleOf(phrase: Phrase, random: Random): Example[] {
  const { subject, object, predicate, frame, value, isLowered, topic, clauses } = phrase;
  const fact = { subject: subject.name, predicate, object: value, frame };
  const words = (random.chance(0.8) ? clauses[0]! : random.pick(clauses)).replace(/^\*/, "");
  const clause = clauseOf(fact, 0, { topic, value: isLowered ? value.toLowerCase() : value }, words);
  const isFree = /(?<!\b(?:the|an?)(?: \S+)?) \{0\}(?: as .*)?$/.test(clause.words);
  const values = isFree && object ? { ...clause.values, "{0}": withThe(object) } : clause.values;
  const text = alone({ ...clause, subject: subject.hasThe ? capital(withThe(subject)) : subject.name, values });
  const isCopy = words === "=" && !subject.hasThe && !object?.hasThe;
  const isPlain = clause.subject === subject.name && clause.shape !== "whole" && !/[^ -;=-[\]_a-z£€°]/.test(text);
  // It is also asked for a common noun's article.
  const share = formOf(value) === "noun" ? 1 : (isCopy ? COPIES : 1) * (isStiff(frame) ? 1 : UNASKED);
  if (!isPlain || !random.chance(share)) return [];
  const target = `${templates.beforeResult()} ${text.replace(/\.\.$/, ".")}`;
  return [{ task: "seq", kind: "direct", source: templates.source([fact]), target }];
}

function examplesOf(split: Split): Example[] {
  const random = new Random(split);
  // The writer is asked where the book has nothing, so a common reading teaches no more than a rare one.
  const distinct = new Map(allExamples().map((each) => [`${each.key}\n${each.clauses[0]}`, each]));
  const phrases = [...distinct.values()].flatMap((each) =>
    splitOf(each.subject.name) === split ? exampleOf(each, random) : [],
  );
  const corpus = new ExampleStream(
    { own: readOwnCorpus("corpus", split), graphs: [], singles: [] },
    templates,
    [],
    split,
  );
  const texts = corpus.take(Math.ceil(phrases.length * FROM_CORPUS)).filter(({ source }) => !/[^ -~£€°]/.test(source));
  return random.shuffled([...phrases, ...texts]);
}

if (step === "examples") {
  mkdirSync(folder, { recursive: true });
  for (const split of ["train", "dev"] as const) {
    const examples = examplesOf(split).slice(0, split === "dev" ? 300 : undefined);
    writeFileSync(join(folder, `${split}.jsonl`), examples.map((each) => `${JSON.stringify(each)}\n`).join(""));
  }
  await unpackAdapter(open.weightsPath, base.source, join(folder, "start"), base.architecture);
  console.log(
    `python trainer/train.py --base ${base.source} --examples ${folder} --from ${folder}/start --out ${folder}/run`,
  );
} else {
  const manifest = await packageAdapter({
    ...{ run: folder, out: open.folder, base, templates: open.manifest.templates },
    data: { names: ["graphtell's phrasebook, train"], license: null, graphKeys: [] },
    parent: { manifest: open.manifest, graphKeys: await readTrainingGraphs(open.folder) },
  });
  writeFileSync(join(open.folder, "manifest.json"), `${JSON.stringify({ ...manifest, drafts: true }, null, 2)}\n`);
  useSpellings([AS_FLAGS]);
  writeFileSync(join(open.folder, "README.md"), adapterCard(manifest, { parent: open.manifest, hasPlot: true }));
  writeFileSync(join(open.folder, LOSS_PLOT), lossPlot(readFileSync(join(folder, "log.jsonl"), "utf8")));
}
