import { Random } from "../../core/random.js";
import { remember } from "../../core/remember.js";
import type { Templates } from "../../facts/bdmg/prompts.js";
import { isFlag, type Fact } from "../../facts/fact.js";
import { LARGEST_PART } from "../../facts/plan/parts.js";
import { entryOf, type Row } from "../corpora/own-corpus.js";
import { Questions } from "../../facts/verify/questions.js";
import {
  agreesWith,
  blursPredicate,
  byAgreement,
  isFaithful,
  passageOf,
  sampleOf,
  type Sample,
  stepsOf,
} from "./samples.js";
import { variedPair } from "./vary-pairs.js";
import { disguised, reordered, withOtherNames } from "./vary.js";
import { windowOf } from "./windows.js";

/** A line of the trainer's input. `task` picks the term of the loss: L_seq or L_re. */
export interface Example {
  task: "seq" | "re";
  kind: "bdmg" | "direct" | "relation";
  source: string;
  target: string;
}

export interface Described {
  facts: Fact[];
  references: readonly string[];
  /** What the base model wrote for the facts. */
  draft?: string;
}

export interface Corpora {
  /** The project's own. */
  own: readonly Row[];
  /** WebNLG's. May be empty. */
  graphs: readonly Described[];
  /** Single facts with many different predicates. May be empty. */
  singles: readonly Described[];
  /** Graphs with drafts. If there are any, the writer learns from these instead of `graphs`. */
  drafted?: readonly Described[];
  /** A user's own, already checked. */
  pairs?: readonly Sample[];
}

type Source = readonly [weight: number, draw: () => Sample | undefined];

const MOST_TRIES = 1000;
/** More than the corpora have of any one predicate. A huge file of pairs needs no more. */
const MOST_PEERS = 2000;
/** A longer text, told twice over, could pass the trainer's limit. */
const LONGEST_AGGREGATED = 600;
const SHARE_OF_RELATIONS = 0.07;

/** Draws examples of both of BDMG's tasks, with the templates that generation uses. */
export class ExampleStream {
  private readonly random: Random;
  private readonly objectsOfPredicate = new Map<string, string[]>();
  private readonly samples = new Map<Described, Sample | undefined>();
  private readonly sources: Source[];

  constructor(
    corpora: Corpora,
    private readonly templates: Templates,
    private readonly unspellable: readonly string[],
    seed: string,
  ) {
    this.random = new Random(seed);
    const { graphs, singles, pairs = [] } = corpora;
    for (const { predicate, object } of [...graphs, ...singles, ...pairs].flatMap(({ facts }) => facts)) {
      const peers = remember(this.objectsOfPredicate, predicate, () => []);
      if (peers.length < MOST_PEERS && !peers.includes(object)) peers.push(object);
    }
    this.sources = this.sourcesOf(corpora).filter(([weight]) => weight > 0);
  }

  take(count: number): Example[] {
    return Array.from({ length: count }, () => {
      const isBackwards = this.templates.canNameRelations && this.random.chance(SHARE_OF_RELATIONS);
      const sample = this.draw();
      return (isBackwards && this.relation(sample)) || this.writing(sample);
    });
  }

  private draw(): Sample {
    const { random, sources } = this;
    const source = random.weighted(sources);
    for (let tries = 0; ; tries++) {
      // A small corpus may have nothing to give, so in the end the others stand in for it.
      const sample = (tries < MOST_TRIES ? source : random.weighted(sources))();
      const shown = sample && disguised(sample, this.unspellable, random);
      if (shown) return shown;
    }
  }

  private sourcesOf({ own, graphs, singles, drafted = graphs, pairs = [] }: Corpora): Source[] {
    const { random } = this;
    const from = <Item>(items: readonly Item[], weight: number, make: (item: Item) => Sample | undefined): Source => {
      const queue = random.cycle(items);
      return [items.length > 0 ? weight : 0, () => make(queue.next().value)];
    };
    // The writer must meet the user's predicates in the user's words alone.
    const theirs = new Set(pairs.flatMap(({ facts }) => facts.map(({ predicate }) => predicate)));
    const varied = (sample: Sample | undefined, renaming: number): Sample | undefined => {
      if (!sample || sample.facts.some(({ predicate }) => theirs.has(predicate))) return undefined;
      return random.chance(renaming) ? withOtherNames(sample, this.objectsOfPredicate, random) : sample;
    };
    // A long text comes round once for each window that it holds.
    const texts = own.flatMap((row) => Array.from({ length: Math.ceil(row.triples.length / LARGEST_PART) }, () => row));
    return [
      from(pairs, 500, (pair) => variedPair(pair, this.objectsOfPredicate, random)),
      // Graphs of one fact teach little that larger ones do not.
      from(drafted, 300, (graph) =>
        graph.facts.length > 1 || random.chance(0.5) ? varied(this.typical(graph), 0.35) : undefined,
      ),
      from(singles, 20, (single) => {
        const sample = this.typical(single);
        return sample && !blursPredicate(sample) ? varied(sample, 0.1) : undefined;
      }),
      from(texts, 80, (row) => {
        const entry = entryOf(row);
        const sample = entry && windowOf(entry, random);
        return sample && isFaithful(sample) ? varied(sample, 0.3) : undefined;
      }),
    ];
  }

  /** A good draft, or else the most typical text. */
  private typical(described: Described): Sample | undefined {
    return remember(this.samples, described, () => {
      const { facts, references, draft } = described;
      const texts = [...(draft && agreesWith(references, draft) ? [draft] : []), ...byAgreement(references)];
      return texts.reduce<Sample | undefined>((found, text) => found ?? sampleOf(facts, text), undefined);
    });
  }

  /** BDMG §3.2. T only copies the sentences, which is soon learnt, so most examples stop before it. */
  private writing(drawn: Sample): Example {
    const { random, templates } = this;
    const { facts, sentences: written } = random.chance(0.15) ? reordered(drawn, random) : drawn;
    const sentences = stepsOf(written);
    const source = templates.source(facts);
    const text = sentences.map((sentence) => sentence.text).join(" ");
    if (!templates.canPlan || random.chance(0.2))
      return { task: "seq", kind: "direct", source, target: `${templates.beforeResult()} ${text}` };
    const aggregates = sentences.length > 1 && random.chance(0.08) && text.length <= LONGEST_AGGREGATED;
    const target = aggregates ? `${templates.beforeResult(sentences)} ${text}` : templates.steps(sentences);
    return { task: "seq", kind: "bdmg", source, target };
  }

  /** BDMG §3.3: given the text, a head and a tail, name the relation. */
  private relation(sample: Sample): Example | undefined {
    const index = this.random.between(0, sample.facts.length - 1);
    const fact = sample.facts[index] as Fact;
    if (isFlag(fact) || this.unspellable.some((character) => fact.predicate.includes(character))) return undefined;
    const sentence = sample.sentences.findIndex(({ facts }) => facts.includes(index));
    const { premise } = new Questions(passageOf(sample)).states(fact, sentence);
    return { task: "re", kind: "relation", source: this.templates.relation(premise, fact), target: fact.predicate };
  }
}
