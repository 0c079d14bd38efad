import { isFlag, type Fact } from "../../facts/fact.js";
import { ANSWERS, type Templates } from "../../facts/bdmg/prompts.js";
import { asListed } from "../../facts/verify/lists.js";
import { GraphComposer } from "./chains.js";
import { composeRecord, joinSingles, readPhrasebook } from "./compose.js";
import { falsified, shapeOf } from "./false-facts.js";
import type { Pair } from "./negatives.js";
import { variedPair } from "./vary-pairs.js";
import { Random } from "../../core/random.js";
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
import { disguised, reordered, withGlossary, withOtherNames, wordingOf } from "./vary.js";

/** A line of the trainer's input. `task` picks the term of the loss: L_seq or L_re. */
export interface Example {
  task: "seq" | "re";
  kind: "bdmg" | "direct" | "stated" | "relation" | "added";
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
  /** WebNLG's. May be empty. */
  graphs: readonly Described[];
  /** Single facts with many different predicates. May be empty. */
  singles: readonly Described[];
  /** Graphs with drafts. If there are any, the writer learns from these instead of `graphs`. */
  drafted?: readonly Described[];
  /** A user's own, already checked. */
  pairs?: readonly Sample[];
}

type Corpus = "graphs" | "singles";
type Source = readonly [weight: number, draw: () => Sample | undefined];

const MOST_TRIES = 1000;
/** More than the corpora have of any one predicate or shape. A huge file of pairs needs no more. */
const MOST_PEERS = 2000;
/** Enough phrasebook records to meet most of its predicates. */
const RECORDS_INDEXED = 300;
/** A longer text, told twice over, could pass the trainer's limit. */
const LONGEST_AGGREGATED = 600;

const [YES, NO] = ANSWERS;

/** Draws examples of both of BDMG's tasks, with the templates that generation uses. */
export class ExampleStream {
  private readonly random: Random;
  private readonly book = readPhrasebook();
  private readonly objectsOfPredicate = new Map<string, string[]>();
  private readonly predicatesOfShape = new Map<string, string[]>();
  private readonly samples = new Map<Described, Sample[]>();
  private readonly queues: Record<Corpus, Record<Example["task"], Iterator<Described, never>>>;
  private readonly pairs: Iterator<Sample, never>;
  private readonly ownPredicates: Set<string>;
  private composer?: GraphComposer;

  constructor(
    private readonly corpora: Corpora,
    private readonly templates: Templates,
    private readonly unspellable: readonly string[],
    seed: string,
  ) {
    this.random = new Random(seed);
    const queues = (re: readonly Described[], seq = re) => ({ seq: this.random.cycle(seq), re: this.random.cycle(re) });
    this.queues = { graphs: queues(corpora.graphs, corpora.drafted), singles: queues(corpora.singles) };
    const { graphs, singles, pairs = [] } = corpora;
    this.pairs = this.random.cycle(pairs);
    this.ownPredicates = new Set(pairs.flatMap(({ facts }) => facts.map(({ predicate }) => predicate)));
    for (const { predicate, object } of [...graphs, ...singles, ...pairs].flatMap(({ facts }) => facts)) {
      addOnce(this.objectsOfPredicate, predicate, object);
      addOnce(this.predicatesOfShape, shapeOf(object), predicate);
    }
    // If only a user's few predicates were ever wrong, the verifier would learn to doubt those.
    for (let count = 0; pairs.length > 0 && count < RECORDS_INDEXED; count++) {
      for (const { predicate, object } of composeRecord(this.book, this.random).facts)
        addOnce(this.predicatesOfShape, shapeOf(object), predicate);
    }
  }

  take(count: number): Example[] {
    const reads = Number(this.templates.canRead);
    // A house style is soon written, and the verifier must learn it too.
    const [writing, stated, added] = this.ownPredicates.size > 0 ? [48, 40, 10] : [58, 33, 7];
    const makers = [
      [writing, () => this.writing(this.draw("seq"))],
      [stated * reads, () => this.stated(this.draw("re"))],
      [2 * reads, () => this.relation(this.draw("re"))],
      [added * reads, () => this.added(this.draw("re"))],
    ] as const;
    return Array.from({ length: count }, () => {
      const make = this.random.weighted<() => Example | undefined>(makers);
      for (;;) {
        const example = make();
        if (example) return example;
      }
    });
  }

