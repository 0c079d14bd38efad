import { expect, test } from "vitest";
import type { TripleInput } from "../../src/index.js";
import { fakeEngine, type Script } from "../support/engine.js";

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

test("where both ends are named, the model decides, and says what it read instead", async () => {
  const script = { states: (_: string, [, predicate]: string[]) => (predicate === "height" ? 0.2 : 0.9) };
  const verdict = await verify("Orla Tower has a width of 1500. It opened on 17 June 1894.", script);
  expect(verdict.triples).toMatchObject([
    { stated: false, confidence: 0.2, found: "another relation" },
    { stated: true, confidence: 0.9 },
  ]);
});

test("a claim without a name or number is found", async () => {
  const text = "Orla Tower has a height of 1500 and is waterproof. It opened on 17 June 1894.";
  const { unsupported } = await verify(text, { adds: (told) => /is waterproof/.exec(told)?.[0] });
  expect(unsupported).toEqual([{ kind: "claim", text: "is waterproof", start: 36, end: 49 }]);
});

test("a false flag needs a denial", async () => {
  const graph: TripleInput[] = [["Orla Inn", "smokingAllowed", false]];
  expect((await verify("Orla Inn allows smoking.", {}, graph)).verified).toBe(false);
  expect((await verify("Orla Inn does not allow smoking.", {}, graph)).verified).toBe(true);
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

test("a sentence longer than the model's window is read in windows, not cut", async () => {
  const text = `Orla Tower, ${"and so on, ".repeat(400)}has a height of 1500.`;
  const lengths: number[] = [];
  const script: Script = {
    onRead: (source) => lengths.push(source.length),
    states: (window) => Number(window.includes("1500")),
  };
  expect((await verify(text, script, triples.slice(0, 1))).triples[0]?.stated).toBe(true);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(512 * 4);
});

test("a maximum must stay a maximum", async () => {
  const graph: TripleInput[] = [["Orla Lift", "maxLoad", "300 kg"]];
  expect((await verify("Orla Lift has a load of 300 kg.", {}, graph)).verified).toBe(false);
  expect((await verify("Orla Lift takes a load of up to 300 kg.", {}, graph)).verified).toBe(true);
});

test("the items of a list are read together, and a value outside it alone", async () => {
  const asked: string[] = [];
  const graph = ["Ash", "Elm", "Oak", "Yew"].map((town): TripleInput => ["Orla Line", "stop", town]);
  await verify(
    "Orla Line stops at Ash, Elm and Oak but passes Yew.",
    { states: (_, fact) => asked.push(fact[2]!) && 1 },
    graph,
  );
  expect(asked).toEqual(["Ash, Elm and Oak", "Yew"]);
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
  ["status", "in stock", "Orla is out of stock."],
  ["accredited", "false", "Orla, a university, is accredited."],
])("the plain checks alone reject %s = %s as: %s", async (predicate, object, text) => {
  expect((await verify(text, {}, [["Orla", predicate, object]])).verified).toBe(false);
});

test.each<[string, string, string]>([
  ["mission", "Apollo 11", "Orla flew on the mission Apollo 11 in July 1969."],
  ["size", "-5", "Orla has a size of –5."],
  ["accredited", "false", "Orla is unaccredited."],
  ["mark", "❤️", "Orla has the mark ❤️."],
  ["owner", "Yahoo!", "Yahoo! is the owner of Orla."],
])("the plain checks find %s = %s in: %s", async (predicate, object, text) => {
  expect((await verify(text, {}, [["Orla", predicate, object]])).triples[0]?.stated).toBe(true);
});

test("a value behind a stand-in is hidden in the text too, however it is grouped", async () => {
  const asked: string[] = [];
  await verify("Orla has 12,345,678,901.", { onRead: (source) => asked.push(source) }, [
    ["Orla", "size", "12345678901"],
  ]);
  expect(asked).toEqual(["Orla has Qx. Does the text state this fact? Orla | size | Qx"]);
});

test.each<[string, string, boolean]>([
  ["mother", "Tom is the mother of Mary.", false],
  ["mother", "The mother of Mary was Tom.", false],
  ["mother", "Mary's mother is Tom.", false],
  ["mother", "Tom is Mary's mother.", false],
  ["locatedIn", "Mary is located in Tom.", false],
  ["employs", "Mary employs Tom.", false],
  ["mother", "Mary is the mother of Tom.", true],
  ["mother", "Tom's mother is Mary.", true],
  ["isPartOf", "Tom is part of Mary.", true],
  ["mother of", "Tom is the mother of Mary.", true],
  ["spouse", "Tom is the spouse of Mary.", true],
  ["mentor", "Tom is the mentor of Mary, and Mary is the mentor of Tom.", true],
])("whatever the model thinks, for Tom | %s | Mary, %s is %s", async (predicate, text, stated) => {
  expect((await verify(text, {}, [["Tom", predicate, "Mary"]])).triples[0]?.stated).toBe(stated);
});
