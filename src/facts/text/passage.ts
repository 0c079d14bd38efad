import { objectsOf, relationWords, type Cited, type Fact } from "../fact.js";
import { firstIndex, Mentions, type Range } from "./mentions.js";
import { splitSentences } from "./sentences.js";
import { isGrammar, stem, stemsOf, tokenise } from "./tokens.js";

/** How much each sign counts that a sentence states a fact. Set on the enriched WebNLG's train part. */
const WEIGHT = { object: 4, objectWords: 2, subject: 1.5, pronoun: 0.9, predicate: 1.2, cited: 1.1, shadowed: 2 };

/** Beyond this many sentences, a word is too common to point at one. */
const COMMON = 50;

const REFERS_BACK = /^(it|its|he|his|she|her|they|their|this|the \p{Ll}+)\b/iu;

/** A text, split into sentences, with the graph's entities linked to them (BDMG §3.2). */
export class Passage {
  readonly mentions: Mentions;
  readonly sentences: readonly Range[];
  private readonly sentencesOfStem = new Map<string, Set<number>>();
  private readonly sentencesOfValue = new Map<string, Set<number>>();
  private readonly factsOfRelation = new Map<string, Fact[]>();
  /** At each offset, the length of the longest name that covers it. */
  private readonly widest: Uint32Array;

  /** `text` may be given as its sentences, which are then joined by spaces. */
  constructor(
    text: string | readonly string[],
    readonly facts: readonly Fact[],
  ) {
    this.mentions = new Mentions(typeof text === "string" ? text : text.join(" "));
    this.sentences = typeof text === "string" ? splitSentences(this.mentions, facts) : rangesOf(text);
    for (const token of this.mentions.tokens) {
      const key = token.kind === "word" ? stem(token.key) : token.key;
      const sentences = this.sentencesOfStem.get(key) ?? new Set();
      this.sentencesOfStem.set(key, sentences.add(this.sentenceAt(token.start)));
    }
    for (const fact of facts) {
      const alike = this.alike(fact);
      alike.push(fact);
      this.factsOfRelation.set(`${fact.subject}\0${fact.predicate}`, alike);
    }
    this.widest = new Uint32Array(this.text.length);
    const names = new Map(
      facts.flatMap((fact) => [fact.subject, fact.object].map((name) => [name, fact.wiki] as const)),
    );
    for (const [name, wiki] of names) {
      for (const { start, end } of this.placesOf(name, wiki)) {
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

  /** The sentences that name the value. */
  naming(value: string, wiki?: boolean): Set<number> {
    let sentences = this.sentencesOfValue.get(value);
    if (!sentences) {
      sentences = new Set(this.placesOf(value, wiki).map((place) => this.sentenceAt(place.start)));
      this.sentencesOfValue.set(value, sentences);
    }
    return sentences;
  }

  /** The facts with this one's subject and predicate, itself among them. */
  alike({ subject, predicate }: Fact): Fact[] {
    return this.factsOfRelation.get(`${subject}\0${predicate}`) ?? [];
  }

  /** The sentences most likely to state the fact, best first. `cited` is the one that its writer meant to. */
  rank(fact: Fact, cited?: number): number[] {
    const objects = objectsOf(fact);
    const object = objects.find((value) => this.naming(value, fact.wiki).size <= COMMON) ?? objects[0];
    const ofSubject = this.naming(fact.subject, fact.wiki);
    const ofObject = object === undefined ? new Set<number>() : this.naming(object, fact.wiki);
    const objectWords = this.wordSets(object ?? "");
    const subjectWords = this.wordSets(fact.subject);
    const predicateWords = stemsOf(relationWords(fact)).map((key) => this.sentencesOfStem.get(key));

    // In a long text, only the rarer end of the fact can narrow the search.
    const near = ofSubject.size > COMMON ? [] : [...ofSubject].flatMap((index) => [index, index + 1, index + 2]);
    const hinted = [ofObject, ...objectWords, ...predicateWords].flatMap((set) =>
      set && set.size <= COMMON ? [...set] : [],
    );
    const both =
      ofSubject.size > COMMON && ofObject.size > COMMON ? [...ofObject].filter((index) => ofSubject.has(index)) : [];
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

  /** The sentence, after what its pronouns need: the last sentence to name the subject, and the one just before. */
  premise(fact: Fact, index: number): string {
    const ofSubject = this.naming(fact.subject, fact.wiki);
    if (ofSubject.has(index) || index === 0) return this.sentence(index);
    let named = index - 1;
    while (named >= Math.max(0, index - COMMON) && !ofSubject.has(named)) named--;
    const needed = new Set([...(ofSubject.has(named) ? [named] : []), index - 1, index]);
    return [...needed].map((sentence) => this.sentence(sentence)).join(" ");
  }

  private placesOf(value: string, wiki?: boolean): Range[] {
    const [name = [], ...others] = this.mentions.find(value, wiki);
    // In a catalogue of "Acme, model 1" and so on, it is not the first piece that tells one from another.
    return name.length <= COMMON
      ? name
      : others.reduce((rarest, places) => (places.length < rarest.length ? places : rarest), name);
  }

  private wordSets(value: string): (Set<number> | undefined)[] {
    return tokenise(value)
      .filter((token) => !isGrammar(token.key))
      .map((token) => this.sentencesOfStem.get(token.kind === "word" ? stem(token.key) : token.key));
  }

  /** Whether the sentence holds the object only inside a longer name, as "Aarhus Airport" holds "Aarhus". */
  private isShadowed(fact: Fact, index: number): boolean {
    const places = this.placesOf(fact.object, fact.wiki);
    const { start = 0, end = 0 } = this.sentences[index] ?? {};
    return places
      .slice(
        firstIndex(places, (place) => place.start >= start),
        firstIndex(places, (place) => place.start >= end),
      )
      .every((place) => (this.widest[place.start] ?? 0) > place.end - place.start);
  }
}

export function rangesOf(sentences: readonly string[]): Range[] {
  let end = -1;
  return sentences.map((sentence) => ({ start: end + 1, end: (end += sentence.length + 1) }));
}
