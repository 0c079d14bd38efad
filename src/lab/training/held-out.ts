import type { Engine } from "../../core/engine.js";
import { asTriple } from "../../core/triple-input.js";
import { spread } from "../corpora/spread.js";
import { score } from "../scoring/index.js";
import type { BuildOptions } from "./example-files.js";
import type { Usable } from "./own-pairs.js";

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
  /** Of those facts, once two have changed predicates. Null if none could. */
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
const MOST_VERIFIED = 25;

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
  const asked = spread(firsts, MOST_VERIFIED);
  const swaps = asked.flatMap((pair) => swapped(pair) ?? []);
  const progress = startProgress(label, firsts.length + asked.length + swaps.length);
  let done = 0;
  async function each<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>) {
    const results: Result[] = [];
    for (const item of items) {
      results.push(await work(item));
      progress.update(++done);
    }
    return results;
  }
  const statedIn = async ({ request, text }: Pick<Usable, "request" | "text">) =>
    (await engine.verify({ ...request, text }, { signal })).triples.map(({ stated }) => stated === true);
  try {
    const written = await each(firsts, ({ request }) => engine.kgToText(request, { signal }));
    const accepted = (await each(asked, statedIn)).flat();
    const fooled = (await each(swaps, statedIn)).flatMap((stated) => stated.slice(0, 2));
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

/** The pair with two triples that have each other's predicate, which come first. */
function swapped({ request, text }: Usable): Pick<Usable, "request" | "text"> | undefined {
  const triples = request.triples.map(asTriple);
  const first = triples.at(-1);
  const second = triples.findLast(
    ({ predicate, object }) => predicate !== first?.predicate && object !== first?.object,
  );
  if (!first || !second) return undefined;
  const rest = triples.filter((triple) => triple !== first && triple !== second);
  const changed = [
    { ...first, predicate: second.predicate },
    { ...second, predicate: first.predicate },
  ];
  return { request: { ...request, triples: [...changed, ...rest] }, text };
}
