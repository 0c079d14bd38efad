import type { Literal } from "./formats/draft.js";
import { DBPEDIA, localName, XSD } from "./formats/rdf/iri.js";
import { dateInWords } from "../core/language/dates.js";
import { predicateWords } from "../core/language/labels.js";

const DATE = /^(-)?(\d{4,})(?:-(\d\d)(?:-(\d\d))?)?(?:T(\d\d:\d\d)(:\d\d(?:\.\d+)?)?)?(Z|[+-]\d\d:\d\d)?$/;
const DURATION = /^P(?=T?\d)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?$/;
const DURATION_UNITS = ["year", "month", "week", "day", "hour", "minute", "second"];
const COUNTABLE =
  /\b(\w*(?:met(?:re|er)|gram|lit(?:re|er)|watt|byte|second|volt|joule|calorie)|mile|yard|ton(?:ne)?|pound|ounce|acre|hectare|minute|hour|day|week|month|year|degree|dollar|euro|knot|foot|inch)\b(?<!\bper .*)/;
const IRREGULAR: Record<string, string> = { foot: "feet", inch: "inches" };

export function withUnit(amount: string, unit: string): string {
  if (amount === "1") return `${amount} ${unit}`;
  return `${amount} ${unit.replace(COUNTABLE, (word) => IRREGULAR[word] ?? `${word}s`)}`;
}

/** A typed value as a reader would write it. An ordinary date stays in ISO form, which the engine puts into words. */
export function literalText({ value, datatype }: Literal): string {
  if (datatype === undefined) return value;
  if (datatype.startsWith(`${DBPEDIA}datatype/`)) {
    return withUnit(plainNumber(value).replace(/\.0$/, ""), predicateWords(localName(datatype)).replace(/^us /, "US "));
  }
  switch (datatype.startsWith(XSD) ? datatype.slice(XSD.length) : localName(datatype)) {
    case "double":
    case "float":
      return plainNumber(value);
    case "integer":
    case "decimal":
      return value.replace(/^\+/, "");
    case "boolean":
      return value === "1" ? "true" : value === "0" ? "false" : value;
    case "duration":
    case "dayTimeDuration":
    case "yearMonthDuration":
      return durationText(value);
    case "gYear":
      return dateText(/^-?\d{4,}/.exec(value)?.[0] ?? value);
    case "gMonthDay":
      return /^--\d\d-\d\d$/.test(value) ? dateInWords(`2000${value.slice(1)}`).replace(/, 2000$|^2000-/, "") : value;
    case "date":
      // DBpedia has 1974-7-4 beside 1974-07-04.
      return dateText(value.replace(/(?<=\d-)\d(?!\d)/g, "0$&"));
    case "gYearMonth":
    case "dateTime":
    case "dateTimeStamp":
    case "Date":
    case "DateTime":
      return dateText(value);
    default:
      return value;
  }
}

/** `3.15E1` is 31.5, unless that would lose a digit or take very many. */
function plainNumber(value: string): string {
  const [, digits] = /^[+-]?([\d.]+)e[+-]?\d+$/i.exec(value) ?? [];
  const plain = String(Number(value));
  const isExact = digits !== undefined && digits.length <= 16 && (plain !== "0" || Number(digits) === 0);
  return isExact && /^-?[\d.]+$/.test(plain) ? plain : value;
}

export function dateText(value: string): string {
  const [, minus, digits, month, day, time, seconds = "", zone] = DATE.exec(value) ?? [];
  if (digits === undefined) return value;
  // XML Schema 1.1, which RDF follows, counts 1 BC as the year 0.
  const year = minus || Number(digits) === 0 ? `${Number(digits) + 1} BC` : String(Number(digits));
  if (month === undefined) return year;
  const [monthName, dayOfMonth] = dateInWords(`2000-${month}-${day ?? "01"}`).split(" ");
  if (dayOfMonth === undefined) return value;
  if (day === undefined) return `${monthName} ${year}`;
  const clock = time && time + (/[1-9]/.test(seconds) ? seconds : "");
  if (clock && clock !== "00:00") {
    return `${monthName} ${dayOfMonth} ${year} at ${clock}${zone ? ` UTC${zone.replace(/Z|\+00:00/, "")}` : ""}`;
  }
  return year === digits ? `${digits}-${month}-${day}` : `${monthName} ${dayOfMonth} ${year}`;
}

export function durationText(value: string): string {
  const amounts = DURATION.exec(value)?.slice(1) ?? [];
  const parts = amounts.flatMap((amount, index) =>
    Number(amount) ? withUnit(String(Number(amount)), DURATION_UNITS[index]!) : [],
  );
  return parts.join(" ") || value;
}
