import { wordSet } from "../../core/language/word-set.js";
import { predicateWords } from "../../core/language/labels.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import { ATTRIBUTIVE } from "./clause.js";
import { spellingsOf, weightAs } from "./dictionary.js";
import { isMostlyVerb, pastOf, presentBase, singularOf } from "./inflect.js";
import { BE, DETERMINERS, HAVE, isFunctionWord, PREPOSITIONS } from "./words.js";

/** Those that no rule of spelling tells from a word. */
const ACRONYMS =
  wordSet(`ABS ABV ADA AI AML API APR ASIN BIC BMI BPA CAS CE CEO CFO CO2 COO CPU CTO CVE DOI EAN EBITDA EPC ESG
  eSIM ETA EU EV FAQ FDA FIPS GDP GDPR GMO GPS GPU GTIN HDMI HEPA HIPAA HOA HVAC IATA IBAN ICAO ICU ID IMEI iOS IP IPO
  ISBN ISIN ISO ISOFIX ISSN IUCN JSON KPI KYC MFA MOQ MSRP NATO NDA NO2 OEM OLED ORCID OS OSHA PCI pH PII PoE PPE RAM RFID ROI
  RoHS SaaS SAML SEO SIM SKU SLA SLO SSO UK UPC UPS URI URL USB USDA UUID UV VAT VIN VIP VOC WiFi`);

/** Only those that have one meaning in a predicate. */
const ABBREVIATIONS = new Map(
  `qty:quantity max:maximum avg:average amt:amount dept:department addr:address desc:description mfr:manufacturer
    mgr:manager approx:approximate num:number nbr:number cnt:count pkg:package dob:date_of_birth sched:scheduled
    isnt:is_not doesnt:does_not didnt:did_not wasnt:was_not hasnt:has_not cant:cannot wont:will_not
    vs:versus ref:reference org:organization yr:year pos:position loc:location lat:latitude lon:longitude
    lng:longitude wt:weight dia:diameter diam:diameter incl:included est:estimated prev:previous acct:account`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string])
    .concat([...ACRONYMS].map((acronym) => [acronym.toLowerCase(), acronym])),
);

/** Before a participle, these say how the deed is done, and are not what it is done to. */
const MANNERS = wordSet("re guest top radiocarbon hand fine peer cross");

/** A predicate, as its frame is worked out from. */
export interface Phrase {
  words: string[];
  /** `MENTORS` is nearly always a verb, and the heading `Mentors` a noun. */
  style: "edge" | "heading" | "plain";
  /** What the graph around it shows its first word to be. */
  lean?: "noun" | "verb";
}

