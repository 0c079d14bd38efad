import { remember } from "../../core/remember.js";
import { isFlag, mapValues, readingOf, valuesOf, type Fact } from "../fact.js";
import { Discourse } from "../text/discourse.js";
import type { Passage } from "../text/passage.js";
import { isProse } from "../text/prose.js";
import { STAND_INS } from "../text/stand-ins.js";

export interface Question {
  premise: string;
  hypothesis: string;
}

/** In characters. A longer sentence would not fit the model's window beside its readings. */
export const LONGEST_SENTENCE = 20_000;
const LONGEST_PREMISE = 600;
const LONGEST_CONTEXT = 300;
/** Of a list whose items were each found stated, only so many are read again as part of their sentence. */
const ITEMS_READ = 4;

/** The model is not shown free text, which could pass for the text's own claims, nor names that it cannot tell apart. */
const isOpaque = (value: string): boolean =>
  value.length > 120 || isProse(value) || /(?!\p{Script=Latin}|[µμΩ])\p{L}{2}/u.test(value);

/** Words what the entailment model is asked about a text, in checking and in training alike. */
export class Questions {
  readonly discourse: Discourse;
  private readonly standIns = new Map<string, string>();
  private readonly opaqueIn = new Map<number, string[]>();
  private readonly shown = new Map<number, string>();

  constructor(private readonly passage: Passage) {
    this.discourse = new Discourse(passage);
    const opaque = [...new Set(passage.facts.flatMap(valuesOf))].filter(isOpaque).sort((a, b) => b.length - a.length);
    for (const value of opaque) {
      const places = passage.mentions.whole(value).filter(({ start }) => passage.text.startsWith(value, start));
      if (places.length === 0) continue;
      const count = this.standIns.size;
      this.standIns.set(value, `${STAND_INS[count % STAND_INS.length]}${Math.floor(count / STAND_INS.length) || ""}`);
      for (const sentence of new Set(places.map(({ start }) => passage.sentenceAt(start))))
        remember(this.opaqueIn, sentence, () => []).push(value);
    }
  }

  isTooLong(sentence: number): boolean {
    const hidden = (this.opaqueIn.get(sentence) ?? []).reduce((sum, value) => sum + value.length - 2, 0);
    return this.passage.sentence(sentence).length - hidden > LONGEST_SENTENCE || hidden > 10 * LONGEST_SENTENCE;
  }

  /** Does the sentence, with what its pronouns need, say what `asked` reads as? */
  states(fact: Fact, sentence: number, asked = fact): Question {
    const { name, sentences } = this.discourse.contextFor(this.endsOf(fact), sentence);
    const context = sentences.slice(0, -1).map((index) => this.sentence(index).slice(0, LONGEST_CONTEXT));
    const own = around(this.sentence(sentence), this.value(fact.object));
    return { premise: about(name && this.value(name), [...context, own].join(" ")), hypothesis: this.reading(asked) };
  }

  /** Do the facts say all that the sentence does? `stated` are those that it was found to state. */
  supports(sentence: number, stated: readonly Fact[], others: readonly Fact[] = [], text?: string): Question {
    const { discourse } = this;
    // An item that states nothing by itself may only go on with the line that introduces it.
    const lead = stated.length === 0 ? discourse.leadOf(sentence) : undefined;
    const isUnnamed = (entity: string): boolean =>
      !discourse.names(entity, sentence) && (lead === undefined || !discourse.names(entity, lead));
    const meant = stated.length > 0 ? stated.flatMap((fact) => this.endsOf(fact)) : [discourse.topic(sentence) ?? []];
    const [name, second] = new Set(meant.flat().filter(isUnnamed));

    let claim = text === undefined ? this.sentence(sentence) : this.hide(text, sentence);
    const counts = new Map<string, number>();
    const read = stated.filter((fact) => {
      const list = `${fact.subject}\n${fact.frame}`;
      const shorter = claim.replace(`, ${this.value(fact.object)},`, ",");
      counts.set(list, (counts.get(list) ?? 0) + 1);
      return (counts.get(list) ?? 0) <= ITEMS_READ || claim === (claim = shorter);
    });
    if (lead !== undefined) claim = `${this.sentence(lead).slice(0, LONGEST_CONTEXT)} ${claim}`;
    return {
      premise: [...read, ...others].map((fact) => this.reading(fact)).join(" "),
      hypothesis: about(second === undefined && name ? this.value(name) : undefined, claim),
    };
  }

  private endsOf(fact: Fact): string[] {
    return !isFlag(fact) && this.discourse.isEntity(fact.object) ? [fact.subject, fact.object] : [fact.subject];
  }

  private sentence(index: number): string {
    return remember(this.shown, index, () => this.hide(this.passage.sentence(index), index));
  }

  private hide(text: string, sentence: number): string {
    const values = this.opaqueIn.get(sentence) ?? [];
    return values.reduce((rest, value) => rest.replaceAll(value, this.value(value)), text).replace(/\s+/g, " ");
  }

  private value(value: string): string {
    return this.standIns.get(value) ?? value;
  }

  private reading(fact: Fact): string {
    return readingOf(mapValues(fact, (value) => this.value(value)));
  }
}

const about = (name: string | undefined, text: string): string => (name ? `${name}: ${text}` : text);

/** Of a long sentence, its opening and the stretch that has the value. */
function around(sentence: string, value: string): string {
  if (sentence.length <= LONGEST_PREMISE) return sentence;
  const [third, at] = [LONGEST_PREMISE / 3, sentence.indexOf(value)];
  if (at < 2 * third) return sentence.slice(0, LONGEST_PREMISE);
  return `${sentence.slice(0, third)} … ${sentence.slice(at - third, at + value.length + third)}`;
}
