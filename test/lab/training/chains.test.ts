import { expect, test } from "vitest";
import { Random } from "../../../src/core/random.js";
import { Templates } from "../../../src/facts/bdmg/prompts.js";
import { readPrompts } from "../../../src/core/prompts.js";
import { wikiFact } from "../../../src/lab/corpora/wiki-fact.js";
import { GraphComposer } from "../../../src/lab/training/chains.js";
import { ExampleStream } from "../../../src/lab/training/examples.js";
import { sampleOf } from "../../../src/lab/training/samples.js";

const singles = [
  ["Ada Byron | birth place | Derby", "Ada Byron was born in Derby."],
  ["Tom Reed | occupation | baker", "Tom Reed works as a baker."],
  ["Ann Cole | employer | Acme", "Ann Cole gave her life to Acme."],
  ["Lima | population | 900", "The population of Lima is 900."],
  ["Bern | elevation | 540", "Bern lies at an elevation of 540."],
  ["Orla Tower | architect | Zoe Marsh", "The Orla Tower was designed by Zoe Marsh."],
  ["Mead | located on | Venus", "Mead is a crater located on Venus."],
  ["Nimbus | colour | grey", "Nimbus is grey."],
].map(([triple, text]) => ({ facts: [wikiFact(triple.split(" | "))], references: [text] }));
const composer = new GraphComposer(singles.map(({ facts, references }) => sampleOf(facts, references[0])));
const random = new Random("seed");
const samples = Array.from({ length: 300 }, () => composer.compose(random) ?? []).flat();
const texts = samples.map(({ sentences }) => sentences.map(({ text }) => text).join(" ")).join("\n");

test("single facts become stars and chains, with pronouns and relative clauses", () => {
  expect(texts).toMatch(/Ada Byron was born in Derby and works as a baker\./);
  expect(texts).toMatch(/born in Derby, whose population is 900\./);
  expect(texts).toMatch(/The Orla Tower .*designed by Zoe Marsh, who (works|was born)/);
  expect(texts).toMatch(/Bern lies at an elevation of 540\. Its population is 900\./);
});

test("a person is never an it, and a clause with a pronoun of its own stays with its subject", () => {
  expect(texts).not.toMatch(/(It|which) (works|was born)/);
  expect(texts).not.toMatch(/her life/);
});

test("a clause that says what kind of thing its subject is is not said of another", () => {
  expect(texts).not.toMatch(/crater/);
});

test("each fact is cited once, by a sentence that holds its object", () => {
  for (const { facts, sentences } of samples) {
    expect(sentences.flatMap((sentence) => sentence.facts).sort()).toEqual([...facts.keys()]);
    for (const sentence of sentences)
      for (const index of sentence.facts) expect(sentence.text).toContain(facts[index].object);
  }
});

test("single facts alone give examples of every kind, some of several facts", () => {
  const examples = new ExampleStream({ graphs: [], singles }, new Templates(readPrompts("bdmg")), [], "seed").take(300);
  expect(new Set(examples.map(({ kind }) => kind))).toEqual(new Set(["bdmg", "direct", "stated", "relation", "added"]));
  expect(examples.some(({ source }) => source.includes("[ 3]") && source.includes("Zoe Marsh"))).toBe(true);
});
