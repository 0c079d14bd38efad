import { expect, test } from "vitest";
import { Random } from "../../../src/core/random.js";
import { windowOf } from "../../../src/lab/training/windows.js";
import { Templates } from "../../../src/facts/bdmg/prompts.js";
import { readPrompts } from "../../../src/core/prompts.js";
import { factOf } from "../../../src/facts/wording/fact-of.js";
import { ablated } from "../../../src/lab/training/ablations.js";
import { ExampleStream } from "../../../src/lab/training/examples.js";
import { agreesWith, blursPredicate, byAgreement, sampleOf } from "../../../src/lab/training/samples.js";

const facts = [
  factOf(["Orla_Tower", "architect", "Zoë_Marsh"], "wiki"),
  factOf(["Orla_Tower", "openingDate", '"1894-06-17"'], "wiki"),
];
const reference = "Orla Tower opened on 1894-06-17. Its architect is Zoë Marsh";

const take = (seed: string, without?) => {
  const corpora = { own: [], graphs: [{ facts, references: [reference] }], singles: [] };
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
  const corpora = { own: [], graphs: [graph], singles: [], drafted: [{ ...graph, draft }] };
  const examples = new ExampleStream(corpora, new Templates(readPrompts("bdmg")), [], "seed").take(60);
  const written = examples.filter(({ task, source }) => task === "seq" && source.includes("1894"));
  expect(written.length).toBeGreaterThan(0);
  for (const { target } of written) expect(target).toMatch(expected);
});

test.each([
  ["foreword author", "The author of Orla is Ann Marsh.", true],
  ["foreword author", "Ann Marsh is the author of Orla's foreword.", false],
  ["author", "Ann Marsh wrote Orla.", false],
])("whether %j is blurred by %j: %s", (predicate, text, isBlurred) => {
  const facts = [{ subject: "Orla", predicate, object: "Ann Marsh" }];
  expect(blursPredicate({ facts, sentences: [{ text, facts: [0] }] })).toBe(isBlurred);
});

test("a long text is learnt in windows, each of which names its subject", () => {
  const columns = Array.from({ length: 12 }, (_, n) => factOf(["Orla Sofa", `size ${"abcdefghijkl"[n]}`, `${n + 20}`]));
  const openings = ["The Orla Sofa is", "It is", "The sofa is", "Its sizes are"];
  const sentences = openings.map((opening, n) => ({ text: `${opening} so.`, facts: [3 * n, 3 * n + 1, 3 * n + 2] }));
  const random = new Random("seed");
  const windows = Array.from({ length: 40 }, () => windowOf({ facts: columns, sentences }, random));
  expect(Math.max(...windows.map((window) => window.facts.length))).toBe(6);
  expect(new Set(windows.map((window) => window.sentences[0].text))).toEqual(
    new Set(["The Orla Sofa is so.", "The Orla Sofa's sizes are so."]),
  );
});

test("a seed gives the same examples, of every kind, in letters that the model can write", () => {
  const examples = take("one");
  expect(take("one")).toEqual(examples);
  expect(take("two")).not.toEqual(examples);
  expect(new Set(examples.map(({ kind }) => kind))).toEqual(new Set(["bdmg", "direct", "relation"]));
  expect(examples.filter(({ target }) => /[ë<µ]/.test(target))).toEqual([]);
});

test.each([
  ["sentences", ["direct", "relation"]],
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
