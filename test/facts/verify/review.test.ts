import { describe, expect, test } from "vitest";
import type { TripleInput } from "../../../src/index.js";
import { fakeEngine, type Script } from "../../support/engine.js";

const triples: TripleInput[] = [
  ["Orla Tower", "height", 1500],
  ["Orla Tower", "openingDate", "1894-06-17"],
];
const verify = async (text: string, script?: Script, graph = triples) =>
  (await fakeEngine(script)).verify({ triples: graph, text });

test("numbers and dates may be written another way", async () => {
  const verdict = await verify("Orla Tower has a height of 1,500. It opened on 17 June 1894.");
  expect(verdict).toMatchObject({ verified: true, unsupported: [], triples: [{ stated: true }, { stated: true }] });
});

test("a missing value is not stated, whatever the model thinks", async () => {
  const verdict = await verify("Orla Tower has a height of 1500.");
  expect(verdict).toMatchObject({ verified: false, triples: [{ stated: true }, { stated: false, confidence: 0 }] });
});

test("added names, numbers and units are given with their offsets", async () => {
  const text = "Orla Tower in New York is 1500 feet high. It opened on 17 June 1894 with 12 floors.";
  const { verified, unsupported } = await verify(text);
  expect(verified).toBe(false);
  expect(unsupported.map(({ kind, start, end }) => [kind, text.slice(start, end)])).toEqual([
    ["name", "New York"],
    ["number", "1500 feet"],
    ["number", "12"],
  ]);
});

test("a unit is backed by the predicate", async () => {
  expect((await verify("Orla Tower is 31 m high.", {}, [["Orla Tower", "heightInMetres", 31]])).verified).toBe(true);
});

test("where both ends are named, the model decides, and the writer says what it read instead", async () => {
  const entails = (premise, hypothesis) => (/width/.test(premise + hypothesis) ? 0.02 : 0.9);
  const verdict = await verify("Orla Tower has a width of 1500. It opened on 17 June 1894.", { entails });
  expect(verdict.triples).toMatchObject([
    { stated: false, confidence: 0.02, found: "another relation", reading: "Orla Tower has a height of 1,500." },
    { stated: true, confidence: 0.9 },
  ]);
  expect(verdict.faults).toMatchObject([
    { kind: "unsupported", start: 0, end: 31 },
    { kind: "omitted", triple: 0 },
  ]);
  expect(verdict.sentences).toMatchObject([
    { supported: false, triples: [] },
    { supported: true, triples: [1], text: "It opened on 17 June 1894." },
  ]);
});

test("a claim without a name or number is found", async () => {
  const text = "Orla Tower has a height of 1500 and is waterproof. It opened on 17 June 1894.";
  const verdict = await verify(text, { entails: (_, claim) => (claim.includes("waterproof") ? 0.1 : 0.9) });
  expect(verdict.unsupported).toEqual([{ kind: "claim", text: text.slice(0, 50), start: 0, end: 50 }]);
  expect(verdict.faults).toMatchObject([{ kind: "unsupported", start: 0, end: 50 }]);
});

test("a changed value is one fault, at that value", async () => {
  const { faults } = await verify("Orla Tower has a height of 1600. It opened on 17 June 1894.");
  expect(faults).toEqual([
    {
      kind: "changed_value",
      triple: 0,
      start: 27,
      end: 31,
      message: expect.stringMatching(/"1600" in place of "1,500"/),
    },
  ]);
});

const DEFEAT: TripleInput[] = [["Celeste", "defeated", "Anselm"]];

test.each([
  [0.6, 0.95, ["reversed"]],
  [0.1, 0.95, ["reversed"]],
  [0.95, 0.6, []],
  [0.95, 0.96, []],
])("entailing the reading by %s and its reverse by %s gives %j", async (forwards, backwards, kinds) => {
  const chances = { "Celeste defeated Anselm.": forwards, "Anselm defeated Celeste.": backwards };
  const { faults } = await verify(
    "Anselm beat Celeste.",
    { entails: (_, claim) => chances[claim] ?? forwards },
    DEFEAT,
  );
  expect(faults.map(({ kind }) => kind)).toEqual(kinds);
});

test.each([
  [0, true],
  [0.9, false],
])("a relative clause may state a fact, unless the sentence entails its reverse: by %s", async (backwards, stated) => {
  const chances = { "Celeste defeated Anselm.": 0.05, "Anselm defeated Celeste.": backwards };
  const entails = (premise, claim) => (premise.includes("who") ? chances[claim] : Number(claim.startsWith("Celeste")));
  const { triples } = await verify("So it was with Celeste, who beat Anselm.", { entails }, DEFEAT);
  expect(triples[0].stated).toBe(stated);
});

test("a contradiction is told from an omission", async () => {
  const entails = () => ({ entailment: 0, contradiction: 0.99 });
  const { faults } = await verify("Celeste never beat Anselm.", { entails }, DEFEAT);
  expect(faults).toMatchObject([
    { kind: "contradicted", triple: 0, message: expect.stringContaining("Celeste defeated Anselm.") },
  ]);
});

