import { remember } from "../../core/remember.js";
import { isFlag, mapValues, readingOf, valuesOf, type Fact } from "../fact.js";
import { Discourse } from "../text/discourse.js";
import type { Range } from "../text/mentions.js";
import type { Passage } from "../text/passage.js";
import { isProse } from "../text/prose.js";
import { STAND_INS } from "../text/stand-ins.js";
import { tokenise } from "../text/tokens.js";

type Edit = Range & { text: string };

export interface Question {
  premise: string;
  hypothesis: string;
}

/** In characters. A longer sentence would not fit the model's window beside its readings. */
const LONGEST_SENTENCE = 20_000;
const LONGEST_PREMISE = 600;
const LONGEST_CONTEXT = 300;
/** Of a list whose items were each found stated, only so many are read again as part of their sentence. */
const ITEMS_READ = 4;

const RELATIVE = /^,? (which|who|whose|where) (.*)$/;

/** The model is not shown free text, which could pass for the text's own claims, nor names that it cannot tell apart. */
const isOpaque = (value: string): boolean =>
  value.length > 120 || isProse(value) || /(?!\p{Script=Latin}|[µμΩ])\p{L}{2}/u.test(value);

/**
 * Where the text has a name or a figure, in whatever spelling. The exact checks know that "39.90 euros" is €39.90, and
 * "romania" Romania, but the model is unsure, so it is shown the reading's spelling in both.
 */
function respellings({ mentions, text }: Passage, value: string): Range[] {
  if (!/\d|\p{Lu}.{2}/u.test(value)) return [];
  const unitsIn = (words: string): string =>
    tokenise(words)
      .map(({ units }) => units.join())
      .join();
  const units = unitsIn(value);
  return mentions.whole(value).filter(({ start, end }) => {
    const written = text.slice(start, end);
    // "Third" and "5-year" are other parts of speech than 3 and 5 years.
    const isInflected = /^\d/.test(value) && /^\p{L}|^\d+(?:st|nd|rd|th|-\p{L}+)$/u.test(written);
    const isCut = value.endsWith(")") && !written.endsWith(")");
    return written === value || (!isInflected && !isCut && unitsIn(written) === units);
  });
}

/** Words what the entailment model is asked about a text, in checking and in training alike. */
export class Questions {
  readonly discourse: Discourse;
  private readonly standIns = new Map<string, string>();
  private readonly edits = new Map<number, Edit[]>();
  private readonly shown = new Map<number, string>();

  constructor(private readonly passage: Passage) {
    this.discourse = new Discourse(passage);
    for (const value of new Set(passage.facts.flatMap(valuesOf))) {
      const places = isOpaque(value) ? passage.mentions.whole(value) : respellings(passage, value);
      if (places.length > 0 && isOpaque(value)) {
        const count = this.standIns.size;
        this.standIns.set(value, `${STAND_INS[count % STAND_INS.length]}${Math.floor(count / STAND_INS.length) || ""}`);
      }
      for (const place of places)
        remember(this.edits, passage.sentenceAt(place.start), () => []).push({ ...place, text: this.value(value) });
    }
  }

  isTooLong(sentence: number): boolean {
    return this.sentence(sentence).length > LONGEST_SENTENCE;
  }

  /** Does the sentence, with what its pronouns need, say what `asked` reads as? */
  states(fact: Fact, sentence: number, asked = fact): Question {
    const { name, sentences } = this.discourse.contextFor(this.endsOf(fact), sentence);
    const context = sentences.slice(0, -1).map((index) => this.sentence(index).slice(0, LONGEST_CONTEXT));
    const own = around(this.sentence(sentence), this.value(fact.object));
    return { premise: about(name && this.value(name), [...context, own].join(" ")), hypothesis: this.reading(asked) };
  }

  /**
   * The same of a relative clause on one of the fact's ends, as a sentence of its own. The model is apt to give
   * "in Iraq, whose leader is Masum" to the subject of the main clause.
   */
  statesInClause(fact: Fact, sentence: number): Question | undefined {
    const text = this.sentence(sentence);
    const [subject, object] = [this.value(fact.subject), this.value(fact.object)];
    for (const [head, other] of text.length > LONGEST_PREMISE
      ? []
      : ([
          [subject, object],
          [object, subject],
        ] as const)) {
      for (const after of text.split(head).slice(1)) {
        const [, pronoun, rest = ""] = RELATIVE.exec(after) ?? [];
        const end = rest.replaceAll(other, "_".repeat(other.length)).search(/[,;] |\.?$/);
        const clause = rest.slice(0, end);
        if (!pronoun || !(isFlag(fact) ? head === subject : clause.includes(other))) continue;
        const opening = pronoun === "whose" ? `${head}'s` : pronoun === "where" ? `In ${head},` : head;
        return { premise: `${opening} ${clause}.`, hypothesis: this.reading(fact) };
      }
    }
    return undefined;
  }

