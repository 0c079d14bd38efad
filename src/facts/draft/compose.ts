import { groupBy } from "../../core/group-by.js";
import type { Cited } from "../fact.js";
import type { Cast } from "./cast.js";
import type { Clause } from "./clause.js";
import { grouped } from "./grouping.js";
import { Mentions } from "./mentions.js";
import { isDenial, together } from "./merge.js";
import { tailOf } from "./sentence.js";
import { isDeath, type Turn, turnsOf } from "./turns.js";

export type Composed = Cited & { isRepaired: boolean };

/** In words. A longer sentence is not set beside another. */
const SHORT = 14;

/** The name that a clause ends in, if it has just one. */
function endOf({ words, values, isCompound, standsAlone }: Clause): string | undefined {
  const [slot = ""] = /\{\d+s?\}$/.exec(words) ?? [];
  return isCompound || standsAlone ? undefined : values[slot];
}

/** Tells one paragraph. Subjects come in their turns, unless one is what the last sentence ended in. */
export function compose(clauses: readonly Clause[], cast: Cast, lot: number): Composed[] {
  const left = new Set(turnsOf(clauses));
  const turnsOn = groupBy(left, ({ subject }) => subject);
  const untold = (name: string | undefined): Turn | undefined =>
    name === undefined ? undefined : turnsOn.get(name)?.find((turn) => left.has(turn));
  const mentions = new Mentions(cast);
  const sentences: Composed[] = [];
  let parallel: string | undefined;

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
      const tail = aside && tailOf(aside.clauses, cast.of(aside.subject as string));
      return aside && tail ? [{ aside, tail, host }] : [];
    });
    const { aside, tail = "", host } = asides.at(-1) ?? {};
    const closing = aside &&
      host && { ...together([host, ...aside.clauses], host.words + tail, false), isCompound: false };
    if (aside) left.delete(aside);
    const told = closing ? [...own.filter((clause) => clause !== host), closing] : own;
    const drafts = grouped(told, { who: cast.of(subject ?? ""), isFirst: true, closing }, lot);

    // "Ash weighs 2 kg, and Birch weighs 3 kg."
    const [only, ...others] = own;
    const likeness =
      subject !== undefined && !aside && others.length === 0 && !only?.standsAlone && !only?.isCompound
        ? only?.source
        : undefined;
    const isParallel =
      likeness !== undefined && likeness === parallel && (sentences.at(-1)?.text.split(" ").length ?? 0) <= SHORT;
    parallel = isParallel ? undefined : likeness;
    for (const draft of drafts) {
      const before = isParallel ? sentences.pop() : undefined;
      const isAside = closing !== undefined && draft.clauses.includes(closing);
      sentences.push({
        text: mentions.fill(draft, subject, { aside: isAside ? aside?.subject : undefined, after: before?.text }),
        facts: [...(before?.facts ?? []), ...draft.clauses.flatMap(({ facts }) => facts)].sort((a, b) => a - b),
        isRepaired: Boolean(before?.isRepaired) || draft.clauses.some(({ isRepaired }) => isRepaired),
      });
    }
    const [next] = left;
    const last = (aside ?? turn).clauses.at(-1) as Clause;
    turn = (subject !== undefined && next?.subject !== undefined && untold(endOf(last))) || next;
  }
  return sentences;
}
