import type { Labeller } from "../core/labeller.js";
import type { Random } from "../core/random.js";
import type { Warning } from "../core/schemas.js";
import type { ConceptPath, StoryAblation, StorySentence } from "../core/story.js";
import type { ConceptGraph } from "./concepts/concept-graph.js";
import { type Word, wordsOf } from "./concepts/words.js";
import { choose, type Draft, holdsTarget } from "./realise/choose.js";
import { faultOf, FAULTS } from "./realise/faults.js";
import { startsOf } from "./reason/frontier.js";
import type { Realiser } from "./realise/realiser.js";
import { drawTargets, favour, randomLabeller, reason } from "./reason/index.js";
import { SoFar } from "./so-far.js";
import type { Wishes } from "./reason/wishes.js";

/** Each further round draws other targets, and is this much warmer. */
const ROUNDS = 5;
const WARMER = 0.25;

const NO_KNOWN_CONCEPT: Warning = {
  code: "no_known_concept",
  message:
    "No word of the topic is in the concept graph, so no path starts from it. Add a common word, in the domain's language.",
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

/** MRG: for each sentence, reason from the text so far to a few targets, and realise a sentence from their paths. */
export async function* tell(telling: Telling): AsyncGenerator<Pick<StorySentence, "text" | "paths">, Warning[]> {
  const { topic, sentences, wishes, graph, realiser } = telling;
  const soFar = new SoFar(topic);
  const isKnown = startsOf(graph, soFar.concepts()).length > 0;
  const walks = isKnown || wishes.hasGoals;
  const warnings = isKnown ? [] : [NO_KNOWN_CONCEPT];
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
  const reached = goals.length > 0 ? [] : await reason({ graph, labeller, starts, context, isBarred, signal });
  const sketches = reached.length > 0 && without !== "labels" ? await soundSketches(telling, soFar, left) : [];
  const targets = favour(reached, sketches);

  const drafts: Draft[] = [];
  const isGood = ({ fault, words }: Draft) => !fault && goals.every((goal) => holdsTarget(words, goal));
  // A lone survivor is often poor, so it gets one round of rivals. At temperature 0 there is only ever one.
  const hasEnough = (round: number) =>
    new Set(drafts.filter(isGood).map(({ text }) => text)).size >= (round === 1 && telling.temperature > 0 ? 2 : 1);
  for (let round = 0; round < ROUNDS && !hasEnough(round); round++) {
    const temperature = telling.temperature + round * WARMER;
    const paths = goals.length > 0 ? goals : drawTargets(targets, temperature / 2, random).map(({ path }) => path);
    const cue = { left, paths: shown(paths, without) };
    for (const candidate of await realiser.candidates(cue, { temperature, seed: random.between(0, 2 ** 31) })) {
      const { text, logProbability = 0 } = candidate;
      const words = wordsOf(text);
      drafts.push({ text, logProbability, words, paths, cue, fault: faultOf(candidate, words, soFar, wishes) });
    }
  }
  return choose(drafts, { ...telling, soFar, context, hasGoal: goals.length > 0 });
}

/** Only their concepts are used. The sentence itself is always written afterwards, from its paths. */
async function soundSketches(
  { realiser, temperature, random, wishes }: Telling,
  soFar: SoFar,
  left: number,
): Promise<Word[][]> {
  const sketches = (await realiser.sketches?.(left, { temperature, seed: random.between(0, 2 ** 31) })) ?? [];
  return sketches.flatMap((sketch) => {
    const words = wordsOf(sketch.text);
    return faultOf(sketch, words, soFar, wishes) ? [] : [words];
  });
}

function shown(paths: ConceptPath[], without: StoryAblation | undefined): ConceptPath[] {
  if (without === "paths") return [];
  return without === "intermediates"
    ? paths.map(({ concepts }) => ({ concepts: concepts.slice(-1), relations: [] }))
    : paths;
}
