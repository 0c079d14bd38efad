import { GraphtellError } from "../../core/errors.js";
import type { Labeller, StoryContext } from "../../core/labeller.js";
import type { ConceptPath } from "../../core/story.js";
import type { Cue } from "./prompts.js";
import { holds, type Word } from "../concepts/words.js";
import { type Fault, FAULTS, overlapWith } from "./faults.js";
import { best } from "../reason/frontier.js";
import type { SoFar } from "../so-far.js";

/** Set on dev candidates. The labeller knows endings and wrong names, but otherwise errs towards echoes, so it counts for little. */
const WEIGHT = {
  logProbability: 4,
  follows: 0.25,
  ends: 0.75,
  target: 0.5,
  goal: 8,
  word: 0.1,
  newName: -0.5,
  overlap: -3,
  saidTwice: -2,
  sameStart: -1.5,
};
/** More words than this earn nothing. */
const FULL_SENTENCE = 12;

export interface Draft {
  text: string;
  words: Word[];
  paths: ConceptPath[];
  cue: Cue;
  logProbability: number;
  fault: Fault | undefined;
}

interface Choice {
  soFar: SoFar;
  context: StoryContext;
  /** Whether the paths lead to a concept that the user asked for. */
  hasGoal: boolean;
  labeller: Labeller;
  signal: AbortSignal;
}

export const holdsTarget = (words: readonly Word[], { concepts }: ConceptPath): boolean =>
  holds(words, concepts.at(-1)!);

/** Among the drafts with the lightest fault, the one that best follows the story and uses a target. */
export async function choose(drafts: readonly Draft[], choice: Choice): Promise<Draft> {
  const usable = drafts.filter(({ text, fault }) => text !== "" && fault !== "obscene");
  const lightness = ({ fault }: Draft) => (fault ? Object.keys(FAULTS).indexOf(fault) : Infinity);
  const lightest = usable.filter((draft) => usable.every((other) => lightness(other) <= lightness(draft)));
  if (lightest.length === 0) {
    const message = "Every sentence written for this topic was empty or held a filtered word. Reword the topic.";
    throw new GraphtellError("invalid_request", message);
  }
  const texts = [...new Set(lightest.map(({ text }) => text))];
  const follows = await choice.labeller.rank(choice.context, texts, choice.signal);
  return best(lightest, 1, (draft) => score(draft, follows[texts.indexOf(draft.text)]!, choice))[0]!;
}

function score({ words, cue, logProbability }: Draft, follows: number, { soFar, context, hasGoal }: Choice): number {
  const held = cue.paths.filter((path) => holdsTarget(words, path)).length;
  const stems = words.filter((word) => word.isConcept).map((word) => word.stem);
  return (
    WEIGHT.logProbability * logProbability +
    (context.ending ? WEIGHT.ends : WEIGHT.follows) * follows +
    (hasGoal ? WEIGHT.goal * held : WEIGHT.target * Math.min(held, 1)) +
    WEIGHT.word * Math.min(words.length, FULL_SENTENCE) +
    WEIGHT.newName * Number(words.some(({ isName, lemma }) => isName && !soFar.mentions(lemma))) +
    WEIGHT.overlap * overlapWith(soFar, words) +
    WEIGHT.saidTwice * Number(new Set(stems).size < stems.length) +
    WEIGHT.sameStart * Number(startOf(words) === startOf(soFar.words.at(-1) ?? []))
  );
}

const startOf = ([first, second]: readonly Word[]): string => `${first?.text} ${second?.text}`;
