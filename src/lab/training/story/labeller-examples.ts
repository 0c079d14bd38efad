import type { Item, Layout } from "../../../models/onnx/layout.js";
import { type Label, LABELS } from "../../../core/labeller.js";
import type { Random } from "../../../core/random.js";
import type { Story } from "../../../core/story.js";
import type { ConceptGraph } from "../../../story/concepts/concept-graph.js";
import { best, expand, MAX_HOPS, type Reached, startsOf } from "../../../story/reason/frontier.js";
import { OPEN_PATHS } from "../../../story/reason/walk.js";
import { SoFar } from "../../../story/so-far.js";
import { conceptsIn, isSentence, wordsOf } from "../../../story/concepts/words.js";
import type { Lesson } from "./corpus.js";

/** The share of concepts labelled `other` that an example keeps. Items do not see each other, so a sample will do. */
const OTHERS = 0.25;
/** Of the texts. Users also give a few words in place of an opening. */
export const FEW_WORDS = 0.12;

export interface LabellerExample {
  context: number[];
  items: Item[];
  /** As indexes into `LABELS`. */
  labels: number[];
}

/** The story under a few words of its opening, which becomes its first sentence. */
export function underFewWords(story: Story, random: Random): Story {
  const { source, target } = story;
  const words = isSentence(source) ? wordsOf(source).filter((word) => word.isConcept) : [];
  const topic = words.slice(-random.between(1, 3)).map((word) => word.text);
  return topic.length > 0 ? { source: topic.join(random.pick([" ", " ", ", "])), target: [source, ...target] } : story;
}

/**
 * One sentence of the story, the next one at each pass, or nothing if the text before it has no concept in the graph.
 * The planner looks ahead of the text, so the latest sentences before it may be shown as one concept each.
 */
export function labellerExample(
  { story: whole, graph, turn }: Lesson,
  layout: Layout,
  random: Random,
): LabellerExample | undefined {
  const { source, target } = random.chance(FEW_WORDS) ? underFewWords(whole, random) : whole;
  const next = turn % target.length;
  const written = random.between(0, next);
  let soFar = SoFar.of(source);
  for (const [index, sentence] of target.slice(0, next).entries()) {
    const words = wordsOf(sentence);
    const fresh = conceptsIn(words).filter((concept) => graph.hasNode(concept) && !soFar.mentions(concept));
    soFar = index < written || fresh.length === 0 ? soFar.with(sentence, words) : soFar.withStep([random.pick(fresh)]);
  }
  const context = soFar.context(next === target.length - 1);
  const hops = pseudoLabels(graph, soFar, new Set(conceptsIn(wordsOf(target[next]!))));
  const concepts = hops.flat().filter(({ label }) => label !== "other" || random.chance(OTHERS));
  if (concepts.length === 0) return undefined;
  return {
    context: layout.context(context),
    items: concepts.map((concept) => rounded(layout.concept(context, concept))),
    labels: concepts.map(({ label }) => LABELS.indexOf(label)),
  };
}

/** It halves the file. */
const rounded = ({ ids, features }: Item): Item => ({
  ids,
  features: features.map((value) => Math.round(value * 1000) / 1000),
});

/** A walk that ends at the wanted concepts, and goes on from those of the others that `keep` picks. */
function walk(
  graph: ConceptGraph,
  soFar: SoFar,
  wanted: ReadonlySet<string>,
  keep: (reached: Reached[]) => Reached[],
  isOpen: (concept: string, hop: number) => boolean = () => true,
): Reached[][] {
  const seen = new Set<string>();
  let open = startsOf(graph, soFar.concepts());
  return Array.from({ length: MAX_HOPS }, (_, hop) => {
    const isBarred = (concept: string) => !isOpen(concept, hop + 1) || seen.has(concept) || soFar.mentions(concept);
    const reached = expand(graph, open, isBarred);
    for (const { concept } of reached) seen.add(concept);
    open = keep(reached.filter(({ concept }) => !wanted.has(concept)));
    return reached;
  });
}

/** The wanted concepts in reach. Three hops reach most words in many ways, so each has its strongest shortest path. */
export function trueTargets(graph: ConceptGraph, soFar: SoFar, wanted: ReadonlySet<string>): Reached[] {
  const mayMatter = (concept: string, hop: number) => hop < MAX_HOPS || wanted.has(concept);
  return walk(graph, soFar, wanted, (reached) => reached, mayMatter)
    .flat()
    .filter(({ concept }) => wanted.has(concept));
}

/** MRG's labels, hop by hop: a concept of the next sentence is a target, and those on the way to it are intermediates. */
export function pseudoLabels(
  graph: ConceptGraph,
  soFar: SoFar,
  wanted: ReadonlySet<string>,
): (Reached & { label: Label })[][] {
  const onTheWay = new Set(trueTargets(graph, soFar, wanted).flatMap(({ path }) => path.concepts.slice(1, -1)));
  const labelOf = (concept: string): Label =>
    wanted.has(concept) ? "target" : onTheWay.has(concept) ? "intermediate" : "other";
  // Were the true intermediates opened, every neighbour of an open path would seem likely, however rare.
  const hops = walk(graph, soFar, wanted, (reached) => best(reached, OPEN_PATHS, ({ pull }) => pull));
  return hops.map((reached) => reached.map((each) => ({ ...each, label: labelOf(each.concept) })));
}
