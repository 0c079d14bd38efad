import { basename } from "node:path";
import { digestOf } from "../../core/digest.js";
import { GraphtellError } from "../../core/errors.js";
import { groupBy } from "../../core/group-by.js";
import { type Fact, type HouseStyle, valuesOf } from "../../facts/fact.js";
import type { LanguageModel } from "../../core/model.js";
import { Random } from "../../core/random.js";
import type { Facts, Skipped } from "../../core/schemas.js";
import { spelt } from "../../core/spelling.js";
import { requestGraphKey } from "../corpora/graph-key.js";
import { type LineNote, readPairs } from "../corpora/pairs.js";
import type { Templates } from "../../facts/bdmg/prompts.js";
import { withStyle } from "../../facts/verify/style.js";
import { asWritten, faultsOf, linked, misfitsOf } from "./check-pair.js";
import { learnStyle } from "./house-style.js";
import type { Sample } from "./samples.js";
import type { TrainingData } from "./training-data.js";

/** Puts a request's triples into words, as the engine does. */
export type Prepare = (request: Facts) => { facts: Fact[]; skipped: Skipped[] };

export interface OwnPair {
  line: number;
  request: Facts;
  text: string;
  facts: Fact[];
}

export interface PairsRead {
  file: string;
  pairs: OwnPair[];
  /** Parts of a line that are not read. The rest of it is. */
  ignored: LineNote[];
}

export type Usable = OwnPair & { sample: Sample };

export interface PairsChecked {
  file: string;
  usable: Usable[];
  skipped: LineNote[];
  style: HouseStyle;
}

const HELD_OUT = { share: 1 / 8, most: 100 };

/** What the model is not shown as it was written. */
const RESPELT = [
  [/[[\]|]/, "The prompts keep [ ] and | for themselves, so these are learnt as ( ) and /"],
  [/\n/, "A line break is learnt as a space"],
] as const;

export const linesOf = (notes: readonly LineNote[]): string[] =>
  notes.toSorted((a, b) => a.line - b.line).map(({ line, why }) => `Line ${line}: ${why}`);

/** Refuses a file with malformed lines, naming them all. `defaults` yield to a line's own. */
export async function readOwnPairs(
  file: string,
  defaults: Omit<Facts, "triples">,
  prepare: Prepare,
): Promise<PairsRead> {
  const { pairs: rows, malformed, ignored } = await readPairs(file);
  const told = new Set<RegExp>();
  const pairs = rows.flatMap(({ line, request: { triples, text, names = defaults.names, glossary } }): OwnPair[] => {
    const request = { triples, names, glossary: { ...defaults.glossary, ...glossary } };
    try {
      const { facts, skipped } = prepare(request);
      ignored.push(...skipped.map(({ what, why }) => ({ line, why: `${what}. ${why}` })));
      const own = facts.flatMap(valuesOf).reduce((rest, value) => rest.replaceAll(value, ""), text.trim());
      for (const [pattern, why] of RESPELT.filter(([pattern]) => pattern.test(own) && !told.has(pattern))) {
        told.add(pattern);
        ignored.push({ line, why: `${why}, here and in any later line.` });
      }
      return [{ line, request, text: asWritten(text), facts }];
    } catch (error) {
      if (!(error instanceof GraphtellError)) throw error;
      malformed.push({ line, why: error.message });
      return [];
    }
  });
  if (malformed.length === 0) return { file, pairs, ignored };
  // So that one round of corrections is enough.
  const { skipped } = screenPairs({ file, pairs, ignored });
  throw refusal(`${file} has lines that are not pairs. Correct these, then run again.`, [...malformed, ...skipped]);
}

const refusal = (message: string, lines: LineNote[]): GraphtellError =>
  new GraphtellError("invalid_file", [message, ...linesOf(lines)].join("\n"), { details: { lines } });

