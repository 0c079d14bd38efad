import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { createEngine, readGraph, type Engine } from "../../src/index.js";
import { folderOf } from "../models/store/tiny-t5.js";
import { SMALL_MODEL } from "../support/models.js";

let engine: Engine;
beforeAll(async () => void (engine = await createEngine()));
afterAll(() => engine.close());

test.each(["bdmg", "direct"] as const)(
  "mode %s states the example graph, each object in its own sentence",
  async (mode) => {
    const { triples } = await readGraph(packagePath("examples/ada-lovelace.json"));
    const result = await engine.kgToText({ triples, mode });
    expect(result).toMatchObject({ verified: true, model: { adapter: "webnlg", license: "CC-BY-NC-SA-4.0" } });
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
])("the verifier reads the relation in: %s", async (text, verified) => {
  expect(await engine.verify({ triples: [["Tessel Works", "founder", "Mira Holt"]], text })).toMatchObject({
    verified,
  });
});

test("the verifier applies its gain, whether or not the adapter is merged into the weights", async () => {
  const request = {
    triples: [["Tessel Works", "supplier", "Orvan Mills"]],
    text: "Tessel Works supplies Orvan Mills.",
  };
  const oddsBy = async (judge) => {
    const [{ confidence }] = (await judge.verify(request)).triples;
    return Math.log(confidence / (1 - confidence));
  };
  const oddsOfCopy = async (change) => {
    const adapter = folderOf();
    cpSync(packagePath("adapters/webnlg"), adapter, { recursive: true });
    const manifest = JSON.parse(readFileSync(join(adapter, "manifest.json"), "utf8"));
    Object.assign(manifest.verifier, change);
    writeFileSync(join(adapter, "manifest.json"), JSON.stringify(manifest));
    const copy = await createEngine({ adapter });
    return oddsBy(copy).finally(() => copy.close());
  };
  const [merged, applied, without] = [await oddsBy(engine), await oddsOfCopy({}), await oddsOfCopy({ gain: 1 })];
  expect(Math.abs(merged - applied)).toBeLessThan(Math.abs(merged - without) / 2);
});

test("without an adapter the base model writes directly, and says how little was checked", async () => {
  const plain = await createEngine({ adapter: "none" });
  const result = await plain
    .kgToText({ triples: [["Oslo", "country", "Norway"]], mode: "bdmg" })
    .finally(() => plain.close());
  expect(result).toMatchObject({
    text: expect.stringMatching(/Oslo.*Norway/),
    model: { adapter: null, verifier: null },
  });
  expect(result.warnings.map(({ code }) => code)).toEqual(["plain_checks_only", "direct_mode"]);
});

test("the open adapter writes and verifies, and owes nothing to WebNLG", async () => {
  const open = await createEngine({ adapter: "open" });
  onTestFinished(() => open.close());
  const triples = [["Tessel Works", "founder", "Mira Holt"]];
  expect(await open.kgToText({ triples })).toMatchObject({
    verified: true,
    sentences: [{ writer: "model", text: expect.stringMatching(/found/) }],
    model: { adapter: "open", verifier: "open", license: "Apache-2.0" },
  });
  const wrong = await open.verify({ triples, text: "Mira Holt was dismissed by Tessel Works." });
  expect(wrong.verified).toBe(false);
});

test("the adapter is refused on another base", async () => {
  await expect(createEngine({ model: SMALL_MODEL, adapter: "webnlg" })).rejects.toMatchObject({
    code: "invalid_adapter",
  });
});
