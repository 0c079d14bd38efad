import PQueue from "p-queue";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Fault, Unsupported, VerifyRequest } from "../../core/schemas.js";
import { objectsOf, relationWords, valuesOf, type Fact } from "../fact.js";
import { looksMarked, unmarked, type Unmarked } from "../text/markdown.js";
import { Mentions, type Range } from "../text/mentions.js";
import { Passage } from "../text/passage.js";
import { type Answer, BARS, Examination } from "./examination.js";
import { faultsOf } from "./faults.js";
import type { Judge } from "./judge.js";
import { missingValues } from "./values.js";

export interface ReviewOptions {
  coverage: NonNullable<VerifyRequest["coverage"]>;
  signal: AbortSignal;
  judge?: Judge;
  /** BDMG's backward question (§3.3): the relation that a text gives between a fact's ends. */
  relationIn?: (text: string, fact: Fact) => Promise<string | undefined>;
}

/** What was found of one fact. */
export interface Finding extends Answer {
  /** The sentences that state it, or else the one that comes nearest, if any has its values. */
  sentences: number[];
  /** Its values that the text lacks. */
  missing: string[];
  found?: string;
}

/** Places are in the text as it was given. */
export interface Review {
  facts: Finding[];
  sentences: (Range & { facts: number[]; supported: boolean })[];
  unsupported: Unsupported[];
  /** `triple` is an index into the facts. */
  faults: Fault[];
}

const SURELY_FOLLOWS = 0.8;
/** How many sentences are tried for each fact. */
const SENTENCES_TRIED = 3;
/** Enough to fill the model's batches, and few enough that other requests get their turn. */
const AT_ONCE = 16;
const BETWEEN_TURNS = 256;

export function readAloud(text: string, facts: readonly Fact[]): Unmarked {
  const marked = [...new Set(facts.flatMap(valuesOf))].filter(looksMarked);
  const mentions = marked.length > 0 ? new Mentions(text) : undefined;
  return unmarked(
    text,
    marked.flatMap((value) => mentions?.whole(value) ?? []),
  );
}

export async function review(facts: readonly Fact[], text: string, options: ReviewOptions): Promise<Review> {
  const layout = readAloud(text, facts);
  const passage = new Passage(layout, facts);
  const examination = new Examination(passage, options.judge, BARS[options.coverage]);
  const findings = await each(facts, options.signal, (fact) => find(examination, fact, options));

  const stating = passage.sentences.map((): number[] => []);
  findings.forEach(({ holds, sentences }, fact) => holds && sentences.forEach((at) => stating[at]?.push(fact)));
  const suspects = examination.backing.unsupported();
  const suspectsIn = passage.sentences.map((): Unsupported[] => []);
  for (const suspect of suspects) suspectsIn[passage.sentenceAt(suspect.start)]?.push(suspect);
  // Where a value must be told and is not, a name that no fact holds has more likely taken its place.
  const hasLost = options.coverage === "all" && findings.some(({ missing }) => missing.length > 0);
  const claims = await each(stating, options.signal, async (own, sentence) => {
    const here = suspectsIn[sentence] ?? [];
    if (
      here.length > 0 &&
      !(options.judge && !hasLost && here.every((suspect) => examination.backing.mayFollow(suspect)))
    )
      return undefined;
    const stated = own.map((fact) => facts[fact] as Fact);
    const claim = await examination.supports(sentence, stated);
    return here.length === 0 || (claim.holds && claim.confidence >= SURELY_FOLLOWS) ? claim : undefined;
  });
  const strays = suspects.filter(({ start }) => !claims[passage.sentenceAt(start)]);

  const faults = faultsOf(examination, { findings, strays, claims }, options.coverage);
  const faulty = new Set(faults.flatMap(({ start }) => (start === undefined ? [] : passage.sentenceAt(start))));
  const unbacked = passage.sentences.filter((_, sentence) => claims[sentence]?.holds === false);
  const unsupported = [...strays, ...unbacked.map((range) => ({ ...range, kind: "claim" as const }))]
    .map((span) => ({ kind: span.kind, ...layout.sourceOf(span) }))
    .map(({ kind, start, end }) => ({ kind, text: text.slice(start, end), start, end }));
  return {
    facts: findings,
    sentences: passage.sentences.map((range, sentence) => ({
      ...layout.sourceOf(range),
      facts: stating[sentence] ?? [],
      supported: !faulty.has(sentence) && claims[sentence]?.holds === true,
    })),
    unsupported: unsupported.sort((a, b) => a.start - b.start),
    faults: faults.map(({ start, end = 0, ...fault }) => ({
      ...fault,
      ...(start !== undefined && layout.sourceOf({ start, end })),
    })),
  };
}

async function find(examination: Examination, fact: Fact, options: ReviewOptions): Promise<Finding> {
  const { passage, questions } = examination;
  const core = options.judge !== undefined;
  const missing = missingValues(passage, fact, core);
  if (missing.length > 0) return { holds: false, confidence: 0, sentences: [], missing };

  // An answer states a few facts of many, so there a fact is looked for only where it has left a trace.
  const [object] = objectsOf(fact);
  const hasTrace = (sentence: number): boolean =>
    object === undefined
      ? passage.touches(relationWords(fact), sentence)
      : passage.naming(object).has(sentence) ||
        passage.touches(object, sentence) ||
        passage.touches(fact.predicate, sentence);
  const likely = passage
    .rank(fact)
    .filter((sentence) => (options.coverage === "all" && core) || hasTrace(sentence))
    .filter((sentence) => missingValues(passage, fact, core, sentence).length === 0)
    .slice(0, SENTENCES_TRIED);

  let best: Finding = { holds: false, confidence: 0, sentences: [], missing };
  for (const [rank, sentence] of likely.entries()) {
    const namesBoth = [fact.subject, object ?? ""].every((end) => passage.naming(end).has(sentence));
    if (best.holds && !namesBoth) continue;
    const answer = await examination.states(fact, sentence);
    // A sentence that has no word of the fact may only hint at it, as a bay does at a coast.
    if (answer.holds && answer.confidence < SURELY_FOLLOWS && !hasTrace(sentence)) continue;
    if (best.holds) best.sentences.push(...(answer.holds ? [sentence] : []));
    else if (answer.holds || rank === 0) best = { ...answer, sentences: [sentence], missing };
  }
  const [nearest] = best.sentences;
  const isNamed = nearest !== undefined && object !== undefined && passage.naming(object).has(nearest);
  if (best.holds || !isNamed || best.instead === "too long" || options.coverage === "any") return best;
  const found = await options.relationIn?.(questions.states(fact, nearest).premise, fact);
  return { ...best, ...(found && found !== fact.predicate && { found }) };
}

/** Most items may need no model, so other requests are given a turn now and then. */
async function each<Item, Result>(
  items: readonly Item[],
  signal: AbortSignal,
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let from = 0; from < items.length; from += BETWEEN_TURNS) {
    await nextTurn();
    signal.throwIfAborted();
    const tasks = items.slice(from, from + BETWEEN_TURNS).map((item, index) => () => work(item, from + index));
    results.push(...(await new PQueue({ concurrency: AT_ONCE }).addAll(tasks)));
  }
  return results;
}