/** What follows a namespace, as in `biolink:treats` or `http://example.org/terms#knows`. */
export const localName = (predicate: string): string =>
  predicate.replace(/^<?[a-z][\w+.-]*:\/\/\S*[/#](?=[^/#\s]+$)|^[a-z][\w-]*:(?=\p{L}\S*$)|^:|>$/gu, "");

const joinsWords = (word: string): boolean => [PREPOSITIONS, BE, HAVE, DETERMINERS].some((set) => set.has(word));

/** "No" denies after `provides` and `had`, but is a number after `parts` and `registered`. */
const takesObject = (word: string): boolean =>
  HAVE.has(word) ||
  isMostlyVerb(presentBase(word) ?? "") ||
  (Boolean(pastOf(word)?.active) && weightAs("noun", word) === 0 && !ATTRIBUTIVE.has(word));

/** A label in sentence case has capitals that mean something, as in "Hong Kong film rating" and "GitHub username". */
function inWords(predicate: string): string {
  const words = predicate.split(/\s+/);
  const isSentence =
    words.length > 1 &&
    !predicate.includes("_") &&
    words.some((word) => /^\p{Ll}+$/u.test(word) && !isFunctionWord(word));
  if (!isSentence) return predicateWords(predicate);
  const isPlain = (word: string, at: number): boolean => {
    const lower = word.toLowerCase();
    if (!/^\p{Lu}\p{Ll}+(?:-\p{Ll}+)*$/u.test(word)) return false;
    if (isFunctionWord(lower) || ABBREVIATIONS.has(lower)) return true;
    return (
      at === 0 &&
      !/^\p{Lu}\p{Ll}/u.test(words[1] ?? "") &&
      (/(?:ed|ing|test)$/.test(lower) ||
        [lower, singularOf(lower) ?? lower, lower.replace(/-.*/, "")].some((form) => spellingsOf(form).includes(form)))
    );
  };
  return words.map((word, at) => (isPlain(word, at) ? word.toLowerCase() : word)).join(" ");
}

export function phraseOf(predicate: string): Phrase {
  const local = localName(predicate.trim());
  const parts = local.split("-");
  const isKebab =
    !/[\s_]/.test(local) &&
    spellingsOf(local.toLowerCase()).length === 0 &&
    [parts[0], parts.at(-1)].some((part) => joinsWords(part?.toLowerCase() ?? ""));
  const spaced = (isKebab ? parts.join(" ") : local)
    .replace(/[{}]|[?:]+$|(?<=\p{Ll})\(s\)/gu, "")
    .replace(/_(?=\()|(?<=\(in)_/g, " ")
    .replace(/(?<=\p{L}{2})\.(?=\p{L}{2})|(?<=\S)(?=\()/gu, " ");
  // A unit in brackets keeps its case.
  const [, outside = spaced, bracket] = /^(.+) (\([^()]{1,8}\))$/.exec(spaced) ?? [];
  const words = inWords(
    outside.replace(/(?<=_|\b)(?:kWh|MWh|GWh|mAh|kPa|MPa|mmHg|[kMG]Hz)$/, (unit) => unit.toLowerCase()),
  )
    .replace(/^(?:#|no\.?|nr|nb|n) of |^(?:#|num|NUM|nb|n) (?!of )(?=\p{L}{3})/u, "number of ")
    .replace(/(\S+) (no\.?|nr|#)$/, (whole, before: string, last: string) =>
      last === "no" && takesObject(before) ? whole : `${before} number`,
    )
    .replace(/^min (?=\S)/, "minimum ")
    .replace(/(?<=\b(?:pay|rate|wage|cost|price|fee) )hr$/i, "per hour")
    .replace(
      /^(auto|co|cross|de|mis|pre|sub|un) (\p{Ll}+)\b(?=( (?:to|with)$)?)/iu,
      (whole, prefix: string, word: string, link?: string) => {
        const base = presentBase(word);
        const isVerb = pastOf(word) || (link ? weightAs("verb", base ?? word) > 0 : isMostlyVerb(base ?? ""));
        return isVerb ? `${prefix.toLowerCase()}-${word}` : whole;
      },
    )
    .replace(
      /(?<=\b(?:rent|charge|fee|salary|pay|cost|price|premium|income|miles|mileage|days|gbp|eur|usd) )(?:pa|pcm|pw)$/i,
      (period) => (period.length > 2 ? "per month" : /a/i.test(period) ? "per year" : "per week"),
    )
    .replace(/(?<=\S )temp\b|^temp(?= (?:c|f|min|max|range)\b|$)/i, "temperature")
    .replace(/\b(is(?: not)?|was) A\b/, "$1 a")
    .replace(/(?<=\p{Ll}{4})(?=\d+ )/gu, " ")
    .replace(
      /\b(self|co(?= \S+(?:ed|er|or)\b)|ex(?= \S+(?:ee|er|band|wife)\b)|non|semi|pre|anti|auto(?= (?:renew|scal|fix|updat|pay))) (?=\p{Ll}{3})/gu,
      "$1-",
    )
    .replace(
      /^(?:(?:check (?:in|out)|follow up|spin off|walk ins?)$|runner up\b|(?:follow|top|pick|start|sign|warm) up(?= (?!on|by|to|with|for|from|at))|(?:check (?:in|out)|(?:on|off) (?:site|board)|in house)(?= ))|^(?:drop|built) in(?= (?:price|fee|rate|\S+[^s]s)$)|\bopt (?:in|out)$|^co op\b/,
      (compound) => compound.replace(" ", "-"),
    )
    .replace(/\b(\p{Ll}+) (?:ons|ins|ups|outs|offs)\b/u, (whole, verb: string) =>
      weightAs("verb", verb) > 0 || verb === "not" ? whole.replace(" ", "-") : whole,
    )
    .replace(/^(\p{Ll}+) (\S+ed)\b/u, (whole, manner: string, verb: string) => {
      const base = pastOf(verb)?.base;
      return base && (MANNERS.has(manner) || weightAs("verb", `${manner}-${base}`) > 0) ? `${manner}-${verb}` : whole;
    })
    .replace(
      /\b(?!user|host|file|data)(\p{Ll}{4,12})(name|clubs?|teams?|date|place|year|type)\b/gu,
      (whole, first: string, second: string) =>
        spellingsOf(first).length > 0 && spellingsOf(singularOf(whole) ?? whole).length === 0 && !isEnglishWord(whole)
          ? `${first} ${second}`
          : whole,
    )
    .split(" ")
    .map((word) => (/^\p{Lu}\p{Ll}+(?:-\p{Lu}\p{Ll}+)+$/u.test(word) ? word.toLowerCase() : word))
    .flatMap((word) => ABBREVIATIONS.get(word.toLowerCase().replace(/['’.]/g, ""))?.split("_") ?? word);
  const style = !/\p{Ll}/u.test(local) ? "edge" : /^\p{Lu}\p{Ll}/u.test(local) ? "heading" : "plain";
  // The year of a figure is told after it.
  return { words: bracket ? [...words, bracket.replace(/^\(((?:19|20)\d\d)\)$/, "$1")] : words, style };
}
