export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);

const MONTH = `(?:${MONTHS.join("|")}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\\.?)`;
const DAY = "(?:[12]\\d|3[01]|0?[1-9])(?:st|nd|rd|th)?";
const GAP = "(?: ?, ?| )(?:of )?";
const ISO = "[0-2]\\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\\d|3[01])";
/** Only where a day past 12 shows which number is the month. */
const SLASHED =
  "(?:(?:1[3-9]|2\\d|3[01]) ?/ ?(?:1[0-2]|0?[1-9])|(?:1[0-2]|0?[1-9]) ?/ ?(?:1[3-9]|2\\d|3[01])) ?/ ?\\d{4}";
const MIDNIGHT = "(?:T00:00:00(?:\\.0+)?Z?)?";

/** A date with a year, as English writes it. Match it without regard to case. */
export const DATE = `(?:${ISO}${MIDNIGHT}|${SLASHED}|${DAY}${GAP}${MONTH}${GAP}\\d{4}|${MONTH}(?: (?:the )?${DAY})?${GAP}\\d{4}|${MONTH} ${DAY} \\(\\d{4}(?=\\)))(?![\\p{L}\\p{N}])`;

/** `1894-06-17`, or `1894-06` without a day, from a match of `DATE`. */
export function dateKey(date: string): string {
  if (/^\d{4}-/.test(date)) return date.slice(0, 10);
  const named = MONTHS.findIndex((name) => date.toLowerCase().includes(name.slice(0, 3).toLowerCase())) + 1;
  const numbers = (date.slice(0, -4).match(/\d+/g) ?? []).map(Number).sort((a, b) => a - b);
  const [month, day] = named ? [named, ...numbers] : numbers;
  return [date.slice(-4), month, day].flatMap((part) => (part ? String(part).padStart(2, "0") : [])).join("-");
}

const ISO_DAY = new RegExp(`^${ISO}${MIDNIGHT}$`);
const ISO_MOMENT = new RegExp(
  `^(${ISO})[T ](\\d\\d:\\d\\d)(?::00(?:\\.0+)?|(:\\d\\d(?:\\.\\d+)?))?(Z|[+-]\\d\\d:\\d\\d)?$`,
);

/** `1894-06-17` as "June 17, 1894": a model copies better than it converts. Other values stay. */
export function dateInWords(value: string): string {
  if (!ISO_DAY.test(value)) return value;
  return `${MONTHS[Number(value.slice(5, 7)) - 1]} ${Number(value.slice(8, 10))}, ${value.slice(0, 4)}`;
}

/** As `dateInWords`, and `2021-03-04T09:30:00Z` as "March 4, 2021 at 09:30 UTC". */
export function momentInWords(value: string): string {
  const [, day, time, seconds = "", zone] = ISO_MOMENT.exec(value) ?? [];
  if (!day || dateInWords(value) !== value) return dateInWords(value);
  return `${dateInWords(day)} at ${time}${seconds}${zone ? ` UTC${zone.replace(/^Z$|^\+00:00$/, "")}` : ""}`;
}
