import { groupBy } from "../../core/group-by.js";
import type { Cited } from "../fact.js";
import type { Cast } from "./cast.js";
import { type Clause, together } from "./clause.js";
import { grouped } from "./grouping.js";
import { Mentions, NO_PRONOUN } from "./mentions.js";
import { isDenial } from "./merge.js";
import { isDeath } from "./past.js";
import { tailOf } from "./sentence.js";
import { type Turn, turnsOf } from "./turns.js";

export type Composed = Cited & { isRepaired: boolean };

/** In words. A longer sentence is not set beside another. */
const SHORT = 14;

/** The name that a clause ends in, if it has just one. */
function endOf({ words, values, isCompound, standsAlone }: Clause): string | undefined {
  const [slot = ""] = /\{\d+s?\}$/.exec(words) ?? [];
  return isCompound || standsAlone ? undefined : values[slot];
}

/** The second can then end in a pronoun. */
const endsAlike = (second: Clause, first: Clause): boolean =>
  endOf(second) !== undefined &&
  endOf(second) === endOf(first) &&
  !NO_PRONOUN.test(second.words.replace(/\{\d+s?\}$/, ""));

/** "has the student number {0}", since "Roe's student number is {0}" would need the name again. */
function withVerb(clause: Clause, cast: Cast): Clause {
  const [, noun, slot] = /^([^{]+) is (\{\d+\})$/.exec(clause.words) ?? [];
  const isCode = clause.shape === "owned" && clause.topic === "identifier" && !clause.isFixed;
  return noun && isCode && !cast.of(clause.subject).pronouns
    ? { ...clause, shape: "verb", words: `has the ${noun} ${slot}` }
    : clause;
}

/** Tells one paragraph. Subjects come in their turns, unless one is what the last sentence ended in. */
export function compose(clauses: readonly Clause[], cast: Cast, lot: number): Composed[] {
  const left = new Set(
    turnsOf(
      clauses.map((clause) => withVerb(clause, cast)),
      cast,
    ),
  );
  const turnsOn = groupBy(left, ({ subject }) => subject);
  const untold = (name: string | undefined): Turn | undefined =>
    name === undefined ? undefined : turnsOn.get(name)?.find((turn) => left.has(turn));
  const mentions = new Mentions(cast);
  const sentences: Composed[] = [];
  let parallel: Clause | undefined;

  for (let [turn] = left; turn;) {
    left.delete(turn);
    const { subject, clauses: own } = turn;
    const asides = own.flatMap((host) => {
      const isRepeated = own.some((other) => other !== host && Object.values(other.values).includes(endOf(host) ?? ""));
      // A clause that gains an aside moves to the end, which is no place for an origin, nor after a denial or a death.
      const later = own.slice(own.indexOf(host) + 1);
      const staysPut = later.some(
        (other) => isDeath(other) || isDenial(other.words) || (host.topic === "origin" && other.topic !== "origin"),
      );
      const aside = isRepeated || staysPut ? undefined : untold(endOf(host));
      if (!aside) return [];
      const who = cast.of(aside.subject as string);
      // Or the next sentence would open with the very name that this one ends in.
      const isAwkward =
        host === own.at(-1) && !who.short && !(who.pronouns && cast.of(subject ?? "").relative === "who");
      for (const count of [aside.clauses.length, ...(isAwkward ? [2, 1] : [])]) {
        const tail = tailOf(aside.clauses.slice(0, count), who);
        if (tail) return [{ aside, tail, host, count }];
      }
      return [];
    });
    const { aside, tail = "", host, count } = asides.at(-1) ?? {};
    const closing = aside &&
      host && { ...together([host, ...aside.clauses.slice(0, count)], host.words + tail, false), isCompound: false };
    const last = (aside?.clauses.slice(0, count) ?? own).at(-1) as Clause;
    if (aside) aside.clauses = aside.clauses.slice(count);
    if (aside?.clauses.length === 0) left.delete(aside);
    const told = closing ? [...own.filter((clause) => clause !== host), closing] : own;
    const drafts = grouped(told, { who: cast.of(subject ?? ""), closing }, lot);

    // "Ash weighs 2 kg, and Birch weighs 3 kg." "Ash sells to Elm, and Birch buys from it."
    const [only, ...others] = own;
    const isSimple = subject !== undefined && !aside && others.length === 0 && !only?.standsAlone && !only?.isCompound;
    const simple = isSimple ? only : undefined;
    const isAlike = simple && parallel && (simple.source === parallel.source || endsAlike(simple, parallel));
    const isParallel = isAlike && (sentences.at(-1)?.text.split(" ").length ?? 0) <= SHORT;
    const link = isParallel && isDenial(simple.words) !== isDenial(parallel?.words ?? "") ? "but" : "and";
    parallel = isParallel ? undefined : simple;
    for (const draft of drafts) {
      const before = isParallel ? sentences.pop() : undefined;
      const isAside = closing !== undefined && draft.clauses.includes(closing);
      sentences.push({
        text: mentions.fill(draft, subject, { aside: isAside ? aside?.subject : undefined, after: before?.text, link }),
        facts: [...(before?.facts ?? []), ...draft.clauses.flatMap(({ facts }) => facts)].sort((a, b) => a - b),
        isRepaired: Boolean(before?.isRepaired) || draft.clauses.some(({ isRepaired }) => isRepaired),
      });
    }
    const [next] = left;
    const goesOn = subject !== undefined && next?.subject !== undefined;
    turn = untold(aside?.subject) ?? ((goesOn && untold(endOf(last))) || next);
  }
  return sentences;
}
