import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { prepare } from "../../../src/facts/prepare.js";
import { Templates } from "../../../src/facts/bdmg/prompts.js";
import { readPrompts } from "../../../src/core/prompts.js";
import { asWritten } from "../../../src/lab/training/check-pair.js";
import { ExampleStream } from "../../../src/lab/training/examples.js";
import { measureHeldOut } from "../../../src/lab/training/held-out.js";
import { fitPairs, holdOut, readOwnPairs, screenPairs, withPairs } from "../../../src/lab/training/own-pairs.js";
import { readTrainingData } from "../../../src/lab/training/training-data.js";
import { TRIPLE_TEMPLATES } from "../../support/engine.js";
import { SAVED_AS, tempFile } from "../../support/temp-file.js";

const NAMES = ["Orla", "Bexley", "Corvin", "Dunlin", "Ferris", "Galway", "Halden", "Ibis"];
const GOOD = NAMES.map((name, index) => ({
  triples: [
    [name, "svcIvl", `${200 + index} hours`],
    [name, "depot", "Leeds"],
  ],
  text: `${name} needs a service every ${200 + index} hours. It is kept in Leeds.`,
}));
const jsonl = (rows) => rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("");
const read = (contents, defaults = {}) => readOwnPairs(tempFile("pairs.jsonl", contents), defaults, prepare);
const templates = new Templates(readPrompts("bdmg"));
/** A token for each word, and no snowman. */
const model = {
  inspect: async (text) => ({ tokens: text.split(" ").length, limit: 512, unspellable: text.match(/☃/) ?? [] }),
};
const check = async (rows) => fitPairs(screenPairs(await read(jsonl(rows))), templates, model);

describe("a file of pairs", () => {
  test.each(Object.entries({ ...SAVED_AS, gzip: gzipSync }))("is read the same with %s", async (_, saved) => {
    const { pairs } = await read(saved(jsonl([GOOD[0], "", GOOD[1]])));
    expect(pairs.map(({ line, text }) => [line, text])).toEqual([
      [1, GOOD[0].text],
      [3, GOOD[1].text],
    ]);
  });

  test("may be two files joined, each with its byte-order mark", async () => {
    const { pairs } = await read(`\uFEFF${jsonl([GOOD[0]])}\uFEFF${jsonl([GOOD[1]])}`);
    expect(pairs.map(({ text }) => text)).toEqual([GOOD[0].text, GOOD[1].text]);
  });

  test("takes triples, names and a glossary as a request does, a line's own first", async () => {
    const triples = [{ subject: "Alan_Bean", predicate: "eva", object: 0 }, ["Alan_Bean", "crew", null]];
    const rows = [
      { id: 1, triples, text: "x", glosary: {} },
      { triples, text: "x", names: "verbatim", glossary: { eva: "{subject} walked {object} times" } },
    ];
    const { pairs, ignored } = await read(jsonl(rows), { glossary: { eva: "{subject} has {object}" } });
    expect(pairs.map(({ facts }) => facts)).toMatchObject([
      [{ subject: "Alan Bean", object: "0", wording: "{subject} has {object}" }],
      [{ subject: "Alan_Bean", wording: "{subject} walked {object} times" }],
    ]);
    expect(ignored.map(({ line, why }) => `${line} ${why}`).join()).toMatch(/^1 .*"glosary".*,1 .*crew.*,2 .*crew/);
  });

  test("says once what the model will not be shown as written", async () => {
    const marked = { ...GOOD[0], text: "Orla | Leeds" };
    const { ignored } = await read(jsonl([{ triples: [["A|B", "depot", "Ely"]], text: "A|B, Ely" }, marked, marked]));
    expect(ignored).toEqual([{ line: 2, why: expect.stringContaining("learnt as ( ) and /") }]);
  });

  test("is refused with every bad line, if any is malformed", async () => {
    const rows = [
      GOOD[0],
      "{oops",
      { triples: [["a", "b"]], text: "x" },
      { triples: [], text: "x" },
      { ...GOOD[1], text: " " },
      { ...GOOD[2], text: "No." },
    ];
    await expect(read(jsonl(rows))).rejects.toThrow(
      /\nLine 2: It is not JSON.*\nLine 3: triples\[0\] has 2 items.*\nLine 4: .*no triples.*\nLine 5: .*blank.*\nLine 6: The text lacks/,
    );
  });

  test.each([
    ["", /is empty/],
    [JSON.stringify(GOOD), /not JSON Lines/],
    [JSON.stringify(GOOD[0], null, 2), /not JSON Lines/],
  ])("is refused whole if it has no lines of pairs", async (contents, message) => {
    await expect(read(contents)).rejects.toThrow(message);
  });

  const lodged = [["Juno", "depot", "York"]];
  test.each([
    [lodged, "Juno is kept nearby.", /lacks "York"/],
    [lodged, "Juno is kept in York, England.", /No triple backs "England"/],
    [[["Juno", "range", 40]], "Juno runs for 40 km.", /No triple backs "40 km".*unit/],
    [lodged, "Juno is kept in York. Call us today.", /"Call us today\." cannot be linked/],
    [lodged, "Juno ☃ is kept in York.", /cannot write "☃"/],
    [lodged, `Juno is ${"very ".repeat(60)}near York.`, /text takes 64 tokens/],
    [
      [
        ["Juno", "a b c ".repeat(30), "York"],
        ["Juno", "d e f ".repeat(30), "Hull"],
        ["Juno", "g h i ".repeat(30), "Bath"],
      ],
      "Juno is in York, Hull and Bath.",
      /Split the pair/,
    ],
  ])("leaves out, with its line and the cause, a pair that cannot be learnt: %#", async (triples, text, why) => {
    const { usable, skipped } = await check([...GOOD, { triples, text }]);
    expect(usable).toHaveLength(GOOD.length);
    expect(skipped).toEqual([{ line: 9, why: expect.stringMatching(why) }]);
  });

  test("is refused if too little is left", async () => {
    await expect(check([GOOD[0], GOOD[0]])).rejects.toThrow(/two different graphs/);
    await expect(check(GOOD.map((pair) => ({ ...pair, text: "No." })))).rejects.toThrow(/Most of.*Line 8/s);
  });
});