  private draw(task: Example["task"]): Sample {
    const { random } = this;
    const sources = this.sources(task);
    const source = random.weighted(sources);
    for (let tries = 0; ; tries++) {
      // A small corpus may have nothing to give, so in the end the others stand in for it.
      const sample = (tries < MOST_TRIES ? source : random.weighted(sources))();
      const shown = sample && disguised(sample, this.unspellable, random);
      if (shown) return shown;
    }
  }

  private sources(task: Example["task"]): Source[] {
    const { random, corpora } = this;
    const share = (writing: number, verifying: number): number => (task === "seq" ? writing : verifying);
    const singles = corpora.singles.length > 0 ? 1 : 0;
    const single = () => this.fromCorpus("singles", task, 0.1);
    const record = () => composeRecord(this.book, random);
    if (this.ownPredicates.size > 0) {
      // The writer must meet the user's predicates in the user's words alone.
      const foreign = (draw: Source[1]) => () => {
        const sample = draw();
        const clashes = task === "seq" && sample?.facts.some(({ predicate }) => this.ownPredicates.has(predicate));
        return clashes ? undefined : sample;
      };
      return [
        [share(88, 70), () => variedPair(this.pairs.next().value, this.objectsOfPredicate, random)],
        [singles * share(10, 20), foreign(single)],
        [singles * share(10, 10), foreign(() => this.composed())],
        [share(12, 30), foreign(record)],
      ];
    }
    if (corpora.graphs.length === 0) {
      return [
        [share(55, 45), () => this.composed()],
        [share(27, 32), single],
        [share(18, 23), record],
      ];
    }
    return [
      [share(60, 48), () => this.fromCorpus("graphs", task, 0.35)],
      [singles * share(22, 29), single],
      [singles * 5, () => this.joined(task)],
      [share(13, 18), record],
    ];
  }

  private composed(): Sample | undefined {
    const { random, corpora } = this;
    this.composer ??= new GraphComposer(
      corpora.singles.flatMap(({ facts, references }) => references.flatMap((text) => sampleOf(facts, text) ?? [])),
    );
    const sample = this.composer.compose(random);
    return sample && random.chance(0.35) ? withOtherNames(sample, this.objectsOfPredicate, random) : sample;
  }

  private fromCorpus(corpus: Corpus, task: Example["task"], renaming: number): Sample | undefined {
    const described = this.queues[corpus][task].next().value;
    // Graphs of one fact teach little that larger ones do not.
    if (corpus === "graphs" && described.facts.length === 1 && this.random.chance(0.5)) return undefined;
    let faithful = this.samples.get(described);
    if (!faithful) {
      const { facts, references, draft } = described;
      const texts = [...(draft && agreesWith(references, draft) ? [draft] : []), ...byAgreement(references)];
      faithful = texts.flatMap((text) => sampleOf(facts, text) ?? []);
      this.samples.set(described, faithful);
    }
    // The writer learns from a good draft, or else the most typical text; the verifier must know them all.
    const sample = task === "seq" ? faithful[0] : this.random.pick(faithful);
    if (corpus === "singles" && sample && blursPredicate(sample) && this.random.chance(0.5)) return undefined;
    return sample && this.random.chance(renaming)
      ? withOtherNames(sample, this.objectsOfPredicate, this.random)
      : sample;
  }

  private joined(task: Example["task"]): Sample | undefined {
    const singles = Array.from({ length: this.random.between(2, 5) }, () => this.fromCorpus("singles", task, 0) ?? []);
    const sample = joinSingles(singles.flat(), this.random);
    return sample && isFaithful(sample) ? sample : undefined;
  }

  /** BDMG §3.2. T only copies the sentences, which is soon learnt, so most examples stop before it. */
  private writing(drawn: Sample): Example {
    const { random, templates } = this;
    const worded = random.chance(0.06) ? withGlossary(drawn, random) : drawn;
    const { facts, sentences: written } = random.chance(0.15) ? reordered(worded, random) : worded;
    const sentences = stepsOf(written);
    const source = templates.source(facts);
    const text = sentences.map((sentence) => sentence.text).join(" ");
    if (!templates.canPlan || random.chance(0.2))
      return { task: "seq", kind: "direct", source, target: `${templates.beforeResult()} ${text}` };
    const aggregates = sentences.length > 1 && random.chance(0.15) && text.length <= LONGEST_AGGREGATED;
    const target = aggregates ? `${templates.beforeResult(sentences)} ${text}` : templates.steps(sentences);
    return { task: "seq", kind: "bdmg", source, target };
  }

