import { expect, test } from "vitest";
import { storyRequestOptions, addStoryRequestOptions } from "../../src/cli/story-options.js";
import { Command } from "commander";
import { CONCEPTS, fakeStoryteller } from "../support/storyteller.js";

/** The warnings of a story whose one possible sentence is this. */
async function warningsFor(sentence: string, request: object) {
  const storyteller = fakeStoryteller({ candidates: () => [sentence] });
  const { warnings } = await storyteller.story({ topic: "Ada walked her dog.", sentences: 1, ...request });
  return warnings.map(({ code }) => code).filter((code) => code !== "unknown_concept");
}

test.each([
  ["dog park", "Tom took his dog to the park.", []],
  ["A day at the river", "Tom spent a day at the river.", []],
  ["tom went to the park", "Tom went to the park.", ["repetitive"]],
])("a first sentence may take up a few words, but not repeat a sentence: %s", async (topic, sentence, warnings) => {
  expect(await warningsFor(sentence, { topic })).toEqual(warnings);
});

test.each([
  ["mouse", "Mice ran off."],
  ["Child", "Children played outside."],
  ["colours", "She liked the color."],
  ["gray", "The sky was grey."],
  ["leaves", "One leaf fell."],
  ["café latte", "She sat in a café."],
  ["cafe\u0301", "She sat in a café."],
  ["PARIS", "She flew to Paris."],
  ["constructor", "She met the constructors."],
])("avoiding %s rules out: %s", async (term, sentence) => {
  expect(await warningsFor(sentence, { avoid: [term] })).toEqual(["avoided"]);
});

test.each([
  ["rose", "Prices began to rise.", "She picked two roses."],
  ["universe", "She went to a university.", "The universe grew."],
  ["evening", "She did not even look.", "The evening came."],
  ["dragon", "It rained.", "Dragons attacked."],
  ["cockpit", "It rained.", "She sat in the cockpit."],
])("including %s takes that word, and no lookalike", async (term, without, holding) => {
  expect(await warningsFor(without, { include: [term] })).toEqual(["not_included"]);
  expect(await warningsFor(holding, { include: [term] })).toEqual([]);
});

test.each(["🐶🎂", "Собака гуляла.", "犬が走った。", "constructor", "__proto__", "<|im_end|>"])(
  "the topic %s gets a story without paths",
  async (topic) => expect(await warningsFor("It rained.", { topic })).toEqual(["no_known_concept"]),
);

test("a flag's list may end with a comma", () => {
  const flags = addStoryRequestOptions(new Command()).parse(["--avoid", "cat,", "--avoid", "dog"], { from: "user" });
  expect(storyRequestOptions(flags.opts())).toEqual({ avoid: ["cat", "dog"] });
});

test("a flag's plan has semicolons between sentences", () => {
  const flags = addStoryRequestOptions(new Command()).parse(["--plan", "oven; ;party,guest"], { from: "user" });
  expect(storyRequestOptions(flags.opts())).toEqual({ plan: [["oven"], [], ["party", "guest"]] });
});

test("a concept to include for every sentence leaves none out", async () => {
  const include = CONCEPTS.slice(1, 13);
  const { text, warnings } = await fakeStoryteller().story({ topic: "Ada walked her dog.", sentences: 12, include });
  expect(include.filter((concept) => !text.includes(concept))).toEqual([]);
  expect(warnings.map(({ code }) => code)).not.toContain("not_included");
});