/** Learns the house style, and sets aside the pairs that fail the plain checks even so. */
export function screenPairs({ file, pairs }: PairsRead, inherited?: HouseStyle): PairsChecked {
  // Copies of one graph would pass its missing facts off as style.
  const style = { ...inherited, ...learnStyle([...byGraph(pairs).values()].map(([first]) => first as OwnPair)) };
  const checked: PairsChecked = { file, usable: [], skipped: [], style };
  for (const pair of pairs) {
    const sample = linked(withStyle(pair.facts, style), pair.text);
    sort(checked, { ...pair, sample }, faultsOf(sample));
  }
  return checked;
}

/** Also sets aside what the model cannot write, and refuses a file of which too little is left. */
export async function fitPairs(
  screened: PairsChecked,
  templates: Templates,
  model: LanguageModel,
): Promise<PairsChecked> {
  const checked: PairsChecked = { ...screened, usable: [], skipped: [...screened.skipped] };
  for (const pair of screened.usable) sort(checked, pair, await misfitsOf(pair.sample, templates, model));
  const { file, usable, skipped } = checked;
  skipped.sort((a, b) => a.line - b.line);
  if (skipped.length > usable.length)
    throw refusal(`Most of ${file} cannot be learnt from. Correct or remove these lines, then run again.`, skipped);
  if (byGraph(usable).size < 2)
    throw refusal(`${file} needs two different graphs at least, since one is held out. Give about fifty.`, skipped);
  return checked;
}

function sort({ usable, skipped }: PairsChecked, pair: Usable, faults: readonly string[]): void {
  if (faults.length === 0) usable.push(pair);
  else skipped.push({ line: pair.line, why: faults.join(" ") });
}

/** Finer than by a graph's key, which has no signs and no qualifiers. */
const byGraph = <Pair extends OwnPair>(pairs: readonly Pair[]): Map<string, Pair[]> =>
  groupBy(pairs, ({ facts }) => JSON.stringify(facts.map((fact) => JSON.stringify(fact)).sort()));

/** Some graphs, each with all its texts. A predicate's last graph is held out only if no other can be. */
export function holdOut(pairs: readonly Usable[], wanted?: number): Usable[][] {
  const graphs = new Random("held out").shuffled([...byGraph(pairs).values()]);
  const count = wanted ?? Math.min(Math.ceil(graphs.length * HELD_OUT.share), HELD_OUT.most);
  if (count >= graphs.length) {
    const message = `${spelt("heldOut")} is ${count}, and there are only ${graphs.length} usable graphs. Give a smaller number.`;
    throw new GraphtellError("invalid_request", message);
  }
  const predicatesOf = ([pair]: Usable[]): string[] => [...new Set(pair?.facts.map(({ predicate }) => predicate))];
  const left = new Map<string, number>();
  const tally = (graph: Usable[], by: number): void =>
    predicatesOf(graph).forEach((predicate) => left.set(predicate, (left.get(predicate) ?? 0) + by));
  for (const graph of graphs) tally(graph, 1);
  const held = new Set<Usable[]>();
  for (const graph of graphs) {
    if (held.size === count || predicatesOf(graph).some((predicate) => left.get(predicate) === 1)) continue;
    held.add(graph);
    tally(graph, -1);
  }
  return [...held, ...graphs.filter((graph) => !held.has(graph))].slice(0, count);
}

/** The corpora with the pairs among them. The pairs bring no licence, and the dev loss is theirs. */
export function withPairs(data: TrainingData, { file, usable }: PairsChecked, heldOut: Usable[][]): TrainingData {
  const dev = heldOut.flat();
  const train = usable.filter((pair) => !dev.includes(pair));
  const samplesOf = (pairs: Usable[]): Sample[] => pairs.map(({ sample }) => sample);
  return {
    names: [`${train.length.toLocaleString("en")} pairs from ${basename(file)}`, ...data.names],
    license: data.license,
    graphKeys: [...data.graphKeys, ...train.map(({ request }) => requestGraphKey(request))],
    train: { ...data.train, pairs: samplesOf(train) },
    dev: { own: [], graphs: [], singles: [], pairs: samplesOf(dev) },
    hashes: { ...data.hashes, data: digestOf(usable.map(({ request, text }) => [request, text])) },
  };
}
