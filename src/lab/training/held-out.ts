import type { Engine } from "../../core/engine.js";
import type { Fact } from "../../facts/fact.js";
import { Random } from "../../core/random.js";
import { spread } from "../corpora/spread.js";
import { score } from "../scoring/index.js";
import type { BuildOptions } from "./example-files.js";
import { falsified } from "./false-facts.js";
import type { Pair } from "./negatives.js";
import type { Usable } from "./own-pairs.js";
import { passageOf, type Sample } from "./samples.js";

/** On a 0-100 scale. */
export interface Measures {
  sacrebleu: number;
  chrfpp: number;
  /** Of the texts written, with checks on. */
  verified: number;
  /** Of their sentences. */
  templates: number;
  /** Of the facts that the user's own texts state. */
  trueAccepted: number;
  /** Of those facts, once falsified. Null if none could be. */
  falseRejected: number | null;
}

export interface HeldOutScores {
  graphs: number;
  /** Of the data file. */
  lines: number[];
  before: Measures;
  after: Measures;
}

const NAMES: Record<keyof Measures, string> = {
  sacrebleu: "sacreBLEU",
  chrfpp: "chrF++",
  verified: "Texts verified, %",
  templates: "Template sentences, %",
  trueAccepted: "True facts accepted, %",
  falseRejected: "False facts rejected, %",
};
const MOST_FACTS = 100;

/** A table's cells, the heading first. */
export const scoreRows = ({ graphs, before, after }: HeldOutScores): string[][] => [
  [`${graphs} held-out ${graphs === 1 ? "graph" : "graphs"}`, "Before", "After"],
  ...(Object.keys(NAMES) as (keyof Measures)[]).map((key) => [
    NAMES[key],
    ...[before, after].map((measures) => measures[key]?.toFixed(1) ?? "-"),
  ]),
];

const rounded = (value: number): number => Number(value.toFixed(1));
const percent = (results: readonly boolean[]): number =>
  rounded((100 * results.filter(Boolean).length) / results.length);

/** How well an engine writes the graphs, and how well it tells their texts' facts from false ones. */
export async function measureHeldOut(
  engine: Pick<Engine, "kgToText" | "verify">,
  graphs: readonly Usable[][],
  label: string,
  { signal, startProgress }: BuildOptions,
): Promise<Measures> {
  const firsts = graphs.map(([first]) => first as Usable);
  const { truths, falsehoods } = questionsOn(firsts.map(({ sample }) => sample));
  const progress = startProgress(label, firsts.length + truths.length + falsehoods.length);
  let done = 0;
  async function each<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>) {
    const results: Result[] = [];
    for (const item of items) {
      results.push(await work(item));
      progress.update(++done);
    }
    return results;
  }
  const isStated = async ({ text, fact: { subject, predicate, object, qualifiers, wording, wiki } }: Pair) => {
    const triples = [{ subject, predicate, object, qualifiers: qualifiers && [...qualifiers] }];
    const glossary = wording ? { [predicate]: wording } : {};
    const verdict = await engine.verify({ triples, text, glossary, names: wiki ? "wiki" : "verbatim" }, { signal });
    return verdict.triples[0]?.stated === true;
  };
  try {
    const written = await each(firsts, ({ request }) => engine.kgToText(request, { signal }));
    const [accepted, fooled] = [await each(truths, isStated), await each(falsehoods, isStated)];
    const { sacrebleu, chrfpp } = await score({
      hypotheses: written.map(({ text }) => text),
      references: graphs.map((pairs) => pairs.map(({ text }) => text)),
    });
    return {
      sacrebleu: rounded(sacrebleu.score),
      chrfpp: rounded(chrfpp.score),
      verified: percent(written.map(({ verified }) => verified === true)),
      templates: percent(written.flatMap(({ sentences }) => sentences.map(({ writer }) => writer === "template"))),
      trueAccepted: percent(accepted),
      falseRejected: fooled.length > 0 ? percent(fooled.map((stated) => !stated)) : null,
    };
  } finally {
    progress.stop();
  }
}

/** The same for every engine. */
function questionsOn(samples: readonly Sample[]): { truths: Pair[]; falsehoods: Pair[] } {
  const random = new Random("questions");
  const predicates = [...new Set(samples.flatMap(({ facts }) => facts.map(({ predicate }) => predicate)))];
  const questions = samples.flatMap((sample) => {
    const passage = passageOf(sample);
    return sample.sentences.flatMap((cited, sentence) =>
      cited.facts.map((index) => {
        const fact = sample.facts[index] as Fact;
        const truth = { fact, text: passage.premise(fact, sentence) };
        return { truth, falsehood: falsified(truth, { facts: sample.facts, peersOf: () => predicates, random }) };
      }),
    );
  });
  const asked = spread(questions, MOST_FACTS);
  return { truths: asked.map(({ truth }) => truth), falsehoods: asked.flatMap(({ falsehood }) => falsehood ?? []) };
}