  /** Do the facts say all that the sentence does? `stated` are those that it was found to state. It is read without `dropped`. */
  supports(
    sentence: number,
    stated: readonly Fact[],
    others: readonly Fact[] = [],
    dropped: readonly Range[] = [],
  ): Question {
    const { discourse } = this;
    // An item that states nothing by itself may only go on with the line that introduces it.
    const lead = stated.length === 0 ? discourse.introducing(sentence) : undefined;
    const isUnnamed = (entity: string): boolean =>
      !discourse.names(entity, sentence) && (lead === undefined || !discourse.names(entity, lead));
    const meant = stated.length > 0 ? stated.flatMap((fact) => this.endsOf(fact)) : [discourse.topic(sentence) ?? []];
    const [name, second] = new Set(discourse.refersBack(sentence) ? meant.flat().filter(isUnnamed) : []);

    let claim = dropped.length === 0 ? this.sentence(sentence) : this.edited(sentence, dropped);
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

  /** Both ways in one question: does the sentence say all of these facts, and no more than they and `kinds` do? */
  tellsJust(sentence: number, stated: readonly Fact[], kinds: readonly Fact[] = []): Question {
    const ends = new Set(stated.flatMap((fact) => this.endsOf(fact)));
    const { name, sentences } = this.discourse.contextFor([...ends], sentence);
    const context = sentences.slice(0, -1).map((index) => this.sentence(index).slice(0, LONGEST_CONTEXT));
    const readings = (facts: readonly Fact[]): string => facts.map((fact) => this.reading(fact)).join(" ");
    return {
      premise: readings(stated) + (kinds.length > 0 ? ` (${readings(kinds)})` : ""),
      hypothesis: `${context.length > 0 ? `(${context.join(" ")}) ` : ""}Exactly: ${about(name && this.value(name), this.sentence(sentence))}`,
    };
  }

  /** Does a clause, as a sentence, say just what the reading does, in words that suit its subject and its value? */
  putsWell(fact: Fact): Question {
    return { premise: this.reading(fact), hypothesis: `Well put: ${this.sentence(0)}` };
  }

  /** Would an editor leave the sentence as it is? */
  readsWell(sentence: number): Question {
    return { premise: this.sentence(sentence), hypothesis: "Well written." };
  }

  private endsOf(fact: Fact): string[] {
    return !isFlag(fact) && this.discourse.isEntity(fact.object) ? [fact.subject, fact.object] : [fact.subject];
  }

  private sentence(index: number): string {
    return remember(this.shown, index, () => this.edited(index, []));
  }

  private edited(sentence: number, dropped: readonly Range[]): string {
    const { start = 0, end = 0 } = this.passage.sentences[sentence] ?? {};
    const edits = [...(this.edits.get(sentence) ?? []), ...dropped.map((range) => ({ ...range, text: "" }))];
    let [text, from] = ["", start];
    for (const edit of edits.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (edit.start < from) continue;
      text += this.passage.text.slice(from, edit.start) + edit.text;
      from = edit.end;
    }
    // Some systems print their tokens apart.
    return (text + this.passage.text.slice(from, end))
      .replace(/\s+/g, " ")
      .replace(/ (?=[,.;:)](?: |$))|(?<=\() /g, "")
      .replaceAll(" ' s ", "'s ");
  }

  private value(value: string): string {
    return this.standIns.get(value) ?? value;
  }

  private reading(fact: Fact): string {
    return readingOf(mapValues(fact, (value) => this.value(value)));
  }
}

/** So many facts show what kind of thing their subject is. */
const TELLING = 4;
/** It could name a person or a thing, so that the facts decide. */
export const NEUTRAL_NAME = "Tessvik Orne";

/** Is the subject of these facts a person, who is never "it"? */
export function isPerson(facts: readonly Fact[]): Question {
  const shown = (value: string): string => (isOpaque(value) ? (STAND_INS[0] as string) : value);
  const telling = facts.slice(0, TELLING).map((fact) => mapValues(fact, shown));
  return { premise: telling.map(readingOf).join(" "), hypothesis: `${telling[0]?.subject} is a person.` };
}

const about = (name: string | undefined, text: string): string => (name ? `${name}: ${text}` : text);

/** Of a long sentence, its opening and the stretch that has the value. */
function around(sentence: string, value: string): string {
  if (sentence.length <= LONGEST_PREMISE) return sentence;
  const [third, at] = [LONGEST_PREMISE / 3, sentence.indexOf(value)];
  if (at < 2 * third) return sentence.slice(0, LONGEST_PREMISE);
  return `${sentence.slice(0, third)} … ${sentence.slice(at - third, at + value.length + third)}`;
}
