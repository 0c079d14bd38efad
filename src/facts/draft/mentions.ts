import { capital } from "../../core/language/fold.js";
import { isLink } from "../wording/words.js";
import type { Cast } from "./cast.js";
import type { Grouped } from "./grouping.js";
import { isNamed } from "./sentence.js";

/** A name takes no article where it is part of a noun phrase, or is only cited. */
const BEFORE_BARE =
  /(?:\b(?:an?|the|its|no|their|his|her)(?: (?!(?:of|in|on|at|by|to|for|from|with|as|is|are|was|were|and|that|who|which|than|against|into) )[^\s,]+)*|\b(?:known as|called|named|titled|(?:name|title|nickname|brand|model|label) (?:is|was))) $|["(]$/;

/** "a trustee of it" and "interns at it" are not English, but "depends on it" is. */
export const NO_PRONOUN =
  /(?: (?:of|at|is|was|and|or)|(?<!(?:depend|rel[iy]|prey|feed|fed|act|star|appear|invest|perform|feature)\w{0,3}) [io]n|,) $/;

/** That of "Acme Inc." stays. */
const withoutStop = (sentence: string): string =>
  sentence.replace(/(?<!\b(?:Inc|Ltd|Co|Corp|Jr|Sr|\p{L}\.\p{L}))\.$/u, "");

/** How a sentence is tied to others. */
interface Joint {
  /** What a relative clause at its end is about. */
  aside?: string;
  /** The sentence that it goes on from, with the `link` between them. */
  after?: string;
  link: "and" | "but";
}

/** Puts names into one paragraph's sentences: each in full once, then as a pronoun or a short form where that is clear. */
export class Mentions {
  /** By name, the last sentence that spoke of it. */
  private readonly named = new Map<string, number>();
  private count = 0;
  /** What a pronoun would be taken for. */
  private topic?: string;
  /** The entities of the last sentence. */
  private latest: string[] = [];
  /** The one that it ended in, which is the next most in mind after its subject. */
  private ending?: string;
  /** How many sentences running have had a pronoun for their subject. */
  private run = 0;

  constructor(private readonly cast: Cast) {}

  fill(sentence: Grouped, subject: string | undefined, { aside, after, link }: Joint): string {
    const values: Record<string, string> = Object.assign({}, ...sentence.clauses.map((clause) => clause.values));
    this.count++;
    const words = after === undefined ? sentence.words : `, ${link} ${sentence.words}`;
    const entities = [subject ?? "", ...Object.values(values).filter((value) => this.cast.isEntity(value))];
    // A pronoun as an object may stand only for what is in mind, and what nothing else nearby could be.
    const isClear = (name: string): boolean =>
      !aside && [this.topic, this.ending].includes(name) && this.isAlone(name, [...this.latest, ...entities.slice(1)]);
    // "borrowed Salt Hours and has not returned it"
    let last: string | undefined;
    const text = words.replace(/\{@('s)?\}|\{\d\w*\}/g, (slot, owns: string | undefined, at: number) => {
      const value = values[slot];
      if (value === undefined) return this.subject(subject ?? "", sentence, at === 0, Boolean(owns));
      const { pronouns } =
        value === last && !NO_PRONOUN.test(words.slice(0, at)) && !/^,|^ \p{Ll}/u.test(words.slice(at + slot.length))
          ? this.cast.of(value)
          : {};
      if (this.cast.isEntity(value)) last = value;
      const named =
        value === subject
          ? (aside && this.cast.of(value).short) || this.cast.of(value).name
          : (pronouns?.object ?? this.object(value, words, at, slot, isClear(value)));
      return at === 0 ? this.opening(value, named) : named;
    });
    const [mine, theirs] = [subject, aside].map((name) => (name === undefined ? undefined : this.cast.of(name)));
    const isClouded = after !== undefined || (theirs && (theirs.relative === mine?.relative || !theirs.relative));
    this.topic = isClouded ? undefined : subject;
    this.latest = after === undefined ? entities : [...this.latest, ...entities];
    this.ending = values[/\{\d+\}$/.exec(words)?.[0] ?? ""];
    const whole = after === undefined ? (words.startsWith("{") ? text : capital(text)) : withoutStop(after) + text;
    return /[.!?]["”]?$/.test(whole) ? whole : `${whole}.`;
  }

  /** Whether none of the others could take its pronoun. A firm or a team may be "it" or "they". */
  private isAlone(name: string, others: readonly string[]): boolean {
    const own = this.cast.of(name);
    return others.every((other) => {
      const { relative = own.relative, pronouns = own.pronouns } = other ? this.cast.of(other) : {};
      return other === name || relative !== own.relative || (relative === "who" && pronouns !== own.pronouns);
    });
  }

  private endsInOther(name: string): boolean {
    return this.ending !== undefined && this.ending !== name && this.cast.isEntity(this.ending);
  }

  /** Whether a short form will do. A surname lasts for the paragraph, and "the sofa" for a few sentences. */
  private mention(name: string): boolean {
    const last = this.named.get(name);
    this.named.set(name, this.count);
    return last !== undefined && (this.cast.of(name).relative === "who" || this.count - last <= 3);
  }

  private opening(name: string, words: string): string {
    const who = this.cast.of(name);
    return words === who.name ? who.opening : capital(words);
  }

  private subject(name: string, sentence: Grouped, opens: boolean, owns: boolean): string {
    const { pronouns, short, relative, isPlural, name: full } = this.cast.of(name);
    const isWorn = this.run >= (short ? 1 : 3) && opens && !owns;
    const isPronoun =
      pronouns &&
      (this.topic === name || (this.ending === name && this.isAlone(name, this.latest))) &&
      !sentence.words.includes(" of {@}") &&
      !isNamed(sentence) &&
      !(isWorn && (this.run > 1 || relative !== "who"));
    this.run = isPronoun && opens && !owns ? this.run + 1 : 0;
    const isShort = this.mention(name) && short;
    if (isPronoun) return (opens ? capital : String)(owns ? pronouns.owning : pronouns.own);
    const words = isShort ? short : full;
    return (opens ? this.opening(name, words) : words) + (!owns ? "" : isPlural && words.endsWith("s") ? "'" : "'s");
  }

  private object(value: string, words: string, at: number, slot: string, isClear: boolean): string {
    if (!this.cast.isEntity(value) && !/[sn]\}$/.test(slot)) return value;
    const [before, after] = [words.slice(0, at), words.slice(at + slot.length)];
    const isFresh = this.mention(value);
    const [, next = ""] = /^ (\p{Ll}+)/u.exec(after) ?? [];
    const describes = at > 0 && !/[sn]\}$/.test(slot) && next !== "" && !isLink(next) && !/^(?:and|or|but)$/.test(next);
    if (BEFORE_BARE.test(before) || describes || after.startsWith("-")) return value;
    const { name, short, pronouns } = this.cast.of(value);
    const isIt = isClear && pronouns && /^(?:$|,| and )/.test(after) && !NO_PRONOUN.test(before);
    return isIt && (!short || (short.startsWith("the ") && !this.endsInOther(value)) || words.startsWith(", "))
      ? pronouns.object
      : (isFresh && short) || name;
  }
}
