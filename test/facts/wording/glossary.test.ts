import { describe, expect, test } from "vitest";
import { prepare } from "../../../src/facts/prepare.js";
import { qualified, readings } from "./support.js";

const refusal = (words: string) =>
  expect.objectContaining({ code: "invalid_request", message: expect.stringContaining(words) });

test.each([
  ["{subject} is waterproof", true, "Pump is waterproof."],
  ["{subject} is waterproof", false, "Pump is not waterproof."],
  ["{subject} is not leaky", false, "It is not true that Pump is not leaky."],
  ["{subject} floats", "no", "Pump does not float."],
  ["{subject} costs £{object}", 12, "Pump costs £12."],
  ["{object} makes {subject}.", "Acme", "Acme makes Pump."],
])("%s words %s", (wp, object, reading) =>
  expect(readings([["Pump", "wp", object]], { glossary: { wp } })).toEqual([reading]),
);

test("an entry's sign is part of the value, and only an entry is a wording", () => {
  const triples = [
    ["Pump", "price", 12],
    ["Pump", "maker", "Acme"],
  ];
  const { facts } = prepare({ triples, glossary: { price: "{subject} costs £{object}" } });
  expect(facts.map(({ object, wording }) => [object, wording])).toEqual([
    ["£12", "{subject} costs {object}"],
    ["Acme", undefined],
  ]);
});

test.each(["indicatedFor", "indicated for", "ex:p7"])("the key %s serves indicated_for", (key) => {
  const triple = { subject: "Zol", predicate: "indicated_for", predicateId: "ex:p7", object: "gout" };
  expect(readings([triple], { glossary: { [key]: "{subject} treats {object}" } })).toEqual(["Zol treats gout."]);
});

test("any value but a flag needs its place in the entry", () => {
  expect(() => readings([["Pump", "wp", "IP68"]], { glossary: { wp: "{subject} is waterproof" } })).toThrow(
    refusal('"wp" must hold both'),
  );
});

describe("a placeholder", () => {
  const glossary = { dose: "{subject} is taken as {object} {Unit} with {meal}" };

  test("names a qualifier", () => {
    expect(readings([qualified("Zol", "dose", "2", { meal: "lunch", unit: "drops" })], { glossary })).toEqual([
      "Zol is taken as 2 drops with lunch.",
    ]);
  });

  test("names another column, which is then told there alone", () => {
    const triples = [
      ["Zol", "unit", "drops"],
      ["Zol", "dose", 2],
      ["Zol", "meal", "lunch"],
      ["Yam", "dose", 3],
      ["Yam", "unit", "pills"],
    ];
    const graph = prepare({ triples, glossary });
    expect(graph.triples.map(({ fact }) => fact)).toEqual([0, 0, 0, 1, 1]);
    expect([...new Set(readings(triples, { glossary }))]).toEqual([
      "Zol is taken as 2 drops with lunch.",
      "Yam is taken as 3 pills.",
    ]);
  });

  test.each(["{colour}", "{0}", "{}"])("such as %s, which names nothing, is refused", (slot) => {
    expect(() => readings([["Zol", "dose", 2]], { glossary: { dose: `{subject} takes {object} in ${slot}` } })).toThrow(
      refusal(slot),
    );
  });
});

test.each([
  ["indd", ["unused_glossary_key"]],
  ["idn", ["unused_glossary_key"]],
  ["ind", []],
  ["maker", []],
])("for the predicate ind, the key %s warns of %j", (key, codes) => {
  const { warnings } = prepare({
    triples: [["Pump", "ind", "gout"]],
    glossary: { [key]: "{subject} treats {object}" },
  });
  expect(warnings.map(({ code }) => code)).toEqual(codes);
});
