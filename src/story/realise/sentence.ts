import { GraphtellError } from "../../core/errors.js";
import type { Random } from "../../core/random.js";
import { type Word, wordsOf } from "../concepts/words.js";
import { targetOf } from "../reason/planner.js";
import type { Wishes } from "../reason/wishes.js";
import type { SoFar } from "../so-far.js";
import { type Fault, faultOf, FAULTS } from "./faults.js";
import type { Cue } from "./prompts.js";
import type { Realiser } from "./realiser.js";

/** A target that the realiser passes over twice does not fit, so only a concept to include gets every round. */
const ROUNDS = { target: 2, most: 5 };
/** Each round is this much warmer than the last. */
const WARMER = 0.2;

interface Writing {
  soFar: SoFar;
  realiser: Realiser;
  wishes: Wishes;
  temperature: number;
  random: Random;
}

interface Draft {
  text: string;
  words: Word[];
  fault: Fault | undefined;
  /** The targets that it lacks. */
  missed: string[];
  logProbability: number;
}

/** The likeliest candidate of those that have no fault and hold the cue's targets, or else the nearest to that. */
export async function writeSentence(
  cue: Cue,
  { soFar, realiser, wishes, temperature, random }: Writing,
): Promise<Draft> {
  const drafts: Draft[] = [];
  for (let round = 1; round <= ROUNDS.most; round++) {
    const sampling = { temperature: temperature + (round - 1) * WARMER, seed: random.between(0, 2 ** 31) };
    for (const candidate of await realiser.candidates(cue, sampling)) {
      const { text, logProbability = 0 } = candidate;
      const words = wordsOf(text);
      const fault = faultOf(candidate, words, soFar, wishes);
      const missed = cue.paths.map(targetOf).filter((concept) => !wishes.isHeld(concept, words));
      if (text !== "" && fault !== "obscene") drafts.push({ text, words, fault, missed, logProbability });
    }
    const [first] = drafts.sort(byMerit);
    const isWorthRetrying = (concept: string) =>
      round < ROUNDS.target || realiser.missesOnlyWishes || wishes.includes(concept);
    if (first && !first.fault && !first.missed.some(isWorthRetrying)) break;
  }
  if (drafts[0]) return drafts[0];
  const message = "Every sentence written for this topic was empty or held a filtered word. Reword the topic.";
  throw new GraphtellError("invalid_request", message);
}

const gravityOf = ({ fault }: Draft): number => (fault ? Object.keys(FAULTS).reverse().indexOf(fault) : -1);

const byMerit = (a: Draft, b: Draft): number =>
  gravityOf(a) - gravityOf(b) || a.missed.length - b.missed.length || b.logProbability - a.logProbability;
