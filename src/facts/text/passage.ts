import { objectsOf, relationWords, type Cited, type Fact } from "../fact.js";
import { remember } from "../../core/remember.js";
import { asProse, type Layout } from "./markdown.js";
import { firstIndex, Mentions, type Range } from "./mentions.js";
import { type Placed, splitSentences } from "./sentences.js";
import { isGrammar, stem, stemsOf, type Token, tokenise } from "./tokens.js";

/** How much each sign counts that a sentence states a fact. Set on the enriched WebNLG's train part. */
const WEIGHT = { object: 4, objectWords: 2, subject: 1.5, pronoun: 0.9, predicate: 1.2, cited: 1.1, shadowed: 2 };

/** Beyond this many sentences, a word is too common to point at one. */
const COMMON = 50;

/** A description is placed by its opening. */
const LONGEST_RANKED = 200;

const REFERS_BACK = /^(it|its|he|his|she|her|they|their|this|the \p{Ll}+)\b/iu;

/** A text, split into sentences, with the graph's entities linked to them (BDMG §3.2). */
export class Passage {
  readonly mentions: Mentions;
  readonly sentences: readonly Placed[];
  private readonly sentencesOfStem = new Map<string, Set<number>>();
  private readonly sentencesOfValue = new Map<string, Set<number>>();
  /** At each offset, the length of the longest name that covers it. */
  private readonly widest: Uint32Array;

  /** `given` may be a text's sentences, which are then joined by spaces. */
  constructor(
    given: string | readonly string[] | Layout,
    readonly facts: readonly Fact[],
  ) {
    const text = typeof given === "string" ? given : "text" in given ? given.text : given.join(" ");
    const block = asProse(text);
    this.mentions = new Mentions(text);
    if (typeof given === "string") this.sentences = splitSentences(this.mentions, facts);
    else if ("text" in given) this.sentences = splitSentences(this.mentions, facts, given.blocks);
    else this.sentences = rangesOf(given).map((range) => ({ ...range, block }));
    for (const token of this.mentions.tokens) {
      const key = token.kind === "word" ? stem(token.key) : token.key;
      const sentences = this.sentencesOfStem.get(key) ?? new Set();
      this.sentencesOfStem.set(key, sentences.add(this.sentenceAt(token.start)));
    }
    this.widest = new Uint32Array(text.length);
    const names = new Set(facts.flatMap((fact) => [fact.subject, fact.object]));
    for (const places of new Set([...names].map((name) => this.placesOf(name)))) {
      for (const { start, end } of places) {
        for (let at = start; at < end; at++) this.widest[at] = Math.max(this.widest[at] ?? 0, end - start);
      }
    }
  }

  get text(): string {
    return this.mentions.text;
  }

  sentence(index: number): string {
    const range = this.sentences[index];
    return range ? this.text.slice(range.start, range.end) : "";
  }

  sentenceAt(offset: number): number {
    return Math.min(
      firstIndex(this.sentences, (sentence) => sentence.end > offset),
      this.sentences.length - 1,
    );
  }

  tokensOf(sentence: number): Token[] {
    const { start = 0, end = 0 } = this.sentences[sentence] ?? {};
    const { tokens } = this.mentions;
    return tokens.slice(
      firstIndex(tokens, (token) => token.start >= start),
      firstIndex(tokens, (token) => token.start >= end),
    );
  }

  /** The sentences that name the value. */
  naming(value: string): Set<number> {
    const sentences = () => new Set(this.placesOf(value).map((place) => this.sentenceAt(place.start)));
    return remember(this.sentencesOfValue, value, sentences);
  }

  /** Where the value stands other than inside a longer name, as "Aarhus" does in "Aarhus Airport". */
  ownPlaces(value: string): Range[] {
    return this.mentions.hasCore(value) ? this.placesOf(value).filter((place) => !this.isCovered(place)) : [];
  }

  isInName(offset: number): boolean {
    return (this.widest[offset] ?? 0) > 0;
  }

  /** Whether the sentence has a word of the text. */
  touches(text: string, sentence: number): boolean {
    return this.wordSets(text).some((sentences) => sentences?.has(sentence));
  }

