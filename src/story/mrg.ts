import type { Candidate } from "../core/model.js";
import { Random } from "../core/random.js";
import type { Warning } from "../core/schemas.js";
import type { ConceptPath, StorySentence } from "../core/story.js";
import { type ConceptGraph, pathTo } from "./concepts/concept-graph.js";
import { wordsOf } from "./concepts/words.js";
import { paragraphsOf } from "./paragraphs.js";
import { faultOf, FAULTS } from "./realise/faults.js";
import type { Realiser } from "./realise/realiser.js";
import { writeSentence } from "./realise/sentence.js";
import { MAX_HOPS, startsOf } from "./reason/frontier.js";
import { pathOfNoHops, type Planner, targetOf, USUAL_REACH } from "./reason/planner.js";
import type { Walker } from "./reason/walk.js";
import type { Wishes } from "./reason/wishes.js";
import { SoFar } from "./so-far.js";

const NO_KNOWN_CONCEPT: Warning = {
  code: "no_known_concept",
  message:
    "No word of the topic is in the concept graph, so no path starts from it. Add a common word, in the domain's language.",
};

export interface Telling extends Walker {
  topic: string;
  sentences: number;
  temperature: number;
  seed: number;
  wishes: Wishes;
  planner: Planner;
  realiser: Realiser;
}

export interface Told extends Pick<StorySentence, "text" | "paths"> {
  /** Its step of the plan. */
  concepts: string[];
  opensParagraph: boolean;
}

/**
 * MRG: reason along paths to targets, and realise a sentence from each. The paper reasons one sentence at a time. We
 * plan a paragraph before writing it, so that it has somewhere to go, unless the realiser's reach is shorter.
 */
export async function* tell(telling: Telling): AsyncGenerator<Told, Warning[]> {
  const { sentences, temperature, seed, wishes, graph, planner, realiser } = telling;
  const weigh = realiser.weigh?.bind(realiser);
  let soFar = SoFar.of(telling.topic);
  const warnings = startsOf(graph, soFar.concepts()).length > 0 ? [] : [NO_KNOWN_CONCEPT];
  const given = wishes.steps(graph, soFar, sentences);
  const isSound = (candidate: Candidate) => !faultOf(candidate, wordsOf(candidate.text), soFar, wishes);
  const paragraphs = paragraphsOf(sentences);
  const { reach = USUAL_REACH } = realiser;
  for (const [first, end] of paragraphs.flatMap((paragraph) => spansOf(paragraph, reach.horizon))) {
    const wanted = given.slice(first, end).map((step, place) => wishes.stillWanted(graph, first + place, step, soFar));
    const steps = await planner.plan({
      ...{ ...telling, soFar, given: wanted, ends: end === sentences, reach },
      weigh:
        weigh &&
        ((chain, options) => weigh(chain, options, sentences - first - chain.length, { temperature, seed }, isSound)),
      isAvoided: (concept) => wishes.avoids(concept),
      reserved: given.flat(),
      random: new Random(`${seed} plan ${first}`),
    });
    for (const [place, step] of steps.entries()) {
      const [index, left] = [first + place, sentences - first - place];
      const lastChance = left === 1 ? wishes.missing(soFar, step.map(targetOf)).map(pathOfNoHops) : [];
      const paths = [...step, ...lastChance].map((path) => fromText(path, soFar, graph, wishes));
      const cue = { left, paths: planner.shown(paths) };
      // Its own random numbers, so that a plan that is given back yields the same sentences.
      const random = new Random(`${seed} sentence ${index}`);
      const { text, words, fault } = await writeSentence(cue, { ...telling, soFar, random });
      if (fault) warnings.push({ code: fault, message: `Sentence ${index + 1} ${FAULTS[fault]}. Try another seed.` });
      warnings.push(...wishes.passedOver(graph, index, words));
      realiser.keep(cue, text);
      // A concept to include joins the step where it came, or a plan that is given back would ask for it elsewhere.
      const targets = paths.map(targetOf);
      const concepts = [...targets, ...wishes.missing(soFar, targets).filter((each) => wishes.isHeld(each, words))];
      soFar = soFar.with(text, words);
      const walked = paths.filter(({ relations }) => relations.length > 0);
      yield {
        ...{ text, concepts, opensParagraph: paragraphs.some(([start]) => start === index) },
        paths: walked.map((path) => ({ ...path, used: wishes.isHeld(targetOf(path), words) })),
      };
    }
  }
  return [...warnings, ...wishes.warnings(graph, soFar)];
}

type Span = [first: number, end: number];

function spansOf([first, end]: Span, horizon: number): Span[] {
  const most = Math.min(horizon, end - first);
  return Array.from({ length: Math.ceil((end - first) / most) }, (_, at) => [
    first + at * most,
    Math.min(end, first + (at + 1) * most),
  ]);
}

/** A path starts in the text. If the walk found none, or began at a step that was passed over, the shortest will do. */
function fromText(path: ConceptPath, soFar: SoFar, graph: ConceptGraph, wishes: Wishes): ConceptPath {
  if (path.relations.length > 0 && soFar.holds(path.concepts[0]!)) return path;
  const target = targetOf(path);
  const starts = new Set(startsOf(graph, soFar.concepts()).map(({ concept }) => concept));
  const shortest = graph.hasNode(target) && pathTo(graph, starts, target, (concept) => wishes.avoids(concept));
  return shortest && shortest.relations.length <= MAX_HOPS ? shortest : pathOfNoHops(target);
}