test("a graph is held out with all its texts, and never a predicate's only one", async () => {
  const rare = { triples: [["Juno", "colour", "red"]], text: "Juno is red." };
  const checked = await check([rare, ...GOOD, ...GOOD]);
  const heldOut = holdOut(checked.usable, 7);
  expect(heldOut.map((pairs) => pairs.length)).toEqual(Array(7).fill(2));
  const data = withPairs(await readTrainingData(), checked, heldOut);
  expect(data).toMatchObject({ license: null, names: ["3 pairs from pairs.jsonl", "graphtell's corpus, train"] });
  expect(() => holdOut(checked.usable, 9)).toThrow(/only 9 usable graphs/);
});

test("pairs are learnt under other names", async () => {
  const pairs = (await check(GOOD)).usable.map(({ sample }) => sample);
  const examples = new ExampleStream(
    { own: [], graphs: [], singles: [], pairs },
    new Templates(TRIPLE_TEMPLATES),
    [],
    "seed",
  ).take(300);
  const written = examples.filter(({ task, source }) => task === "seq" && source.includes("svc ivl"));
  const facts = written.map(({ source }) => /\] ([^|;]+) \| svc ivl \| ([^;]+)/.exec(source));
  written.forEach(({ target }, at) =>
    expect(target).toContain(`${facts[at][1]} needs a service every ${facts[at][2]}.`),
  );
  expect(new Set(facts.map(([, subject]) => subject)).size).toBeGreaterThan(3 * NAMES.length);
});

test("held-out scores show a perfect writer, and a verifier that accepts anything", async () => {
  const engine = {
    kgToText: async ({ triples }) => ({
      text: GOOD[NAMES.indexOf(triples[0][0])].text,
      verified: triples[0][0] === "Orla",
      sentences: [{ writer: "model" }, { writer: "template" }],
    }),
    verify: async () => ({ triples: [{ stated: true }] }),
  };
  const graphs = (await check(GOOD)).usable.map((pair) => [pair]);
  const options = { startProgress: () => ({ update() {}, stop() {} }) };
  expect(await measureHeldOut(engine, graphs, "", options)).toEqual({
    ...{ sacrebleu: 100, chrfpp: 100, verified: 12.5, templates: 50 },
    ...{ trueAccepted: 100, falseRejected: 0 },
  });
});

test("a text gets a final stop only if it has none", () => {
  for (const text of ["It is ‘York.’", "It is “York!”", "It is York…"]) expect(asWritten(text)).toBe(text);
  for (const text of ["It is ‘York’", "It is York (N.Y.)"]) expect(asWritten(text)).toBe(`${text}.`);
});
