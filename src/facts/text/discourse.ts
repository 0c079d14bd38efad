import type { Passage } from "./passage.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import { isFigure, isGrammar, tokenise } from "./tokens.js";

const PRONOUN = /\b(?:its?|he|his|him|she|her|they|their|them)\b/i;
const DESCRIPTION = /^(?:The|This|These) \p{Ll}/u;
/** A name that stands this early, as after "The", opens its sentence. */
const OPENING = 4;
/** How many sentences back a name is looked for. */
const REACH = 50;

interface Mention {
  entity: string;
  start: number;
}

/** Who each sentence is about, and what must be read before it. */
export class Discourse {
  private readonly named: Set<string>[];
  private readonly before: (number | undefined)[] = [];
  private readonly topics: (string | undefined)[] = [];
  private readonly subjects: Set<string>;

  constructor(private readonly passage: Passage) {
    const { facts, sentences } = passage;
    this.subjects = new Set(facts.map(({ subject }) => subject));
    const mentions = sentences.map((): Mention[] => []);
    for (const mention of mentionsIn(passage, this.subjects))
      mentions[passage.sentenceAt(mention.start)]?.push(mention);
    this.named = mentions.map((own) => new Set(own.map(({ entity }) => entity)));

    const governing: number[] = [];
    sentences.forEach(({ start, block }, index) => {
      const isFirst = sentences[index - 1]?.block !== block;
      while (isFirst && (sentences[governing.at(-1) ?? -1]?.block.depth ?? -1) >= block.depth) governing.pop();
      this.before[index] = isFirst && block.kind === "item" ? governing.at(-1) : index > 0 ? index - 1 : undefined;
      if (!isFirst) governing.pop();
      governing.push(index);

      const text = passage.sentence(index);
      const carried = this.topics[this.before[index] ?? -1];
      const own = mentions[index]?.sort((a, b) => a.start - b.start) ?? [];
      const first = own.find((mention) => this.subjects.has(mention.entity) || mention.start - start <= OPENING);
      const refersBack = DESCRIPTION.test(text) || PRONOUN.test(text.slice(0, (first?.start ?? Infinity) - start));
      const opens = first !== undefined && first.start - start <= OPENING;
      const isValue = !opens && block.kind === "item" && own.filter(({ entity }) => entity !== carried).length < 2;
      this.topics[index] = opens || !(refersBack || isValue) ? (first?.entity ?? carried) : (carried ?? first?.entity);
    });
  }

  isEntity(value: string): boolean {
    return this.subjects.has(value) || isName(value);
  }

  /** In full, or by a word that is no other's. */
  names(entity: string, sentence: number): boolean {
    return this.named[sentence]?.has(entity) ?? false;
  }

  topic(sentence: number): string | undefined {
    return this.topics[sentence];
  }

  /** Whether it has a pronoun or is an item, so that its subject may be unspoken. */
  refersBack(sentence: number): boolean {
    return this.leadOf(sentence) !== undefined || PRONOUN.test(this.passage.sentence(sentence));
  }

  /** The line before an item's list, if that is a heading or ends in a colon. */
  introducing(sentence: number): number | undefined {
    const lead = this.leadOf(sentence) ?? -1;
    const isHeading = this.passage.sentences[lead]?.block.kind === "heading";
    return isHeading || this.passage.sentence(lead).endsWith(":") ? lead : undefined;
  }

  private leadOf(sentence: number): number | undefined {
    const { block } = this.passage.sentences[sentence] ?? {};
    const before = this.before[sentence];
    return block?.kind === "item" && this.passage.sentences[before ?? -1]?.block !== block ? before : undefined;
  }

  /**
   * What a reader needs to find these entities in the sentence: the earlier sentences, or only a name where there is
   * no one else whom a pronoun could mean.
   */
  contextFor(entities: readonly string[], sentence: number): { name?: string; sentences: number[] } {
    const [lead, before] = [this.leadOf(sentence), this.before[sentence]];
    const own = lead === undefined ? [sentence] : [lead, sentence];
    const unnamed = entities.filter((entity) => !own.some((index) => this.names(entity, index)));
    const [only] = unnamed;
    if (only === undefined || before === undefined) return { sentences: own };
    const hasRival = [...(this.named[before] ?? [])].some((other) => other !== only && this.subjects.has(other));
    if (unnamed.length === 1 && only === this.topics[before] && this.refersBack(sentence) && !hasRival)
      return { name: only, sentences: own };
    const naming = unnamed.flatMap((entity) => this.lastNaming(entity, before) ?? []);
    return { sentences: [...new Set([...naming, before, sentence])].sort((a, b) => a - b) };
  }

  private lastNaming(entity: string, from: number): number | undefined {
    let at: number | undefined = from;
    for (let steps = 0; at !== undefined && steps < REACH; steps++, at = this.before[at])
      if (this.names(entity, at)) return at;
    return undefined;
  }
}

export const isName = (value: string): boolean =>
  !isFigure(value) && (/^[\p{Lu}\p{Lo}]/u.test(value) || (/^\S+$/.test(value) && !isEnglishWord(value)));

function* mentionsIn(passage: Passage, subjects: ReadonlySet<string>): Generator<Mention> {
  const entities = new Set([...subjects, ...passage.facts.map(({ object }) => object).filter(isName)]);
  const owners = new Map<string, string | null>();
  for (const entity of entities) {
    for (const { start } of passage.ownPlaces(entity)) yield { entity, start };
    for (const { kind, key } of tokenise(entity))
      if (kind === "word" && !isGrammar(key))
        owners.set(key, (owners.get(key) ?? entity) === entity && owners.get(key) !== null ? entity : null);
  }
  for (const { key, start } of passage.mentions.tokens) {
    const entity = owners.get(key);
    if (entity && !passage.isInName(start) && /\p{Lu}/u.test(passage.text.charAt(start))) yield { entity, start };
  }
}
