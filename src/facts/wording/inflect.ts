import { wordSet } from "../../core/language/word-set.js";
import { irregularBase, weightAs } from "./dictionary.js";
import { byWord } from "./remember.js";

/** Base, past, and participle where that differs. WordNet does not tell the last two apart. */
const STRONG = `arise arose arisen|bear bore born|beat beat beaten|become became become|begin began begun|bind bound
  |bite bit bitten|blow blew blown|break broke broken|breed bred|bring brought|broadcast broadcast|build built|buy
  bought |cast cast|catch caught|choose chose chosen|come came come|cost cost|cut cut|deal dealt|dig dug|do did done
  |draw drew drawn|drink drank drunk|drive drove driven|eat ate eaten|fall fell fallen|feed fed|fight fought|find
  found |flee fled|fly flew flown|forbid forbade forbidden|freeze froze frozen|get got|give gave given|go went gone
  |grow grew grown|hang hung|have had|hear heard|hide hid hidden|hit hit|hold held|keep kept|know knew known|lay
  laid |lead led|leave left|lend lent|let let|lose lost|make made|mean meant|meet met|override overrode overridden
  |oversee oversaw overseen|overtake overtook overtaken|overthrow overthrew overthrown|pay paid|put put|quit quit
  |read read|rebuild rebuilt|ride rode ridden|rise rose risen|run ran run|say said|see saw seen|seek sought|sell
  sold |send sent|set set|shoot shot|show showed shown|sing sang sung|shrink shrank shrunk|sink sank sunk|sit
  sat|sleep slept|speak spoke spoken |spend spent|spin spun|split split|spread spread|stand stood|steal stole
  stolen|strike struck|swim swam swum |take took taken|teach taught|tell told|throw threw thrown|undergo underwent
  undergone|undertake undertook undertaken |underwrite underwrote underwritten|uphold upheld|wear wore worn|weave
  wove woven|win won|withdraw withdrew withdrawn |write wrote written|bleed bled|feel felt|forget forgot
  forgotten|foresee foresaw foreseen|hurt hurt|shut shut|slay slew slain|stick stuck|swear swore sworn|tear tore
  torn|think thought|understand understood|withhold withheld|bid bid|light lit
  |sweep swept|sow sowed sown|spring sprang sprung|sting stung|shake shook shaken|forgive forgave forgiven`
  .split("|")
  .map((row) => row.trim().split(/\s+/))
  .map(([base = "", past = "", participle = past]) => ({ base, past, participle }));

const PREFIX = /^(?:co|re|under|un|de|pre|up|down|out|over|mis|sub|cross|auto)-?(?=.{3})/;
/** Verbs that WordNet lacks, and the endings that make new ones. */
const NEW_VERB =
  /^(?:mentor|email|upload|download|onboard|remix|deprecate|obsolete|reference|source|curate|triage|showcase|simulcast|.{3,}(?:ate|i[sz]e|ify))$/;

export const isMostlyVerb = (base: string): boolean => weightAs("verb", base) > weightAs("noun", base);

const isVerb = (word: string): boolean =>
  isMostlyVerb(/^self-(.+)/.exec(word)?.[1] ?? "") ||
  weightAs("verb", word) > 0 ||
  (weightAs("noun", word) === 0 && weightAs("verb", word.replace(PREFIX, "")) > 0) ||
  (NEW_VERB.test(word) && (weightAs("noun", word) === 0 || !/(?:ate|i[sz]e)$/.test(word)));

const stems = (word: string, ...endings: [RegExp, string][]): string[] =>
  endings.filter(([ending]) => ending.test(word)).map(([ending, base]) => word.replace(ending, base));

const withoutS = (word: string): string[] =>
  stems(word, [/(?<=..)ies$/, "y"], [/(?<=ss|[xo]|[cs]h)es$/, ""], [/(?<=.[^su])s$/, ""], [/(?<=[sz])es$/, ""]);

/** "supply" for "supplies". */
export const presentBase = (word: string): string | undefined =>
  word === "has" ? "have" : withoutS(word).find(isVerb);

export interface Past {
  base: string;
  /** It can be the simple past: "wrote", "signed". */
  active: boolean;
  /** It can be the participle: "written", "signed". */
  passive: boolean;
}

