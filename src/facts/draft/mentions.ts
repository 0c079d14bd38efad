import { capital } from "../../core/language/fold.js";
import { isLink } from "../wording/words.js";
import type { Cast } from "./cast.js";
import type { Grouped } from "./grouping.js";
import { isNamed } from "./sentence.js";

/** A name takes no article where it is part of a noun phrase, or is only cited. */
const BEFORE_BARE =
  /(?:\b(?:an?|the|its|no|their|his|her)(?: (?!(?:of|in|on|at|by|to|for|from|with|as|is|are|was|were|and|that|who|which|than|against|into) )[^\s,]+)*|\b(?:known as|called|named|titled|(?:name|title|nickname|brand|model|label) (?:is|was))) $|["(]$/;

/** That of "Acme Inc." stays. */
const withoutStop = (sentence: string): string =>
  sentence.replace(/(?<!\b(?:Inc|Ltd|Co|Corp|Jr|Sr|\p{L}\.\p{L}))\.$/u, "");

/** Puts names into one paragraph's sentences: each in full once, then as a pronoun or a short form where that is clear. */
export class Mentions {
  /** By name, the last sentence that spoke of it. */
  private readonly named = new Map<string, number>();
  private count = 0;
  /** What a pronoun would be taken for. */
  private topic?: string;
  /** The last sentence named another thing, which "it" as an object could be taken for. */
  private hasRival = false;
  /** How many sentences running have had a pronoun for their subject. */
  private run = 0;

  constructor(private readonly cast: Cast) {}

  /** `aside` is what a relative clause at the sentence's end is about. It goes on from a sentence that it comes `after`. */
  fill(sentence: Grouped, subject: string | undefined, { aside, after }: { aside?: string; after?: string }): string {
    const values: Record<string, string> = Object.assign({}, ...sentence.clauses.map((clause) => clause.values));
    this.count++;
    const words = after === undefined ? sentence.words : `, and ${sentence.words}`;
    const other = this.topic !== subject && !aside && after === undefined ? this.topic : undefined;
    // "borrowed Salt Hours and has not returned it"
    let last: string | undefined;
    const text = words.replace(/\{@('s)?\}|\{\d\w*\}/g, (slot, owns: string | undefined, at: number) => {
      const value = values[slot];
      if (value === undefined) return this.subject(subject ?? "", sentence, at === 0, Boolean(owns));
      const { pronouns } =
        value === last && !/^,|^ \p{Ll}/u.test(words.slice(at + slot.length)) ? this.cast.of(value) : {};
      if (this.cast.isEntity(value)) last = value;
      const named =
        value === subject ? this.cast.of(value).name : (pronouns?.object ?? this.object(value, words, at, slot, other));
      return at === 0 ? this.opening(value, named) : named;
    });
    const [mine, theirs] = [subject, aside].map((name) => (name === undefined ? undefined : this.cast.of(name)));
    const isClouded = after !== undefined || (theirs && (theirs.relative === mine?.relative || !theirs.relative));
    this.topic = isClouded ? undefined : subject;
    this.hasRival = Object.values(values).some(
      (value) => this.cast.isEntity(value) && this.cast.of(value).relative !== "who",
    );
    const whole = after === undefined ? (words.startsWith("{") ? text : capital(text)) : withoutStop(after) + text;
    return /[.!?]["”]?$/.test(whole) ? whole : `${whole}.`;
  }

  /** Whether a short form will do. A surname lasts for the paragraph, and "the sofa" for a sentence or two. */
  private mention(name: string): boolean {
    const last = this.named.get(name);
    this.named.set(name, this.count);
    return last !== undefined && (this.cast.of(name).relative === "who" || this.count - last <= 2);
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
      this.topic === name &&
      !sentence.words.includes(" of {@}") &&
      !isNamed(sentence) &&
      !(isWorn && (this.run > 1 || relative !== "who"));
    this.run = isPronoun && opens && !owns ? this.run + 1 : 0;
    if (isPronoun) this.mention(name);
    if (isPronoun) return (opens ? capital : String)(owns ? pronouns.owning : pronouns.own);
    const isShort = this.mention(name) && short;
    const words = isShort ? short : full;
    return (opens ? this.opening(name, words) : words) + (!owns ? "" : isPlural && words.endsWith("s") ? "'" : "'s");
  }

  private object(value: string, words: string, at: number, slot: string, topic: string | undefined): string {
    if (!this.cast.isEntity(value) && !/[sn]\}$/.test(slot)) return value;
    const [before, after] = [words.slice(0, at), words.slice(at + slot.length)];
    const isFresh = this.mention(value);
    const [, next = ""] = /^ (\p{Ll}+)/u.exec(after) ?? [];
    const describes = at > 0 && !/[sn]\}$/.test(slot) && next !== "" && !isLink(next) && !/^(?:and|or|but)$/.test(next);
    if (BEFORE_BARE.test(before) || describes || after.startsWith("-")) return value;
    const { name, short, pronouns } = this.cast.of(value);
    if (isFresh && short) return short;
    const isIt =
      topic === value &&
      !this.hasRival &&
      after === "" &&
      pronouns &&
      !/ (?:of|for|in|on|at|is|was) $/.test(before) &&
      !before.includes(",");
    return isIt ? pronouns.object : name;
  }
}