  /** The sentences most likely to state the fact, best first. `cited` is the one that its writer meant to. */
  rank(fact: Fact, cited?: number): number[] {
    const objects = objectsOf(fact);
    const object = objects.find((value) => this.naming(value).size <= COMMON) ?? objects[0];
    const ofSubject = this.naming(fact.subject);
    const ofObject = object === undefined ? new Set<number>() : this.naming(object);
    const objectWords = this.wordSets(object ?? "");
    const subjectWords = this.wordSets(fact.subject);
    const predicateWords = stemsOf(relationWords(fact)).map((key) => this.sentencesOfStem.get(key));

    // In a long text, only the rarer end of the fact can narrow the search.
    const near = ofSubject.size > COMMON ? [] : [...ofSubject].flatMap((index) => [index, index + 1, index + 2]);
    const hinted = [ofObject, ...objectWords, ...predicateWords].flatMap((set) =>
      set && set.size <= COMMON ? [...set] : [],
    );
    const [fewer, more] = ofSubject.size < ofObject.size ? [ofSubject, ofObject] : [ofObject, ofSubject];
    const both = fewer.size > COMMON ? firstFew(fewer, (index) => more.has(index)) : [];
    const candidates = new Set(
      [cited ?? 0, ...near, ...hinted, ...both].filter((index) => index < this.sentences.length),
    );

    const share = (sets: (Set<number> | undefined)[], index: number): number =>
      sets.filter((set) => set?.has(index)).length / Math.max(1, sets.length);
    const score = (index: number): number => {
      const carried = REFERS_BACK.test(this.sentence(index)) && (ofSubject.has(index - 1) || ofSubject.has(index - 2));
      const subject = ofSubject.has(index)
        ? WEIGHT.subject
        : Math.max(carried ? WEIGHT.pronoun : 0, share(subjectWords, index));
      const named = ofObject.has(index) ? WEIGHT.object - (this.isShadowed(fact, index) ? WEIGHT.shadowed : 0) : 0;
      return (
        named +
        subject +
        WEIGHT.objectWords * share(objectWords, index) +
        WEIGHT.predicate * share(predicateWords, index) * (object === undefined ? WEIGHT.object : 1) +
        (index === cited ? WEIGHT.cited : 0)
      );
    };
    return [...candidates]
      .map((index) => ({ index, score: score(index) }))
      .sort((a, b) => b.score - a.score || a.index - b.index)
      .map(({ index }) => index);
  }

  /** Gives each fact to exactly one sentence. `plan` holds, for each sentence, the facts that it was meant to state. */
  link(plan: readonly (readonly number[])[] = []): Cited[] {
    const cited = this.sentences.map((_, index): Cited => ({ text: this.sentence(index), facts: [] }));
    const planned = new Map(plan.flatMap((facts, sentence) => facts.map((fact) => [fact, sentence] as const)));
    this.facts.forEach((fact, index) => cited[this.rank(fact, planned.get(index))[0] ?? 0]?.facts.push(index));
    return cited;
  }

  private placesOf(value: string): Range[] {
    const [name = [], ...others] = this.mentions.find(value);
    // In a catalogue of "Acme, model 1" and so on, it is not the first piece that tells one from another.
    return name.length <= COMMON
      ? name
      : others.reduce((rarest, places) => (places.length < rarest.length ? places : rarest), name);
  }

  private wordSets(value: string): (Set<number> | undefined)[] {
    return tokenise(value.slice(0, LONGEST_RANKED))
      .filter((token) => !isGrammar(token.key))
      .map((token) => this.sentencesOfStem.get(token.kind === "word" ? stem(token.key) : token.key));
  }

  private isCovered({ start, end }: Range): boolean {
    return (this.widest[start] ?? 0) > end - start;
  }

  /** Whether the sentence holds the object only inside a longer name. */
  private isShadowed(fact: Fact, index: number): boolean {
    const places = this.placesOf(fact.object);
    const { start = 0, end = 0 } = this.sentences[index] ?? {};
    const from = firstIndex(places, (place) => place.start >= start);
    const here = places.slice(from, from + COMMON).filter((place) => place.start < end);
    return here.every((place) => this.isCovered(place));
  }
}

function firstFew(sentences: Iterable<number>, fits: (sentence: number) => boolean): number[] {
  const found: number[] = [];
  for (const sentence of sentences) if (fits(sentence) && found.push(sentence) === COMMON) break;
  return found;
}

function rangesOf(sentences: readonly string[]): Range[] {
  let end = -1;
  return sentences.map((sentence) => ({ start: end + 1, end: (end += sentence.length + 1) }));
}
