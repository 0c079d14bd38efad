import type { Thing } from "./formats/draft.js";
import { isSchemaOrg, localName } from "./formats/rdf/iri.js";
import { predicateWords } from "../core/language/labels.js";
import { dateText, durationText } from "./literals.js";
import { keyOf } from "./predicates.js";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
/** Sites often write these enumerations' members without the namespace. */
const ENUMERATED =
  /^(availability|itemcondition|bookformat|eventattendancemode|suitablefordiet|contactoption|\w+status)$/;
const LIST = new Intl.ListFormat("en-GB");
const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

/** A value under a schema.org property. Its own context types these, and documents rely on that. */
export function schemaValue(predicate: Thing, text: string): string {
  const key = keyOf(predicate);
  if (/^\d{4}-\d\d-\d\dT/.test(text)) return dateText(text);
  if (isSchemaOrg(text) || (ENUMERATED.test(key) && /^([A-Z][a-z]+){2,}$/.test(text))) return member(predicate, text);
  if (key === "openinghours") return weekText(text);
  if (key === "inlanguage" && /^[a-z]{2}(-[A-Z]{2})?$/.test(text)) return LANGUAGES.of(text) ?? text;
  return /time$|duration|frequency|validfor|required$/.test(key)
    ? durationText(text)
    : text.replace(/^(mailto|tel):/, "");
}

/** Without the words that the property has too: an `itemCondition` of `NewCondition` is "new". */
export function member(predicate: Thing, iri: string): string {
  const wordsOf = (id: string) => predicateWords(localName(id)).split(" ");
  const [own, words] = [wordsOf(predicate.id), wordsOf(iri)];
  if (DAYS.includes(localName(iri))) return localName(iri);
  if (!ENUMERATED.test(keyOf(predicate))) return words.join(" ");
  return words.filter((word) => !own.includes(word)).join(" ") || words.join(" ");
}

/** `Mo-Fr 09:00-17:00`. */
const weekText = (text: string): string =>
  text
    .replace(/\b(Mo|Tu|We|Th|Fr|Sa|Su)(?=[-,]| \d|$)/g, (short) => DAYS.find((day) => day.startsWith(short))!)
    .replace(/(?<=day|:\d\d)-/g, " to ")
    .replace(/(?<=day),(?=\S)/g, ", ");

/** An `OpeningHoursSpecification`, whose days may be names or IRIs. */
export function hoursText(days: string[], opens: string, closes: string): string {
  const names = days.map(localName);
  const first = DAYS.indexOf(names[0] ?? "");
  const isRun = names.length > 2 && first >= 0 && names.every((name, index) => name === DAYS[first + index]);
  const [from, to] = [opens, closes].map((time) => time.replace(/(?<=^\d\d:\d\d):00$/, ""));
  // That is how the vocabulary says it.
  const hours = from === "00:00" && to === "00:00" ? "closed" : `${from} to ${to}`;
  return `${isRun ? `${names[0]} to ${names.at(-1)}` : LIST.format(names)} ${hours}`.trim();
}
