import { GraphtellError } from "../core/errors.js";
import type { Labeller, StoryContext } from "../core/labeller.js";
import type { Random } from "../core/random.js";
import type { Warning } from "../core/schemas.js";
import type { ConceptPath, StoryAblation, StorySentence } from "../core/story.js";
import type { ConceptGraph } from "../graph/concept-graph.js";
import type { Cue } from "../templates/story.js";
import { holds, type Word, wordsOf } from "../text/concepts.js";
import { type Fault, faultOf, FAULTS } from "./faults.js";
import { best, startsOf } from "./frontier.js";
import type { Realiser } from "./realiser.js";
import { drawTargets, randomLabeller, reason } from "./reason.js";
import { SoFar } from "./so-far.js";
import type { Wishes } from "./wishes.js";

/** Each further round draws other targets, and is this much warmer. */
const ROUNDS = 5;
const WARMER = 0.25;
/** Added to the labeller's log-odds that a candidate follows. */
const BONUS = { logProbability: 4, target: 2, goal: 8, word: 0.1, newName: -1 };
/** More words than this earn nothing. */
const FULL_SENTENCE = 12;

const NO_KNOWN_CONCEPT: Warning = {
  code: "no_known_concept",
  message:
    "No word of the topic is in the concept graph, so the story follows no paths. Add a common word, in the domain's language.",
};

export interface Telling {
  topic: string;
  sentences: number;
  temperature: number;
  wishes: Wishes;
  graph: ConceptGraph;
  labeller: Labeller;
  realiser: Realiser;
  random: Random;
  without?: StoryAblation;
  signal: AbortSignal;
}

interface Draft {
  text: string;
  words: Word[];
  paths: ConceptPath[];
  cue: Cue;
  logProbability: number;
  fault: Fault | undefined;
}

/** MRG: for each sentence, reason from the text so far to a few targets, and realise a sentence from their paths. */
export async function* tell(telling: Telling): AsyncGenerator<Pick<StorySentence, "text" | "paths">, Warning[]> {
  const { topic, sentences, wishes, graph, realiser } = telling;
  const soFar = new SoFar(topic);
  const walks = wishes.hasGoals || startsOf(graph, soFar.concepts()).length > 0;
  const warnings = walks ? [] : [NO_KNOWN_CONCEPT];
  for (let number = 1; number <= sentences; number++) {
    const { text, words, paths, cue, fault } = await nextSentence(telling, soFar, sentences - number + 1, walks);
    if (fault) warnings.push({ code: fault, message: `Sentence ${number} ${FAULTS[fault]}. Try another seed.` });
    realiser.keep(cue, text);
    soFar.add(text, words);
    const walked = paths.filter(({ relations }) => relations.length > 0);
    yield { text, paths: walked.map((path) => ({ ...path, used: holdsTarget(words, path) })) };
  }
  return [...warnings, ...wishes.warnings(graph, soFar)];
}

async function nextSentence(telling: Telling, soFar: SoFar, left: number, walks: boolean): Promise<Draft> {
  const { wishes, graph, realiser, random, without, signal } = telling;
  const context = soFar.context(left === 1);
  const starts = walks ? startsOf(graph, soFar.concepts()) : [];
  const goals = wishes.goals(graph, new Set(starts.map(({ concept }) => concept)), soFar, left);
  const labeller = without === "labels" ? randomLabeller(random) : telling.labeller;
  const isBarred = (concept: string) => soFar.mentions(concept) || wishes.avoids(concept);
  const targets = goals.length > 0 ? [] : await reason({ graph, labeller, starts, context, isBarred, signal });

  const drafts: Draft[] = [];
  const isGood = ({ fault, words }: Draft) => !fault && goals.every((goal) => holdsTarget(words, goal));
  for (let round = 0; round < ROUNDS && !drafts.some(isGood); round++) {
    const temperature = telling.temperature + round * WARMER;
    const paths = goals.length > 0 ? goals : drawTargets(targets, temperature / 2, random).map(({ path }) => path);
    const cue = { left, paths: shown(paths, without) };
    for (const candidate of await realiser.candidates(cue, { temperature, seed: random.between(0, 2 ** 31) })) {
      const { text, logProbability = 0 } = candidate;
      const words = wordsOf(text);
      drafts.push({ text, logProbability, words, paths, cue, fault: faultOf(candidate, words, soFar, wishes) });
    }
  }
  return choose(drafts, soFar, context, goals.length > 0 ? BONUS.goal : BONUS.target, telling);
}

/** Among the drafts with the lightest fault, the one that best follows the story and uses a target. */
async function choose(
  drafts: readonly Draft[],
  soFar: SoFar,
  context: StoryContext,
  forTarget: number,
  { labeller, signal }: Telling,
): Promise<Draft> {
  const usable = drafts.filter(({ text, fault }) => text !== "" && fault !== "obscene");
  const lightness = ({ fault }: Draft) => (fault ? Object.keys(FAULTS).indexOf(fault) : Infinity);
  const lightest = usable.filter((draft) => usable.every((other) => lightness(other) <= lightness(draft)));
  if (lightest.length === 0) {
    const message = "Every sentence written for this topic was empty or held a filtered word. Reword the topic.";
    throw new GraphtellError("invalid_request", message);
  }
  const texts = lightest.map(({ text }) => text);
  const follows = await labeller.rank(context, texts, signal);
  const score = (draft: Draft) => {
    const { words, cue, logProbability } = draft;
    const newNames = words.filter(({ isName, lemma }) => isName && !soFar.mentions(lemma));
    return (
      follows[lightest.indexOf(draft)]! +
      BONUS.logProbability * logProbability +
      forTarget * Number(cue.paths.some((path) => holdsTarget(words, path))) +
      BONUS.word * Math.min(words.length, FULL_SENTENCE) +
      BONUS.newName * Math.min(newNames.length, 1)
    );
  };
  return best(lightest, 1, score)[0]!;
}

const holdsTarget = (words: readonly Word[], { concepts }: ConceptPath): boolean => holds(words, concepts.at(-1)!);

function shown(paths: ConceptPath[], without: StoryAblation | undefined): ConceptPath[] {
  if (without === "paths") return [];
  return without === "intermediates"
    ? paths.map(({ concepts }) => ({ concepts: concepts.slice(-1), relations: [] }))
    : paths;
}
