import { isFiller } from "../../core/language/units.js";
import { remember } from "../../core/remember.js";
import { firstIndex } from "../text/mentions.js";
import type { Token } from "../text/tokens.js";

/** Each unit as a multiple of the smallest of its kind. */
const MULTIPLES: Record<string, number>[] = [
  { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 },
  { month: 1, year: 12 },
  { millimetre: 1, centimetre: 10, metre: 1000, kilometre: 1e6 },
  { milligram: 1, gram: 1000, kilogram: 1e6, tonne: 1e9 },
  { millilitre: 1, litre: 1000 },
];
const DOLLARS = ["aud", "cad", "nzd", "sgd", "hkd"];
const HEDGE = /\b(?:about|around|roughly|approximately|some|nearly|almost|over|under|than|close to) $|~ ?$/i;
/** How far a hedged number may be from the true one. */
const ROUNDING = 0.05;

const MONTH = new Intl.DateTimeFormat("en", { month: "long", timeZone: "UTC" });
export const monthOf = ({ kind, key }: Token): string =>
  kind === "date" ? MONTH.format(Date.UTC(2000, Number(key.slice(5, 7)) - 1)).toLowerCase() : key;

const keyOf = (amount: number): string => String(Number(amount.toPrecision(12)));

/**
 * A graph's numbers and dates, each with its units, and the other forms in which a text may fairly give them. Whether
 * such a form is told of the right thing is for the entailment model to say.
 */
export class Figures {
  private readonly unitsOf = new Map<string, Set<string>>();
  private readonly days = new Set<string>();
  /** Units that are values of their own, as in a column of currencies. */
  private readonly loose = new Set<string>();
  private sorted?: { amount: number; key: string }[];

  /** `implied` are the units that its predicate names. */
  add(token: Token, implied: readonly string[]): void {
    const { kind, key } = token;
    const units = [...new Set([...token.units, ...implied])];
    const note = (form: string, own = units): void => {
      const known = remember(this.unitsOf, form, () => new Set<string>());
      for (const unit of own) known.add(unit);
    };
    note(key, units.some((unit) => DOLLARS.includes(unit)) ? [...units, "dollar"] : units);
    if (kind === "date") {
      for (const length of [7, 4]) note(key.slice(0, length));
      this.days.add(`${monthOf(token)} ${Number(key.slice(8))}`);
    }
    if (kind !== "number") return;
    // "Fell by 2%" tells a change of -2%.
    if (key.startsWith("-") && units.length > 0) note(key.slice(1));
    if (key.startsWith("0.") && units.length === 0) note(keyOf(100 * Number(key)), ["percent"]);
    const [unit = ""] = units;
    const sizes = units.length === 1 ? MULTIPLES.find((each) => Object.hasOwn(each, unit)) : undefined;
    for (const [other, size] of Object.entries(sizes ?? {}))
      note(keyOf((Number(key) * (sizes?.[unit] ?? 0)) / size), [other]);
  }

  addUnit(unit: string): void {
    this.loose.add(unit);
  }

  /** Undefined if the graph has no such figure. Otherwise, whether it has it with these units. */
  backs({ key, units }: Token): boolean | undefined {
    const known = this.unitsOf.get(key);
    return (
      known && units.every((unit) => isFiller(unit) || known.has(unit) || (known.size === 0 && this.loose.has(unit)))
    );
  }

  /** Whether it is a date's day near that date's month, as in "18 to 20 May". */
  isDay({ key }: Token, near: readonly Token[]): boolean {
    return near.some((other) => this.days.has(`${monthOf(other)} ${key}`));
  }

  /** Whether it is one of the graph's numbers, rounded and said to be, as in "about 48,000". */
  isRounded(token: Token, before: string): boolean {
    if (!HEDGE.test(before)) return false;
    this.sorted ??= [...this.unitsOf.keys()]
      .map((key) => ({ amount: Number(key), key }))
      .filter(({ amount }) => amount > 0)
      .sort((a, b) => a.amount - b.amount);
    const amount = Number(token.key);
    const next = firstIndex(this.sorted, (each) => each.amount >= amount);
    return this.sorted
      .slice(Math.max(0, next - 2), next + 2)
      .some((each) => Math.abs(each.amount - amount) <= ROUNDING * amount && this.backs({ ...token, key: each.key }));
  }
}
