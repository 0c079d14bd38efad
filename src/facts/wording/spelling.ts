import { wordSet } from "../../core/language/word-set.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import { spellingsOf } from "./dictionary.js";
import { pastOf, presentBase, singularOf } from "./inflect.js";
import { isUnit } from "./measures.js";
import { isComparative, isFunctionWord } from "./words.js";

/** No English word is longer, and wink's tokenizer is slow on what is. */
const LONGEST_WORD = 30;

/** Words that the dictionary lacks. Any other so short is an acronym. */
const SHORT_WORDS = wordSet(
  "you our him my me nor app bio eco geo pre non sub dev vs de du des der del di la le von etc ads inc",
);

/** Any other word of two letters is an acronym, though the dictionary may have it as a note or a letter. */
const TWO_LETTERS = wordSet("ad ax en ex go hi mo ox pi re so");

const POLLUTANT = /^(?:pm[\d.]+|(?:[cns]o|[cn]h)\d)$/;

/** Words without their vowels, which would pass for acronyms. */
const CONTRACTIONS = new Map(
  `bldg:building btls:bottles ctn:carton dmg:damage hwy:highway lvl:level mgmt:management mkt:market
    mktg:marketing msgs:messages pkts:packets pmt:payment pts:points rcvd:received reqd:required
    stn:station svc:service sz:size tgt:target thk:thickness`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

const isLower = (spelling: string): boolean => spelling === spelling.toLowerCase();

/** Gives back the capitals that a predicate's style lost: "DNA", "TLS", "ATMs", "Saturday". Spells out "bldg". */
export function respelt(word: string): string {
  const whole = CONTRACTIONS.get(word.toLowerCase());
  if (whole) return whole;
  if (/^[a-z]\d$|^[b-df-hj-z]$/.test(word) || POLLUTANT.test(word)) return word.toUpperCase();
  if (!/^[a-z]{2,12}$/.test(word) || isFunctionWord(word) || pastOf(word) || presentBase(word)) return word;
  const singular = singularOf(word);
  if (singular && singular.length > 2 && spellingsOf(singular).length > 0 && word.startsWith(singular))
    return respelt(singular) + word.slice(singular.length);
  const spellings = spellingsOf(word);
  const [commonest] = spellings;
  if (!commonest) {
    const isAcronym = word.length <= 5 && (!/[aeiouy]/.test(word) || (word.length <= 3 && !SHORT_WORDS.has(word)));
    return isAcronym ? word.toUpperCase() : word;
  }
  if (commonest === word.toUpperCase()) return commonest;
  if (word.length === 2 && !TWO_LETTERS.has(word) && !SHORT_WORDS.has(word) && !isUnit(word)) return word.toUpperCase();
  return spellings.some(isLower) ? word : word.length <= 3 ? word.toUpperCase() : commonest;
}

/** Neither English nor an acronym, as `attr7` is. */
export function isOpaque(word: string): boolean {
  if (isFunctionWord(word) || /^(?:\p{Lu}.*|\d+(?:st|nd|rd|th)?|\(.*)$/u.test(word)) return false;
  if (word.length > LONGEST_WORD) return true;
  const forms = [word, singularOf(word), pastOf(word)?.base, word.split("-").at(-1)];
  const isKnown = forms.some((form) => form && spellingsOf(form).length > 0) || isComparative(word);
  return !isKnown && (word.length < 4 || (word.length < 6 && !isEnglishWord(word)));
}
