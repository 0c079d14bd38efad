// Two columns that give the ends of one span are told as that span.
import { formOf, isTime } from "../phrases/forms.js";
import { articleFor } from "../wording/inflect.js";
import { type Clause, together } from "./clause.js";

/** A lower school is no minimum, and nor is a low pressure alarm. */
const LOWER = /\b(?:min|minimum|lowest|start|from|low(?= estimate| price)|(?<=estimate |price )low)\b/i;
const UPPER = /\b(?:max|maximum|highest|end|to|until|high(?= estimate| price)|(?<=estimate |price )high)\b/i;

/** Its currency, scale and unit. */
const measureOf = (figure: string): string => figure.replace(/[-−]?\d[\d,.]*/, "_").replace(/s$/, "");

const sizeOf = (figure: string): number => Number(/-?\d[\d.]*/.exec(figure.replaceAll(",", "").replace("−", "-")));

function wordsOfSpan(lower: Clause, upper: Clause): string | undefined {
  const [[from, least] = ["", ""], [to, most] = ["", ""], ...more] = [lower, upper].flatMap(({ values }) =>
    Object.entries(values),
  );
  const form = formOf(least);
  if (!to || more.length > 0) return undefined;
  if (isTime(form) && isTime(formOf(most)))
    return lower.words.endsWith(` from ${from}`) && Date.parse(least) < Date.parse(most)
      ? `${lower.words} to ${to}`
      : undefined;
  const isRising =
    /^(?:number|money|amount)$/.test(form) && measureOf(least) === measureOf(most) && sizeOf(least) < sizeOf(most);
  if (!isRising) return undefined;
  if (upper.words.includes(` up to ${to}`)) return upper.words.replace(`up to ${to}`, `${from} to ${to}`);
  const [, noun, rest] = /^has an? (?:maximum|high) ([^{]+) of \{\d+\}(.*)$/.exec(upper.words) ?? [];
  return noun && `has ${articleFor(noun)} ${noun}${form === "money" ? "" : " range"} of ${from} to ${to}${rest}`;
}

const isEnd = (clause: Clause, end: RegExp): boolean =>
  end.test(clause.source) && !clause.isFixed && !clause.standsAlone && !clause.isCompound;

/** "takes {0} to {1} players", for `min players` and `max players`. */
export function withSpans(clauses: readonly Clause[]): readonly Clause[] {
  const left = [...clauses];
  for (const lower of clauses.filter((clause) => isEnd(clause, LOWER))) {
    const name = lower.source.replace(LOWER, "|");
    const upper = left.find((clause) => isEnd(clause, UPPER) && clause.source.replace(UPPER, "|") === name);
    const words = upper && upper !== lower && left.includes(lower) && wordsOfSpan(lower, upper);
    if (!words) continue;
    const shape = words.startsWith(lower.words) ? lower.shape : upper.shape;
    left[left.indexOf(lower)] = { ...together([lower, upper], words, false), shape };
    left.splice(left.indexOf(upper), 1);
  }
  return left;
}