describe("with any coverage", () => {
  const towns = Array.from({ length: 300 }, (_, n): TripleInput => [`Town ${n}`, "population", 1000 + 7 * n]);
  const any = async (text, script?) => (await fakeEngine(script)).verify({ triples: towns, text, coverage: "any" });

  test("a few facts of hundreds are found, and only they are asked about", async () => {
    const asked: string[] = [];
    const text = "1. **Town 12** has **1,084** people.";
    const verdict = await any(text, { entails: (premise, claim) => asked.push(`${premise} > ${claim}`) });
    expect(verdict).toMatchObject({ verified: true, sentences: [{ triples: [12], text: text.slice(5) }] });
    expect(asked).toEqual([
      "Town 12 has 1,084 people. > Town 12 has a population of 1,084.",
      "Town 12 has a population of 1,084. > Town 12 has 1,084 people.",
    ]);
  });

  test("a sentence that states no fact is read against those that bear on it", async () => {
    const entails = (premise) => ({
      entailment: 0,
      contradiction: Number(premise.includes("Town 12 has a population of 1,084")),
    });
    const { faults } = await any("Town 12 is uninhabited.", { entails });
    expect(faults).toMatchObject([{ kind: "contradicted", triple: 12, start: 0, end: 23 }]);
    expect((await any("Town 12 is pretty.", { entails: () => 0 })).faults).toMatchObject([{ kind: "unsupported" }]);
  });

  test.each([
    ["24 months", "two years", true],
    ["24 months", "three years", false],
    ["0.31", "31%", true],
    ["48210", "about 48,000", true],
    ["48210", "48,000", false],
    ["48210", "about 60,000", false],
    ["2027-05-20", "20 May", true],
    ["2027-05-20", "20 June", false],
    ["5 mW", "5 MW", false],
  ])("the exact checks let %s be told as %s: %s", async (value, told, verified) => {
    const request = { triples: [["Orla", "figure", value]], text: `Orla has ${told}.`, coverage: "any" };
    expect((await (await fakeEngine()).verify(request)).verified).toBe(verified);
  });
});

test("an embedded image and a very long word cost the model nothing", async () => {
  const asked: string[] = [];
  const image = `![chart](data:image/png;base64,${"iVBORw0KGgo".repeat(9000)})`;
  const entails = (premise, claim) => asked.push(premise + claim);
  const text = `${image}\n\nOrla Tower has a height of 1500. It opened on 17 June 1894.`;
  expect((await verify(text, { entails })).verified).toBe(true);
  expect((await verify(`Orla Tower. ${"a".repeat(200_000)}`, { entails })).verified).toBe(false);
  expect(Math.max(...asked.map(({ length }) => length))).toBeLessThan(300);
});

test("free text is not shown to the model, which could take it for a claim", async () => {
  const note = "it is known by all that this tower was built by giants";
  const asked: string[] = [];
  const graph: TripleInput[] = [["Orla", "note", note]];
  expect(
    (await verify(`Orla's note says "${note}".`, { entails: (...pair) => asked.push(...pair) }, graph)).verified,
  ).toBe(true);
  expect(asked.join()).toMatch(/^(?!.*giants).*Qx/);
});

test("a qualifier is part of its fact", async () => {
  const graph = [
    { subject: "Orla", predicate: "population", object: 90, qualifiers: [{ predicate: "year", object: "1961" }] },
  ];
  expect((await verify("Orla has a population of 90.", {}, graph)).verified).toBe(false);
  expect((await verify("Orla had a population of 90 in 1961.", {}, graph)).verified).toBe(true);
});

test("an empty text states nothing", async () => {
  expect(await verify("")).toMatchObject({ verified: false, triples: [{ stated: false }, { stated: false }] });
});

test("a sentence too long for the model is refused, and says so", async () => {
  const { faults } = await verify(
    `Orla Tower, ${"and so on, ".repeat(400)}has a height of 1500.`,
    {},
    triples.slice(0, 1),
  );
  expect(faults).toMatchObject([{ kind: "unsupported", message: expect.stringContaining("too long to check") }]);
});

test.each<[string, string, string]>([
  ["birthYear", "1894", "Orla was born on June 17, 1894."],
  ["language", "C", "Orla is written in C++."],
  ["size", "5", "Orla has a size of <5."],
  ["size", "5", "Orla has a size of –5."],
  ["size", ".5", "Orla has a size of 5."],
  ["size", "50 m", "Orla has a size of 50 m²."],
  ["size", "3", "Orla has a size of twenty-three."],
  ["size", "3", "Orla has a size of three hundred."],
  ["room", "غرفة ٣", "Orla has the room غرفة ٤."],
  ["weight", "5 lb", "Orla has a weight of £5."],
  ["speed", "10 km/h", "Orla has a speed of 10 h/km."],
  ["owner", "Williams", "Orla is owned by William."],
  ["country", "Niger", "Orla is Nigerian."],
  ["grade", "A", "Orla has a grade."],
])("the exact checks alone reject %s = %s as: %s", async (predicate, object, text) => {
  expect((await verify(text, {}, [["Orla", predicate, object]])).verified).toBe(false);
});

test.each<[string, string, string]>([
  ["mission", "Apollo 11", "Orla flew on the mission Apollo 11 in July 1969."],
  ["size", "-5", "Orla has a size of –5."],
  ["accredited", "false", "Orla is unaccredited."],
  ["mark", "❤️", "Orla has the mark ❤️."],
  ["owner", "Yahoo!", "Yahoo! is the owner of Orla."],
])("the exact checks find %s = %s in: %s", async (predicate, object, text) => {
  expect((await verify(text, {}, [["Orla", predicate, object]])).triples[0]?.stated).toBe(true);
});