  /** One of the sample's facts with the text that states it. Flags, negations and qualifiers are rare, so preferred. */
  private pairOf(sample: Sample): Pair {
    const weight = (fact: Fact): number =>
      isFlag(fact) || fact.qualifiers || /\b(not|never) /.test(fact.predicate) ? 5 : 1;
    const index = this.random.weighted(sample.facts.map((fact, at) => [weight(fact), at] as const));
    const fact = sample.facts[index] as Fact;
    const passage = passageOf(sample);
    const sentence = sample.sentences.findIndex(({ facts }) => facts.includes(index));
    return {
      // The verifier asks about a list whole, unless it is long.
      fact: this.random.chance(0.6) ? asListed(passage, fact, sentence) : fact,
      text: passage.premise(fact, sentence),
    };
  }

  /** Relation extraction in its closed form, half of it on facts that the text does not state. */
  private stated(sample: Sample): Example | undefined {
    const { random } = this;
    const truth = this.pairOf(sample);
    const holds = random.chance(0.5);
    const peersOf = (object: string): string[] => this.predicatesOfShape.get(shapeOf(object)) ?? [truth.fact.predicate];
    let pair = holds ? truth : falsified(truth, { facts: sample.facts, peersOf, random });
    if (!pair) return undefined;
    if (sample.facts.length === 1 && pair.fact.predicate === truth.fact.predicate && random.chance(0.12)) {
      pair = { ...pair, fact: { ...pair.fact, wording: wordingOf(truth.text, truth.fact) } };
    }
    const text = random.chance(0.08) ? pair.text.toLowerCase() : pair.text;
    return { task: "re", kind: "stated", source: this.templates.stated(text, pair.fact), target: holds ? YES : NO };
  }

  /** BDMG §3.3: given the text, a head and a tail, name the relation. */
  private relation(sample: Sample): Example | undefined {
    const { text, fact } = this.pairOf(sample);
    if (isFlag(fact) || this.unspellable.some((character) => fact.predicate.includes(character))) return undefined;
    return { task: "re", kind: "relation", source: this.templates.relation(text, fact), target: fact.predicate };
  }

  /** Half of these sentences say more than their facts, in words that hold no name or number. */
  private added(sample: Sample): Example | undefined {
    const { random, book } = this;
    const sentence = random.pick(sample.sentences);
    const facts = sentence.facts.map((index) => sample.facts[index] as Fact);
    if (facts.length === 0 || facts.length > 3) return undefined;
    const example = (text: string, told: readonly Fact[], target: string): Example | undefined =>
      text === sentence.text && told === facts && target !== NO
        ? undefined
        : { task: "re", kind: "added", source: this.templates.added(text, told), target };
    if (random.chance(0.55)) return example(sentence.text, facts, NO);

    const untold = facts.find(
      (fact) => /^\p{Ll}\D+$/u.test(fact.object) && !isFlag(fact) && sentence.text.includes(fact.object),
    );
    if (untold && facts.length > 1)
      return example(
        sentence.text,
        facts.filter((fact) => fact !== untold),
        `${YES}: ${untold.object}`,
      );
    const subject = facts[0]?.subject ?? "";
    const claim = random.pick(random.chance(0.25) ? book.flags.map(([, ifTrue]) => ifTrue) : book.claims);
    const adjective = random.pick(book.adjectives);
    const [text, addition] = random.pick<[string, string]>([
      [sentence.text.replace(/\.$/, random.pick([` and ${claim}.`, `, and it ${claim}.`, `, which ${claim}.`])), claim],
      [sentence.text.replace(`${subject} `, () => `${subject}, which ${claim}, `), claim],
      [sentence.text.replace(/(?<=^(It|He|She) )/, `${claim} and `), claim],
      [`${random.pick(["It", subject])} ${claim}.`, claim],
      [sentence.text.replace(/\b(a|the) (?=\p{L})/iu, `$1 ${adjective} `), adjective],
      [sentence.text.replace(`${subject} is `, () => `${subject} is ${adjective} and is `), adjective],
    ]);
    return example(text, facts, `${YES}: ${addition}`);
  }
}

function addOnce(lists: Map<string, string[]>, key: string, item: string): void {
  const list = lists.get(key) ?? [];
  if (list.length < MOST_PEERS && !list.includes(item)) list.push(item);
  lists.set(key, list);
}
