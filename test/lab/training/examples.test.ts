import { expect, test } from "vitest";
import { Random } from "../../../src/core/random.js";
import { Templates } from "../../../src/facts/bdmg/prompts.js";
import { readPrompts } from "../../../src/core/prompts.js";
import { wikiFact } from "../../../src/lab/corpora/wiki-fact.js";
import { ablated } from "../../../src/lab/training/ablations.js";
import { ExampleStream } from "../../../src/lab/training/examples.js";
import { corrupt, meansOtherwise } from "../../../src/lab/training/negatives.js";
import { agreesWith, blursPredicate, byAgreement, sampleOf } from "../../../src/lab/training/samples.js";

const facts = [
  wikiFact(["Orla_Tower", "architect", "Zoë_Marsh"]),
  wikiFact(["Orla_Tower", "openingDate", '"1894-06-17"']),
];
const reference = "Orla Tower opened on 1894-06-17. Its architect is Zoë Marsh";

const take = (seed: string, without?) => {
  const corpora = { graphs: [{ facts, references: [reference] }], singles: [] };
  return new ExampleStream(corpora, new Templates(ablated(readPrompts("bdmg"), without)), ["ë", "<", "µ"], seed).take(
    300,
  );
};

test("a reference becomes subsets with their sentences", () => {
  expect(sampleOf(facts, reference)?.sentences).toEqual([
    { text: "Orla Tower opened on June 17, 1894.", facts: [1] },
    { text: "Its architect is Zoë Marsh.", facts: [0] },
  ]);
});

test("a reference that drops or adds a fact is not learnt from", () => {
  expect(sampleOf(facts, "Orla Tower opened on 17 June 1894.")).toBeUndefined();
  expect(sampleOf(facts, "Orla Tower in Paris, by Zoë Marsh, opened on 17 June 1894.")).toBeUndefined();
});

test("the odd reference out comes last", () => {
  expect(byAgreement(["Odd words here", "A is in B", "A is in B now"]).at(-1)).toBe("Odd words here");
});

test("a draft must say what the references say, once, and in their words", () => {
  const references = ["Orla Tower, which has 12 floors, was designed by Zoë Marsh.", "Orla Tower has 12 floors."];
  expect(agreesWith(references, "Orla Tower has 12 floors and was designed by Zoë Marsh.")).toBe(true);
  expect(agreesWith(references, "Orla Tower has 12 floors and was demolished by Zoë Marsh.")).toBe(false);
  expect(agreesWith(references, "Orla Tower has 12 floors. Orla Tower has 12 floors.")).toBe(false);
});

test.each([
  ["Orla Tower opened on June 17, 1894 and its architect is Zoë Marsh.", / and its architect/],
  ["Orla Tower opened on June 17, 1894.", /Its architect/],
])("given the draft %j, the writer learns %s", (draft, expected) => {
  const graph = { facts, references: [reference] };
  const corpora = { graphs: [graph], singles: [], drafted: [{ ...graph, draft }] };
  const examples = new ExampleStream(corpora, new Templates(readPrompts("bdmg")), [], "seed").take(60);
  const written = examples.filter(({ task, source }) => task === "seq" && source.includes("opening date"));
  expect(written.length).toBeGreaterThan(0);
  for (const { target } of written) expect(target).toMatch(expected);
  expect(examples.filter(({ source }) => source.includes("and its architect"))).toEqual([]);
});

test("a near synonym is no wrong relation", () => {
  expect(meansOtherwise("country", "location")).toBe(false);
  expect(meansOtherwise("birth date", "death date")).toBe(true);
});

test.each([
  ["foreword author", "The author of Orla is Ann Marsh.", true],
  ["foreword author", "Ann Marsh is the author of Orla's foreword.", false],
  ["author", "Ann Marsh wrote Orla.", false],
])("whether %j is blurred by %j: %s", (predicate, text, isBlurred) => {
  const facts = [{ subject: "Orla", predicate, object: "Ann Marsh" }];
  expect(blursPredicate({ facts, sentences: [{ text, facts: [0] }] })).toBe(isBlurred);
});

test("a narrowed predicate is a false fact, unless the text has or implies the narrowing word", () => {
  const fact = { subject: "Orla", predicate: "coach", object: "Ann Marsh" };
  const narrowings = (text) => {
    const surroundings = { facts: [fact], peersOf: () => ["coach"], random: new Random("seed") };
    const wrong = Array.from({ length: 6000 }, () => corrupt({ text, fact }, surroundings)?.fact.predicate ?? "");
    return new Set(wrong.flatMap((predicate) => /^(\w+) coach$/.exec(predicate)?.[1] ?? []));
  };
  const [present, past] = ["Orla's coach is Ann Marsh.", "Orla's deputy coach was Ann Marsh."].map(narrowings);
  expect(["former", "deputy", "youth"].map((word) => [present.has(word), past.has(word)])).toEqual([
    [true, false],
    [true, false],
    [true, true],
  ]);
});

test("a seed gives the same examples, of every kind, in letters that the model can write", () => {
  const examples = take("one");
  expect(take("one")).toEqual(examples);
  expect(take("two")).not.toEqual(examples);
  expect(new Set(examples.map(({ kind }) => kind))).toEqual(new Set(["bdmg", "direct", "stated", "relation", "added"]));
  expect(examples.filter(({ target }) => /[ë<µ]/.test(target))).toEqual([]);
});

test.each([
  ["sentences", ["direct", "stated", "relation", "added"]],
  ["relations", ["bdmg", "direct"]],
])("without %s, only the other kinds are drawn", (without, kinds) => {
  expect(new Set(take("one", without).map(({ kind }) => kind))).toEqual(new Set(kinds));
});

test("every plan uses each fact of its graph once", () => {
  for (const { source, target } of take("one").filter(({ kind }) => kind === "bdmg")) {
    const numbers = (text: string) => [...text.matchAll(/\[ ([\d ]+)\]/g)].flatMap((match) => match[1]!.split(" "));
    expect(numbers(target).sort()).toEqual(numbers(source));
  }
});
