import { citingAmong, type Fact } from "../fact.js";
import type { Description } from "../repair.js";
import { isProse } from "../text/prose.js";
import { tokenise } from "../text/tokens.js";
import { evenly, LARGEST_PART } from "./parts.js";

type Describe = (facts: readonly Fact[]) => Promise<Description>;

/**
 * Tells more facts of one predicate than a part can hold. Three are written and checked, and the rest join their list.
 * Where the model makes no plain list of the three, the facts are told a few at a time.
 */
export async function describeList(facts: readonly Fact[], describe: Describe): Promise<Description> {
  const list = await asOneList(facts, describe);
  if (list) return list;
  const runs = evenly([...facts.keys()], LARGEST_PART);
  const told = await Promise.all(runs.map((run) => describe(run.map((index) => facts[index] as Fact))));
  return {
    sentences: told.flatMap(({ sentences }, run) => citingAmong(runs[run] ?? [], sentences)),
    confidence: told[0]?.confidence && told.flatMap(({ confidence = [] }) => confidence),
  };
}

async function asOneList(facts: readonly Fact[], describe: Describe): Promise<Description | undefined> {
  const [first, second, last] = [facts[0], facts[1], facts.at(-1)] as [Fact, Fact, Fact];
  const [fixed, listed] =
    first.subject === last.subject ? (["subject", "object"] as const) : (["object", "subject"] as const);
  const isItem = (fact: Fact): boolean =>
    fact[fixed] === first[fixed] &&
    fact.frame === first.frame &&
    !fact.qualifiers?.length &&
    !/, /.test(fact[listed]) &&
    !isProse(fact[listed]);
  if (!facts.every(isItem)) return undefined;

  const { sentences, confidence } = await describe([first, second, last]);
  const [sentence, ...others] = sentences;
  const [head, tail] = [`${first[listed]}, ${second[listed]}`, ` and ${last[listed]}`];
  const [before, after, ...more] =
    sentence?.text.replace(`${head},${tail}`, () => head + tail).split(head + tail) ?? [];
  const counts = tokenise(`${before} ${after}`.replaceAll(first[fixed], "")).some(({ kind }) => kind === "number");
  if (!sentence || after === undefined || others.length + more.length > 0 || counts) return undefined;
  const items = facts.slice(0, -1).map((fact) => fact[listed]);
  return {
    sentences: [{ ...sentence, text: `${before}${items.join(", ")}${tail}${after}`, facts: [...facts.keys()] }],
    confidence: confidence && facts.map(() => Math.min(...confidence)),
  };
}
