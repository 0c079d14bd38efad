import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openLabeller } from "../../src/models/onnx/index.js";
import { createStoryteller } from "../../src/engine/index.js";
import { resolveDomain } from "../../src/story/domain/folders.js";

const { signal } = new AbortController();
const storyteller = createStoryteller({ realiser: "small", threads: 1 });
let domain, labeller;
beforeAll(async () => {
  domain = await resolveDomain("story");
  labeller = await openLabeller({ weights: domain.paths.labeller, tokenizer: domain.paths.tokenizer });
});
afterAll(() => Promise.all([storyteller.close(), labeller.close()]));

const neighbour = (concept) => ({ concept, hop: 1, pull: 1, latestPull: 1, share: 0.01 });
const baking = { text: "Maya wanted to bake a cake.", ending: false };

test("the labeller labels concepts past its first window", async () => {
  const fillers = Array.from({ length: 600 }, () => neighbour("table"));
  const labels = await labeller.label(baking, [...fillers, neighbour("oven"), neighbour("bait")], signal);
  expect(labels).toHaveLength(602);
  expect(labels[600].target).toBeGreaterThan(labels[601].target);
});

test.each([
  ["story", baking.text, "oven"],
  ["product", "Walnut Desk Lamp", "light"],
])("%s's labeller prefers the concept that the graph pulls harder", async (name, text, concept) => {
  const { paths } = await resolveDomain(name);
  const own = await openLabeller({ weights: paths.labeller, tokenizer: paths.tokenizer });
  onTestFinished(() => own.close());
  const faint = { ...neighbour(concept), pull: 0.1, latestPull: 0.1 };
  const labels = await own.label({ text, ending: false }, [neighbour(concept), faint], signal);
  expect(labels[0].target).toBeGreaterThan(labels[1].target);
});

test.each(["story", "product"])(
  "of two concepts that the graph pulls alike, %s prefers the fitting one",
  async (name) => {
    const { paths } = await resolveDomain(name);
    const own = await openLabeller({ weights: paths.labeller, tokenizer: paths.tokenizer });
    onTestFinished(() => own.close());
    const odds = async (context) => {
      const [oven, bait] = await own.label(context, [neighbour("oven"), neighbour("bait")], signal);
      return oven.target / bait.target;
    };
    expect(await odds(baking)).toBeGreaterThan(1);
    expect(await odds({ text: "Maya went fishing at the lake.", ending: false })).toBeLessThan(1);
  },
);

test("product describes a title, on story's base but under its own terms", { timeout: 900_000 }, async () => {
  const { text, model } = await storyteller.story({
    topic: "Walnut Desk Lamp",
    domain: "product",
    sentences: 1,
    seed: 1,
  });
  expect(text).toMatch(/^[A-Z].*(lamp|light|desk).*[.!]$/i);
  expect(model).toMatchObject({ base: domain.manifest.base.name, adapter: "product", license: "MIT-0" });
});

test("a story follows paths, and its seed gives it again beside another", { timeout: 900_000 }, async () => {
  const request = { topic: baking.text, sentences: 2, seed: 7, include: ["party"] };
  const first = await storyteller.story(request);
  expect(first.text).toMatch(/^[A-Z].*part(y|ies).*[.!]$/);
  expect(first.sentences.flatMap(({ paths }) => paths).some(({ used }) => used)).toBe(true);
  const [, again] = await Promise.all([storyteller.story({ topic: "rain", sentences: 1 }), storyteller.story(request)]);
  expect(again.sentences).toEqual(first.sentences);
});

test("the default realiser follows a plan, and writes the same again from it", { timeout: 1_800_000 }, async () => {
  const large = createStoryteller({ threads: 1 });
  onTestFinished(() => large.close());
  const request = { topic: baking.text, seed: 3, plan: [[], ["birthday"]] };
  const { text, plan, sentences, model } = await large.story(request);
  expect(model).toMatchObject({ base: "HuggingFaceTB/SmolLM2-1.7B-Instruct", adapter: "story-large" });
  expect(sentences[1].text).toMatch(/^[A-Z].* birthday.*[.!]$/);
  expect((await large.story({ ...request, plan })).text).toBe(text);
});

test("a request cannot name a folder that the engine was not started with", async () => {
  await expect(storyteller.story({ topic: "rain", domain: domain.folder })).rejects.toThrow(
    /no domain.*one of: product, story/,
  );
});
