import type { Item, Layout } from "../../../models/onnx/layout.js";
import { type Label, LABELS } from "../../../core/labeller.js";
import type { Random } from "../../../core/random.js";
import type { Story } from "../../../core/story.js";
import type { ConceptGraph } from "../../../story/concepts/concept-graph.js";
import { best, expand, MAX_HOPS, type Reached, startsOf } from "../../../story/reason/frontier.js";
import { OPEN_PATHS } from "../../../story/reason/index.js";
import { SoFar } from "../../../story/so-far.js";
import { conceptsIn, wordsOf } from "../../../story/concepts/words.js";
import type { Lesson } from "./corpus.js";
import { falseSentences } from "./false-sentences.js";

/** The share of concepts labelled `other` that an example keeps. Items do not see each other, so a sample will do. */
const OTHERS = 0.25;
const FALSE_SENTENCES = 3;
const EARLY_ENDINGS = 0.6;

export interface LabellerExample {
  context: number[];
  /** The concepts, and then the sentences, the true one first. */
  items: Item[];
  /** Of the concepts, as indexes into `LABELS`. */
  labels: number[];
}

export function storyUpTo({ source, target }: Story, next: number): SoFar {
  const soFar = new SoFar(source);
  for (const sentence of target.slice(0, next)) soFar.add(sentence);
  return soFar;
}

/** One sentence of the story, or nothing if the text before it has no concept in the graph. */
export function labellerExample(
  { story, graph }: Lesson,
  others: readonly Story[],
  layout: Layout,
  random: Random,
): LabellerExample | undefined {
  const next = random.between(0, story.target.length - 1);
  const truth = story.target[next]!;
  const isLast = next === story.target.length - 1;
  // The sentence before the last is at times left out of the context, to show what goes on but does not end.
  const skipped = isLast && next > 0 && random.chance(EARLY_ENDINGS) ? [story.target[next - 1]!] : [];
  const soFar = storyUpTo(story, next - skipped.length);
  const context = soFar.context(isLast);
  const hops = pseudoLabels(graph, soFar, new Set(conceptsIn(wordsOf(truth))));
  const concepts = hops.flat().filter(({ label }) => label !== "other" || random.chance(OTHERS));
  if (concepts.length === 0) return undefined;
  const lies = random.shuffled(falseSentences(story, next, others, random)).map(([, sentence]) => sentence);
  const sentences = [truth, ...[...new Set([...skipped, ...lies])].slice(0, FALSE_SENTENCES)];
  return {
    context: layout.context(context),
    items: [
      ...concepts.map((concept) => layout.concept(context, concept)),
      ...sentences.map((sentence) => layout.sentence(context, sentence)),
    ],
    labels: concepts.map(({ label }) => LABELS.indexOf(label)),
  };
}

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
