import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { createEngine, readGraph, type Engine } from "../../src/index.js";
import { SMALL_MODEL } from "../support/models.js";

let engine: Engine;
beforeAll(async () => void (engine = await createEngine()));
afterAll(() => engine.close());

test.each(["bdmg", "direct"] as const)(
  "mode %s states the example graph, each object in its own sentence",
  async (mode) => {
    const { triples } = await readGraph(packagePath("examples/ada-lovelace.json"));
    const result = await engine.kgToText({ triples, mode });
    expect(result).toMatchObject({ verified: true, model: { adapter: "open", license: "Apache-2.0 AND MIT" } });
    ["1815", "London", "mathemat", "Lord Byron", "Analytical Engine", "Charles Babbage"].forEach((object, index) => {
      const citing = result.sentences.filter((sentence) => sentence.triples.includes(index));
      expect(citing).toMatchObject([
        { text: expect.stringContaining(object), writer: expect.not.stringMatching("template") },
      ]);
    });
  },
);

test("the model copies stand-ins, so values that it cannot spell arrive", async () => {
  const { sentences } = await engine.kgToText({ triples: [["Łucja Żak", "employer", "東京書房"]], check: false });
  expect(sentences).toMatchObject([
    { writer: "model", text: expect.stringMatching(/Łucja Żak.*東京書房|東京書房.*Łucja Żak/) },
  ]);
});

test.each([
  ["Mira Holt founded Tessel Works.", true],
  ["Mira Holt was dismissed by Tessel Works.", false],
  ["Tessel Works founded Mira Holt.", false],
])("the checker reads the relation in: %s", async (text, verified) => {
  expect(await engine.verify({ triples: [["Tessel Works", "founder", "Mira Holt"]], text })).toMatchObject({
    verified,
  });
});

test("without an adapter or a checker the base model writes directly, and says how little was checked", async () => {
  const plain = await createEngine({ adapter: "none", verifier: "none" });
  const result = await plain
    .kgToText({ triples: [["Oslo", "country", "Norway"]], mode: "bdmg" })
    .finally(() => plain.close());
  expect(result).toMatchObject({
    text: expect.stringMatching(/Oslo.*Norway/),
    model: { adapter: null, verifier: null },
  });
  expect(result.warnings.map(({ code }) => code)).toEqual(["plain_checks_only", "direct_mode"]);
});

test("the WebNLG adapter, which is shown bare triples, still writes, under its own terms", async () => {
  const webnlg = await createEngine({ adapter: "webnlg" });
  onTestFinished(() => webnlg.close());
  expect(await webnlg.kgToText({ triples: [["Tessel Works", "founder", "Mira Holt"]] })).toMatchObject({
    verified: true,
    sentences: [{ writer: "model", text: expect.stringMatching(/found/) }],
    model: { adapter: "webnlg", verifier: "checker", license: expect.stringContaining("CC-BY-NC-SA-4.0") },
  });
});

test("the adapter is refused on another base", async () => {
  await expect(createEngine({ model: SMALL_MODEL, adapter: "webnlg" })).rejects.toMatchObject({
    code: "invalid_adapter",
  });
});
