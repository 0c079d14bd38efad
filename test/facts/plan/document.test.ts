import { expect, test } from "vitest";
import { readingOf } from "../../../src/facts/fact.js";
import { joined, listed } from "../../../src/facts/plan/join.js";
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
  ["Orla Sofa", false, ["The Orla Sofa is red."], "The Orla Sofa costs £5.", "It costs £5."],
  ["Orla Sofa", false, ["The Orla Sofa is red."], "The width of the Orla Sofa is 5.", "Its width is 5."],
  ["Orla", false, ["Orla is red."], "Orla, made by Acme, is light.", "Made by Acme, it is light."],
  ["Orla", false, ["Orla is red."], "Orla, which is soft, weighs 2 kg.", "It is soft and weighs 2 kg."],
  ["Orla", undefined, ["Orla is red.", "It is soft."], "Orla's width is 5.", "Its width is 5."],
  ["Orla", undefined, ["Orla is red.", "It is soft."], "At 5 kg, Orla is light.", "At 5 kg, it is light."],
  ["Ada Moss", undefined, ["Ada Moss sings.", "Moss acts."], "Ada Moss lives in Oslo.", "Moss lives in Oslo."],
  ["Ada Moss", true, ["Ada Moss sings."], "Ada Moss lives in Oslo.", "Moss lives in Oslo."],
  ["Ada Moss", undefined, ["Ada Moss sings."], "Ada Moss lives in Oslo.", "Ada Moss lives in Oslo."],
  ["Ada", true, ["Ada sings."], "Ada lives in Oslo.", "Ada lives in Oslo."],
  ["Orla Boots", false, ["The Orla Boots are red."], "The Orla Boots are light.", "They are light."],
  ["Orla", false, ["It is soft.", "Acme makes Orla."], "Orla is light.", "Orla is light."],
  ["Orla", false, ["Orla is red.", "It is soft."], "Orla, a sofa, is light.", "Orla, a sofa, is light."],
])("of %s (a person: %s), after %j, %j reads %j", async (subject, isPerson, before, next, told) => {
  const referrer = new Referrer(about(subject), async () => isPerson);
  for (const text of before) {
    referrer.learn(text, about(subject));
    await referrer.next(text, about(subject), false);
  }
  expect(await referrer.next(next, about(subject), false)).toBe(told);
});

async function toldThrice(fact, text, opens) {
  const referrer = new Referrer([fact], async () => false);
  const told = [];
  for (const each of opens) told.push(await referrer.next(text, about(fact.subject), each));
  return told;
}

test("a gender in the graph gives a pronoun, but a paragraph opens with the name", async () => {
  const gender = { subject: "Ada", predicate: "sex or gender", object: "female" };
  expect(await toldThrice(gender, "Ada sings.", [true, false, true])).toEqual([
    "Ada sings.",
    "She sings.",
    "Ada sings.",
  ]);
});

test.each([
  ["Ann Lee", "Bob Lee", "Ann Lee wed Bob Lee.", "Ann Lee died young."],
  ["England", "Bank of England", "England is small.", "The Bank of England is its bank."],
])("%s keeps its name beside %s", async (subject, object, first, second) => {
  const facts = [{ subject, predicate: "has", object }];
  const referrer = new Referrer(facts, async () => subject.includes(" "));
  await referrer.next(first, facts, true);
  expect(await referrer.next(second, subject.includes(" ") ? about(subject) : facts, false)).toBe(second);
});

test("a thing's kind takes turns with its pronoun", async () => {
  const kind = { subject: "Orla", predicate: "type", object: "sofa", frame: "{subject} is a {object}" };
  expect(await toldThrice(kind, "Orla folds.", [true, false, false])).toEqual([
    "Orla folds.",
    "It folds.",
    "The sofa folds.",
  ]);
});

test.each([
  ["Orla is red.", "It weighs 2 kg.", "Orla is red and weighs 2 kg."],
  ["It has a lid.", "Orla has 2 handles.", "It has a lid and 2 handles."],
  ["It has no lid.", "It has a handle.", "It has no lid and has a handle."],
  ["Orla was sold on May 4, 2020.", "It is red.", "Orla was sold on May 4, 2020, and is red."],
  ["Orla is made by Acme, which is in Oslo.", "It is red.", undefined],
  ["Orla is red and soft.", "It weighs 2 kg.", undefined],
  ["Acme makes Orla.", "It is red.", undefined],
])("%j and %j are joined as %j", (first, second, text) => {
  expect(joined({ text: first, facts: [0] }, { text: second, facts: [1] }, [...about("Orla"), ...about("Orla")])).toBe(
    text,
  );
});

test.each([
  ["{subject} plays for {object}", "Ida Vale,Tam Vale,Jo Vale", "Ida, Tam and Jo play for Vale."],
  ["{subject} received the {object}", "Ida Medal,Tam Medal", "Ida and Tam received the Medal."],
  ["{subject} stocks {object}", "Ida oats,Ida rye", "Ida stocks oats and rye."],
  ["{subject} is a member of {object}", "Ida Vale,Tam Vale", undefined],
  ["{subject} is the coach of {object}", "Ida Vale,Tam Vale", undefined],
  ["The coach of {subject} is {object}", "Vale Ida,Vale Tam", undefined],
  ["{subject} owns 20% of {object}", "Ida Vale,Tam Vale", undefined],
  ["{subject} does not stock {object}", "Ida oats,Ida rye", undefined],
  ["{subject} plays for {object}", "Ida Vale,Tam Orm", undefined],
])("%j, of %s, makes the list %j", (frame, pairs, text) => {
  const facts = pairs.split(",").map((pair) => ({ frame, subject: pair.split(" ")[0], object: pair.split(" ")[1] }));
  expect(
    listed(
      facts.map((fact, index) => ({ text: readingOf(fact), facts: [index] })),
      facts,
    ),
  ).toBe(text);
});
