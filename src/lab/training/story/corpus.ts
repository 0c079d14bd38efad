import type { Layout } from "../../../models/onnx/layout.js";
import { GraphtellError } from "../../../core/errors.js";
import type { Random } from "../../../core/random.js";
import type { ConceptEdge, Story } from "../../../core/story.js";
import { readConceptEdges } from "../../../story/concepts/conceptnet-file.js";
import { type ConceptEntry, type ConceptGraph, conceptGraph } from "../../../story/concepts/concept-graph.js";
import { conceptNetEntries } from "../../../story/concepts/conceptnet.js";
import { pmiEntries } from "../../../story/concepts/pmi.js";
import { conceptsIn, isObscene, wordsOf } from "../../../story/concepts/words.js";

const FEWEST_TEXTS = 20;
const MOST_HELD_OUT = 500;
const FOLDS = 4;
/** A topic and three sentences fill the labeller's context. */
export const MAX_SENTENCE_TOKENS = 80;
const MAX_SOURCE_TOKENS = 140;

export interface Texts {
  train: Story[];
  dev: Story[];
  /** Too long for the labeller. */
  setAside: number;
}

/** Without a dev file, a twentieth of the texts is held out. */
export function splitTexts(data: readonly Story[], devData: readonly Story[] | undefined, layout: Layout): Texts {
  const within = (text: string, limit: number) =>
    text.length < limit || layout.context({ text, ending: false }).length <= limit;
  const fits = ({ source, target }: Story) =>
    within(source, MAX_SOURCE_TOKENS) && target.every((sentence) => within(sentence, MAX_SENTENCE_TOKENS));
  const usable = data.filter(fits);
  const every = Math.max(FEWEST_TEXTS, Math.ceil(usable.length / MOST_HELD_OUT));
  const dev = devData?.filter(fits) ?? usable.filter((_, index) => index % every === 0);
  if (usable.length < FEWEST_TEXTS || dev.length === 0) {
    throw new GraphtellError(
      "invalid_file",
      `A domain needs ${FEWEST_TEXTS} texts and one to hold out, with no sentence over ${MAX_SENTENCE_TOKENS} tokens. ` +
        `The data has ${usable.length}. Add texts, or split long sentences.`,
    );
  }
  const train = devData ? usable : usable.filter((_, index) => index % every !== 0);
  return { train, dev, setAside: data.length + (devData?.length ?? 0) - train.length - dev.length };
}

/** The length of the longest sentence, a hundredth of them aside. */
export function longestSentence({ train }: Texts, lengthOf: (sentence: string) => number): number {
  const lengths = train.flatMap(({ target }) => target.map(lengthOf)).sort((a, b) => a - b);
  return lengths[Math.floor(lengths.length * 0.99)]!;
}

/** A text, and the graph on which to walk it. */
export interface Lesson {
  story: Story;
  graph: ConceptGraph;
  /** One more at each pass over the texts, so that a pupil can take a text's sentences in turn. */
  turn: number;
}

/** The texts with their concept graphs. */
export class Corpus {
  private constructor(
    readonly texts: Texts,
    readonly entries: ConceptEntry[],
    readonly graphs: { pmi: ConceptGraph; conceptnet?: ConceptGraph },
    private readonly folds: ConceptGraph[],
  ) {}

  static async build(texts: Texts, conceptNetFile: string | undefined, signal?: AbortSignal): Promise<Corpus> {
    const concepts = texts.train.map(({ source, target }) =>
      [source, ...target].map((text) => conceptsIn(wordsOf(text))),
    );
    const entries = pmiEntries(concepts, (concept) => !isObscene(concept));
    const allowed = new Set(entries.map(({ concept }) => concept));
    // On a graph that holds its own pairs, a text would teach that every rare link comes true.
    const folds: ConceptGraph[] = [];
    for (let fold = 0; fold < FOLDS; fold++) {
      const others = concepts.filter((_, index) => index % FOLDS !== fold);
      folds.push(await conceptGraph(pmiEntries(others, (concept) => allowed.has(concept))));
    }
    const fromEdges = async (edges: AsyncIterable<ConceptEdge>) =>
      conceptGraph(await conceptNetEntries(edges, entries));
    const conceptnet =
      conceptNetFile === undefined ? undefined : await fromEdges(readConceptEdges(conceptNetFile, { signal }));
    return new Corpus(texts, entries, { pmi: await conceptGraph(entries), conceptnet }, folds);
  }

  /** Without end. `onConceptNet` is the share to walk on that graph, if there is one. `only` picks texts by their places. */
  *lessons(
    split: "train" | "dev",
    onConceptNet: number,
    random: Random,
    only: (index: number) => boolean = () => true,
  ): Generator<Lesson, never> {
    const { pmi, conceptnet } = this.graphs;
    const texts = [...this.texts[split].entries()].filter(([index]) => only(index));
    const stories = random.cycle(texts);
    for (let given = 0; ; given++) {
      const [index, story] = stories.next().value;
      const own = split === "train" ? this.folds[index % FOLDS]! : pmi;
      const graph = conceptnet && random.chance(onConceptNet) ? conceptnet : own;
      yield { story, graph, turn: index + Math.floor(given / texts.length) };
    }
  }
}