export const pastOf = byWord((word: string): Past | undefined => {
  const bare = word.replace(
    /^\w+-|^(?:re|pre(?!sent)|un|under(?=paid|bid)|out|over|mis|co|ghost|hand|type)(?=spent|drew|took|shot|sent|fought|built|sold|made|written|wrote|won|run|ran|paid|held|grown|grew|bought|drawn|taken|bid$|(?<=type)set$)/,
    "",
  );
  const strong = STRONG.find(({ past, participle }) => bare === past || bare === participle);
  if (strong) return { base: strong.base, active: bare === strong.past, passive: bare === strong.participle };
  const isOwnWord = (["noun", "verb", "adj"] as const).some((part) => weightAs(part, bare) > 0);
  const rare = !isOwnWord && !/(?:ed|ing|s)$/.test(bare) && irregularBase("verb", bare);
  // The ending tells "forsook" from "forsaken".
  if (rare && rare !== "be")
    return { base: rare, active: !/[erw]n$/.test(bare), passive: !/(?:ew|ook|an[gk]?|[ao][dkmrtv]e)$/.test(bare) };
  if (
    !/..ed$/.test(bare) ||
    weightAs("verb", bare) > 0 ||
    /^(?:hundred|\w*bed|\w*speed)$/.test(bare.replace(/.*[bmriu]bed$/, "ed"))
  )
    return;
  const guesses = stems(bare, [/ied$/, "y"], [/d$/, ""], [/ed$/, ""], [/(.)\1ed$/, "$1"]);
  const base =
    irregularBase("verb", bare) ?? guesses.find((guess) => weightAs("verb", guess) > 0) ?? guesses.find(isVerb);
  if (!base && weightAs("noun", bare) > 0) return;
  return { base: base ?? bare.slice(0, -2), active: true, passive: true };
});

export const isGerund = (word: string): boolean =>
  stems(word, [/(?<=..)ing$/, ""], [/(?<=..)ing$/, "e"], [/(.)\1ing$/, "$1"], [/^(.)ying$/, "$1ie"]).some(isVerb);

export const withS = (word: string): string =>
  word === "have" ? "has" : word.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=[sxz]|[cs]h|^[dg]o)$/, "e") + "s";

export function inPast(base: string, form: "past" | "participle"): string {
  const strong = STRONG.find((verb) => verb.base === base);
  if (strong) return strong[form];
  const doubled = `${base}${base.at(-1)}ed`;
  return irregularBase("verb", doubled) === base
    ? doubled
    : `${base.replace(/(?<=[^aeiou])y$/, "i").replace(/e$/, "")}ed`;
}

const NOT_PLURAL = wordSet(
  "series species news means gas lens bias alias canvas atlas os overseas diabetes measles herpes rabies data media headquarters was has does affaires",
);

/** "exon" for "exons". Undefined if the word is no plural. */
export const singularOf = byWord((word: string): string | undefined => {
  if (NOT_PLURAL.has(word) || /(?:ss|[^k]us|sis|tis|xis|ics)$/.test(word)) return;
  if (word === "people") return "person";
  const guesses = withoutS(word);
  const regular = guesses.find((guess) => weightAs("noun", guess) > 0);
  const irregular = irregularBase("noun", word);
  const isIrregular = irregular !== undefined && weightAs("noun", irregular) > weightAs("noun", word);
  return regular ?? (isIrregular ? irregular : weightAs("noun", word) ? undefined : guesses[0]);
});

/** True also of a plural that has no singular, such as "earnings". */
export const isPlural = (word: string): boolean =>
  singularOf(word) !== undefined || (/(?:[^suiac]|[^i]c)s$/.test(word) && !NOT_PLURAL.has(word));

const PLURALS = new Map(
  Object.entries({ child: "children", person: "people", foot: "feet", tooth: "teeth", shelf: "shelves" }),
);
const UNCHANGED = wordSet("staff crew aircraft sheep fish deer cattle offspring personnel");

export const pluralOf = (noun: string): string =>
  singularOf(noun) || NOT_PLURAL.has(noun) || UNCHANGED.has(noun)
    ? noun
    : (PLURALS.get(noun) ?? (/\p{Lu}$/u.test(noun) ? `${noun}s` : withS(noun)));

/** By sound: "an hour", "a unit", "an MRI scan", "an 8". */
export function articleFor(words: string): "a" | "an" {
  const start = words.replace(/^[^\p{L}\p{N}]+/u, "").normalize("NFD");
  if (/^\p{Lu}(?:\p{Lu}{0,2}(?!\p{L})|[^AEIOU\P{Lu}]{2})/u.test(start))
    return /^[AEFHILMNORSX]/.test(start) ? "an" : "a";
  if (/^(?:uni(?![mn]|de|di[^r])|u[^aeioun][aeiou]|eu|ewe|onc?e\b|ukr)/i.test(start)) return "a";
  return /^(?:[aeiou]|h(?:our|onest|onou?r|eir)|8|1[18](?!\d))/i.test(start) ? "an" : "a";
}

export const IRREGULAR_PLURAL_VERBS = new Map(Object.entries({ is: "are", was: "were", has: "have", does: "do" }));
