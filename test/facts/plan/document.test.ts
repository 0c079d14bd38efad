import { expect, test } from "vitest";
import { Referrer } from "../../../src/facts/plan/refer.js";
import { fakeEngine, plainSentence } from "../../support/engine.js";

const STOPS = "Ash Elm Oak Yew Fir Box Bay Fig Lime Pine Teak".split(" ");
const triples = STOPS.map((stop) => ["Orla Line", "stop", stop]);

test("many values of one predicate make one list, which cites them all", async () => {
  const sentence = ([a, b, c]) => `Orla Line stops at ${a[2]}, ${b[2]} and ${c[2]}.`;
  const { sentences } = await (await fakeEngine({ sentence })).kgToText({ triples, mode: "direct" });
  expect(sentences).toMatchObject([
    {
      text: "Orla Line stops at Ash, Elm, Oak, Yew, Fir, Box, Bay, Fig, Lime, Pine and Teak.",
      triples: [...STOPS.keys()],
    },
  ]);
});

test("a list that counts its items is not lengthened", async () => {
  const sentence = (facts) =>
    facts.length === 3 ? "Orla Line has three stops: Ash, Elm and Teak." : plainSentence(facts);
  const { text, sentences } = await (await fakeEngine({ sentence })).kgToText({ triples, mode: "direct" });
  expect(text).not.toContain("three");
  expect(sentences.flatMap((each) => each.triples)).toEqual([...STOPS.keys()]);
});

const about = (subject) => [{ subject, predicate: "size", object: "5" }];

test.each([
  ["Orla Sofa", ["The Orla Sofa is red."], "The Orla Sofa costs £5.", "It costs £5."],
  ["Orla", ["Orla is red.", "It is soft."], "Orla's width is 5.", "Its width is 5."],
  ["Orla", ["Orla is red.", "It is soft."], "At 5 kg, Orla is light.", "At 5 kg, it is light."],
  ["Ada Moss", ["Ada Moss sings.", "Moss acts."], "Ada Moss lives in Oslo.", "Moss lives in Oslo."],
  ["Ada Moss", ["Ada Moss sings."], "Ada Moss lives in Oslo.", "Ada Moss lives in Oslo."],
  ["Orla Boots", ["The Orla Boots are red."], "The Orla Boots are light.", "The Orla Boots are light."],
  ["Orla", ["It is soft.", "Acme makes Orla."], "Orla is light.", "Orla is light."],
  ["Orla", ["Orla is red.", "It is soft."], "Orla, a sofa, is light.", "Orla, a sofa, is light."],
])("of %s, after %j, %j reads %j", (subject, before, next, told) => {
  const referrer = new Referrer([]);
  for (const text of before) {
    referrer.learn(text, about(subject));
    referrer.next(text, about(subject), false);
  }
  expect(referrer.next(next, about(subject), false)).toBe(told);
});

test("a gender in the graph gives a pronoun, but a paragraph opens with the name", () => {
  const referrer = new Referrer([{ subject: "Ada", predicate: "sex or gender", object: "female" }]);
  const told = [true, false, true].map((opens) => referrer.next("Ada sings well.", about("Ada"), opens));
  expect(told).toEqual(["Ada sings well.", "She sings well.", "Ada sings well."]);
});
