/**
 * Trains adapters/names, which tells a name's sort, its article and its number, on the names in datasets/phrases.tsv.
 * It first prints its accuracy on an eighth of them, held out. Usage: tsx bench/names.ts
 */
import { writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { groupBy } from "../src/core/group-by.js";
import { Random } from "../src/core/random.js";
import { remember } from "../src/core/remember.js";
import type { Fact } from "../src/facts/fact.js";
import { allExamples, allNames, type Named } from "../src/facts/phrases/book.js";
import { ALL_SORTS, chancesOf, guessAt, NAME_MODEL, type NameModel } from "../src/facts/phrases/name-model.js";
import { signsInFacts, signsInName, signsOfGrammar } from "../src/facts/phrases/name-signs.js";
import { wordsOf } from "../src/facts/wording/fact-of.js";
import { entryOf, readDrafts, readOwnCorpus } from "../src/lab/corpora/own-corpus.js";

const [PASSES, RATE, DROPOUT] = [8, 0.1, 0.3];
/** In hundredths. Smaller weights are not kept. */
const LEAST = 12;

const labels = new Map(allNames().map((each) => [each.name, each]));
const graphs: Fact[][] = [
  ...readOwnCorpus("corpus", "train").flatMap((row) => [entryOf(row)?.facts ?? []]),
  ...readDrafts("train").map(({ facts }) => facts),
  ...[...groupBy(allExamples(), ({ subject }) => subject).values()].map((examples) =>
    examples.map(({ subject, predicate, key, value }) => ({
      subject: subject.name,
      predicate: wordsOf({ predicate }),
      object: value,
      frame: key,
    })),
  ),
];
const sightings = new Map<string, { named: Named; facts: Fact[]; inName: string[]; inFacts: string[] }>();
const sight = (named: Named, facts: Fact[]): void => {
  const inFacts = signsInFacts(named.name, facts);
  remember(sightings, [named.name, ...inFacts].join(), () => ({
    named,
    facts,
    inName: signsInName(named.name),
    inFacts,
  }));
};
const seen = new Set<string>();
for (const facts of graphs)
  for (const name of new Set(facts.flatMap(({ subject, object }) => [subject, object]))) {
    const own = facts.filter(({ subject, object }) => subject === name || object === name);
    if (labels.has(name)) sight(labels.get(name) as Named, own);
    seen.add(name);
  }
for (const named of labels.values()) if (!seen.has(named.name)) sight(named, []);

type Sighting = NonNullable<ReturnType<typeof sightings.get>>;

function fit(cases: [signs: string[], label: number][], count: number): Map<string, number[]> {
  const [weights, random] = [new Map<string, number[]>(), new Random("names")];
  const zeros = (): number[] => Array.from({ length: 2 * count }, (_, at) => (at % 2 ? 0 : at / 2));
  for (let pass = 0; pass < PASSES; pass++)
    for (const [all, label] of random.shuffled(cases)) {
      const signs = all.filter(() => !random.chance(DROPOUT));
      const steps = chancesOf(weights, signs, count).map((chance, at) => 100 * RATE * (Number(at === label) - chance));
      for (const sign of signs) {
        const pairs = remember(weights, sign, zeros);
        steps.forEach((step, at) => (pairs[2 * at + 1]! += step));
      }
    }
  for (const [sign, pairs] of weights) {
    const kept = pairs.flatMap((weight, at) =>
      at % 2 && Math.abs(weight) >= LEAST ? [at >> 1, Math.round(weight)] : [],
    );
    if (kept.length > 0) weights.set(sign, kept);
    else weights.delete(sign);
  }
  return weights;
}

function train(cases: Sighting[]): NameModel {
  const fitGrammar = (label: "hasThe" | "isPlural") =>
    fit(
      cases.map(({ named, inName }) => [signsOfGrammar(named.name, inName, named.sort), Number(named[label])]),
      2,
    );
  const sort = fit(
    cases.map(({ named, inName, inFacts }) => [[...inName, ...inFacts], ALL_SORTS.indexOf(named.sort)]),
    ALL_SORTS.length,
  );
  return { sort, article: fitGrammar("hasThe"), number: fitGrammar("isPlural") };
}

const isHeldOut = ({ named }: Sighting): boolean => crc32(named.name) % 8 === 0;
const all = [...sightings.values()];
const trial = train(all.filter((each) => !isHeldOut(each)));
const marks = all
  .filter((each) => isHeldOut(each) && each.inFacts.length > 0)
  .map(({ named, facts }) => {
    const { sort, chanceOfThe } = guessAt(named.name, facts, trial);
    return [sort === named.sort, (sort === "person") === (named.sort === "person"), chanceOfThe > 0.5 === named.hasThe];
  });
["sort", "person or not", "article"].forEach((what, at) =>
  console.log(`${what}: ${marks.filter((mark) => mark[at]).length} of ${marks.length}`),
);

const parts = Object.entries(train(all)).map(([part, weights]) => [part, Object.fromEntries(weights)]);
writeFileSync(NAME_MODEL, `${JSON.stringify(Object.fromEntries(parts))}\n`);
