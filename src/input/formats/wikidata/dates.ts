import type { Literal } from "../draft.js";
import { XSD } from "../rdf/iri.js";

const PRECISION = { millennium: 6, century: 7, decade: 8, year: 9, month: 10, day: 11 };
const ORDINALS: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };
const ordinal = (count: number) =>
  `${count}${ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(count)] ?? "th"}`;

/** No more of a date than is known: Wikidata pads a year out to a day. In its JSON, the year -44 is 44 BC. */
export function dateOf(time: string, precision: number): Literal {
  const [, sign, digits, month, day] = /^(?:\+|(-))?(\d+)-(\d\d)-(\d\d)/.exec(time)!;
  const [year, era] = [Number(digits), sign ? " BC" : ""];
  if (precision < PRECISION.millennium) return { value: `about ${year.toLocaleString("en")}${era}` };
  if (precision === PRECISION.millennium) return { value: `${ordinal(Math.ceil(year / 1000))} millennium${era}` };
  if (precision === PRECISION.century) return { value: `${ordinal(Math.ceil(year / 100))} century${era}` };
  if (precision === PRECISION.decade) return { value: `${year - (year % 10)}s${era}` };
  const padded = `${sign ?? ""}${String(sign ? Math.max(0, year - 1) : year).padStart(4, "0")}`;
  if (precision === PRECISION.year || month === "00") return { value: padded, datatype: `${XSD}gYear` };
  if (precision === PRECISION.month || day === "00")
    return { value: `${padded}-${month}`, datatype: `${XSD}gYearMonth` };
  return { value: `${padded}-${month}-${day}`, datatype: `${XSD}date` };
}

/**
 * A date as Wikidata's RDF and its query service write it, or undefined for any other text. They pad with ones, so
 * without a stated precision the first of a month says only the month, and 1 January only the year.
 */
export function wikidataDate(text: string, stated?: string): Literal | undefined {
  const [, minus, digits, month, day] = /^(?:\+|(-))?(\d{4,})-(\d\d)-(\d\d)T00:00:00(?:Z|\+00:00)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const known = Number(day) > 1 ? PRECISION.day : Number(month) > 1 ? PRECISION.month : PRECISION.year;
  const precision = stated && /^\d+$/.test(stated) ? Number(stated) : known;
  // There the years have a zero, which is 1 BC. Decades and longer spans are as in the JSON.
  const isShifted = precision >= PRECISION.year && (minus || Number(digits) === 0);
  return dateOf(isShifted ? `-${Number(digits) + 1}-${month}-${day}` : text, precision);
}
