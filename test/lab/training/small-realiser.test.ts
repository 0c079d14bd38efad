import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSmallRealiser } from "../../../src/models/onnx/small-realiser.js";
import { SPECIAL, Vocabulary } from "../../../src/models/onnx/vocabulary.js";
import { Random } from "../../../src/core/random.js";
import { diagnoseStories } from "../../../src/story/domain/index.js";
import { createStoryteller } from "../../../src/engine/index.js";
import { packEntries } from "../../../src/story/concepts/pmi.js";
import { resolveDomain } from "../../../src/story/domain/folders.js";
import { hashFile } from "../../../src/models/store/files.js";
import { Corpus } from "../../../src/lab/training/story/corpus.js";
import { writeExamples } from "../../../src/lab/training/story/example-files.js";
import { planExamples } from "../../../src/lab/training/story/plan-examples.js";
import { fetchRealiser } from "../../../src/lab/training/story/realiser-base.js";
import { smallCourse } from "../../../src/lab/training/story/realiser-course.js";
import { trainDomain } from "../../../src/lab/training/story/train.js";
import { runTrainer } from "../../../src/lab/training/trainer-process.js";
import { needPython } from "../../support/python.js";
import { ringGraph } from "../../support/storyteller.js";
import { tempFile } from "../../support/temp-file.js";

const { signal } = new AbortController();
const quietly = { signal, onNotice() {}, onEvent() {}, startProgress: () => ({ update() {}, stop() {} }) };
const pathOf = (...concepts) => ({ concepts, relations: concepts.slice(1).map(() => "OccursWith") });

test("a common word is one token, a rare one is spelt, and both are written back", () => {
  const vocabulary = Vocabulary.learn([...Array(5).fill("衣服柔软。"), "衣服舒适。", "A dog ran."], true);
  expect(["衣服柔软。", "衣服舒适。"].map((text) => vocabulary.encode(text).length)).toEqual([3, 4]);
  for (const text of ["衣服舒适。", "A dog ran."]) expect(vocabulary.decode(vocabulary.encode(text))).toBe(text);
  expect(vocabulary.encode("猫")).toEqual([SPECIAL.unknown]);
});

test("an example's input sums a true target with the concepts on the way, unless it is the baseline's", async () => {
  const lesson = { story: { source: "dog", target: ["A storm."] }, graph: await ringGraph() };
  const wordsIn = (readsPaths) => {
    const vocabulary = new Vocabulary({ readsPaths, words: [" dog", " ball", " storm", " A", "."] });
    const [{ slots }] = planExamples(lesson, vocabulary, new Random(""));
    return slots.slice(1).map((slot) => vocabulary.decode(slot.map(([id]) => id)));
  };
  // Of the two ways round the ring, by "ball" and by "river", the first has the stronger first link.
  expect(wordsIn(true)).toEqual(["dog", "storm dog ball"]);
  expect(wordsIn(false)).toEqual(["dog"]);
});

test("flags that suit only the other kind of realiser are refused", async (context) => {
  needPython(context);
  const data = tempFile("texts.jsonl", '{"text": "A dog ran. It fell."}');
  const train = (settings) => trainDomain({ data, out: join(dirname(data), "out"), ...settings }, quietly);
  await expect(train({ model: "transformer", from: "story" })).rejects.toThrow(/trained from nothing/);
  await expect(train({ without: "paths" })).rejects.toThrow(/is for --model transformer/);
});

// The labeller is the shipped one, since training another is the same for both kinds of realiser.
test("it learns from nothing to write its target, and serves a domain", { timeout: 600_000 }, async (context) => {
  const python = needPython(context);
  const qualities = ["柔软", "舒适", "便宜", "漂亮"];
  const train = Array.from({ length: 120 }, (_, index) => ({
    source: ["衣服", "鞋子", "帽子"][index % 3],
    target: [`真的非常${qualities[Math.floor(index / 30)]}。`],
  }));
  // So that each quality follows the clothes more often than chance would have it.
  train.push(...Array(40).fill({ source: "手机", target: ["真的非常清晰。"] }));
  const texts = { train, dev: train.slice(0, 4), setAside: 0 };
  const [corpus, course] = [await Corpus.build(texts, undefined), smallCourse(texts, undefined)];
  const out = dirname(tempFile("graph.json", JSON.stringify(packEntries(corpus.entries))));
  const [run, folder] = [join(out, "run"), join(out, "run/realiser")];
  mkdirSync(run);
  await course.prepare(run);
  const plan = { pupil: "realiser", lessons: 160, onConceptNet: 0, seed: "", examplesOf: await course.teacher(run) };
  await writeExamples(folder, async () => corpus, plan, quietly);
  const flags = { ...course.trainerFlags(run), examples: folder, out: folder, threads: 1 };
  await runTrainer(python, { ...flags, steps: 80, "batch-tokens": 120 }, quietly);

  const place = async (file, write) => (
    await write(join(out, file)),
    { file, sha256: await hashFile(join(out, file)) }
  );
  const [parts, shipped] = [await course.pack(run, {}, place), await resolveDomain("story")];
  const files = { ...shipped.manifest.files, ...parts.files, graph: await place("graph.json", () => {}) };
  for (const part of ["labeller", "tokenizer"]) copyFileSync(shipped.paths[part], join(out, files[part].file));
  writeFileSync(join(out, "manifest.json"), JSON.stringify({ ...shipped.manifest, ...parts, files, name: "zh" }));

  const vocabulary = new Vocabulary(JSON.parse(readFileSync(join(out, "vocabulary.json"), "utf8")));
  const writer = await openSmallRealiser(join(out, "realiser.onnx"), vocabulary);
  onTestFinished(() => writer.close());
  const write = async (paths, maxTokens = 8) => {
    const options = { maxTokens, candidates: 1, sampling: { temperature: 0, seed: 0 } };
    return (await writer.write({ topic: ["衣服"], previous: [], left: 1, paths }, options, signal)).candidates[0];
  };
  const paths = qualities.map((quality) => pathOf("衣服", quality));
  for (const [index, quality] of qualities.entries()) {
    expect(await write([paths[index]])).toMatchObject({ text: `真的非常${quality}。`, finish: "stop" });
  }
  expect((await write(paths)).logProbability).toBeCloseTo((await write(paths.toReversed())).logProbability, 4);
  expect(await write([paths[0]], 2)).toMatchObject({ text: "真的非常", finish: "length" });

  const storyteller = createStoryteller({ domains: [out], threads: 1 });
  onTestFinished(() => storyteller.close());
  const request = { topic: "帽子", domain: "zh", sentences: 1, include: ["便宜"] };
  expect(await storyteller.story(request)).toMatchObject({
    sentences: [{ text: "真的非常便宜。", paths: [{ concepts: ["帽子", "便宜"], used: true }] }],
    model: { base: "transformer", adapter: "zh" },
  });
  await expect(storyteller.story({ ...request, topic: "帽子".repeat(99) })).rejects.toThrow(/limit is 140/);
  expect((await diagnoseStories([out])).domains).toEqual([{ name: "zh", base: "transformer", ready: true }]);
  await expect(fetchRealiser({ from: out }, {})).rejects.toThrow(/no run can go on from it/);
});
