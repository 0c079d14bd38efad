// Which of a subject's clauses share a sentence.
import { crc32 } from "node:zlib";
import { groupBy } from "../../core/group-by.js";
import type { Topic } from "../phrases/book.js";
import { unitIn } from "../phrases/forms.js";
import type { Clause } from "./clause.js";
import { isDenial } from "./merge.js";
import { sharedVerb } from "./predicates.js";
import { type Draft, draftsOf, nounOf, type Setting } from "./sentence.js";

export type Grouped = Draft & { clauses: Clause[] };

const MOST_CLAUSES = 5;
const EASY_WORDS = 20;
const COST = {
  ...{ sentence: 1, unnamed: 0.3, lone: 0.6, word: 0.07, formAgain: 0.5, luck: 0.2 },
  ...{ joiningTopics: 0.15, mixedList: 0.8, partingTopic: 0.25, partingVerb: 0.25, partingMeasures: 0.6 },
};

/** Other topics come in the order of their first facts. */
const PLACES: Partial<Record<Topic, number>> = { kind: -2, origin: -1, sale: 1, identifier: 2 };

const OF_THE_THING: Topic[] = ["description", "measure", "feature"];

/** By topic. Within one, clauses that share a verb stand together, and denials and "its …" come last. */
export function ordered(clauses: readonly Clause[]): Clause[] {
  const topics = [...groupBy(clauses, ({ topic }) => topic)].sort(([a], [b]) => (PLACES[a] ?? 0) - (PLACES[b] ?? 0));
  const lateness = (clause: Clause): number =>
    clause.standsAlone
      ? 3
      : clause.shape === "owned"
        ? 2
        : isDenial(clause.words) && !sharedVerb(clause)
          ? 1
          : nounOf(clause)
            ? -1
            : 0;
  const all = topics.flatMap(([, own]) =>
    [...groupBy(own, (clause) => sharedVerb(clause) ?? clause).values()]
      .flat()
      .sort((a, b) => lateness(a) - lateness(b)),
  );
  // A text opens best with a verb.
  const opening = all.find((clause) => lateness(clause) <= 0 && clause.topic !== "identifier");
  return opening && lateness(all[0] as Clause) > 0 ? [opening, ...all.filter((clause) => clause !== opening)] : all;
}

const unitOf = ({ values }: Clause): string => unitIn(Object.values(values)[0] ?? "");
const lengthOf = ({ words, values }: Clause): number =>
  [words, ...Object.values(values)].join(" ").split(" ").length - Object.keys(values).length;

/** "has a mesh upper, 286 reviews and the code K4" lists things that do not belong together. */
function mixedListsIn(run: readonly Clause[]): number {
  const had = run.filter((clause) => sharedVerb(clause) === "has");
  return Math.max(0, new Set(had.map(({ topic }) => (OF_THE_THING.includes(topic) ? "" : topic))).size - 1);
}

function costOfParting(before: Clause | undefined, after: Clause): number {
  if (before?.topic !== after.topic) return 0;
  const isOneVerb = sharedVerb(after) !== undefined && sharedVerb(before) === sharedVerb(after);
  const isOneMeasure = after.topic === "measure" && unitOf(after) !== "" && unitOf(before) === unitOf(after);
  return COST.partingTopic + (isOneVerb ? COST.partingVerb : 0) + (isOneMeasure ? COST.partingMeasures : 0);
}

/** The clauses as the sentences that cost least, in the same order. `lot` tips the choice between those that cost alike. */
export function grouped(
  clauses: readonly Clause[],
  { who, closing }: Omit<Setting, "isFirst">,
  lot: number,
): Grouped[] {
  const lengths = clauses.map(lengthOf);
  const best: { cost: number; told: Grouped[] }[] = [{ cost: 0, told: [] }];
  for (let end = 1; end <= clauses.length; end++) {
    let choice = { cost: Infinity, told: [] as Grouped[] };
    for (let from = end - 1; from >= Math.max(0, end - MOST_CLAUSES); from--) {
      const [run, earlier] = [clauses.slice(from, end), best[from] as (typeof best)[number]];
      const length = lengths.slice(from, end).reduce((sum, each) => sum + each);
      const base =
        earlier.cost +
        COST.sentence +
        (who.pronouns ? 0 : COST.unnamed) +
        (run.length === 1 && !run[0]?.isCompound && run[0]?.facts.length === 1 ? COST.lone : 0) +
        COST.word * Math.max(0, length - EASY_WORDS) +
        COST.joiningTopics * (new Set(run.map(({ topic }) => topic)).size - 1) ** 2 +
        COST.mixedList * mixedListsIn(run) +
        costOfParting(clauses[from - 1], run[0] as Clause);
      for (const draft of base < choice.cost + 0.2 ? draftsOf(run, { who, closing, isFirst: from === 0 }) : []) {
        const isAgain = draft.form !== "plain" && earlier.told.some(({ form }) => form === draft.form);
        const luck = lot === 0 ? 0 : (crc32(`${from} ${end} ${draft.form}`, lot) % 100) / 100;
        const cost = base + draft.cost + (isAgain ? COST.formAgain : 0) + COST.luck * luck;
        if (cost < choice.cost) choice = { cost, told: [...earlier.told, { ...draft, clauses: run }] };
      }
    }
    best.push(choice);
  }
  return best.at(-1)?.told ?? [];
}
