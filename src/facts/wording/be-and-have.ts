import { withArticle, withArticles } from "./articles.js";
import { ATTRIBUTIVE, type Clause, complement, dated, isDescribing, lastLink } from "./clause.js";
import { weightAs } from "./dictionary.js";
import { isGerund, pastOf } from "./inflect.js";
import { apposed, type Guess, possessionFrame, role, sure, unsure } from "./nouns.js";
import { isDated, isNumeric, isThing } from "./values.js";
import {
  afterAdverbs,
  DETERMINERS,
  isAdjective,
  isAdverb,
  isCompound,
  isDirection,
  isLink,
  isParticiple,
  isPerson,
  isSuperlative,
  join,
} from "./words.js";

/** Whether the words before the preposition are a noun, as in "tributary of", and not as in "run by" or "allergic to". */
function namesRole(words: readonly string[], link: number): boolean {
  const [first = "", second = "", last = ""] = [words[0], words[1], words[link - 1]];
  const isOf = words[link] === "of";
  if (link === 0 || words.includes("than") || (!isOf && isAdjective(last) && isCompound(words.slice(0, link))))
    return false;
  if (link === 1 && (isGerund(first) || (pastOf(first)?.passive && !isOf))) return false;
  const isUnderWay =
    words[link] === "from" || (weightAs("noun", first) + weightAs("adj", first) === 0 && !/(?:er|or|nt)$/.test(last));
  if (isGerund(first) && isUnderWay && !isOf && !isPerson(last)) return false;
  const describesNoun = (ATTRIBUTIVE.has(first) || (link > 1 && isOf)) && !DETERMINERS.has(second);
  if (isParticiple(first) && !describesNoun) return false;
  if (!isDescribing(last)) return true;
  if (isOf && !isDirection(last) && (isPerson(last) || weightAs("noun", last) > weightAs("adj", last) / 3)) return true;
  return link > 1 && weightAs("noun", last) > 0 && !isParticiple(last) && !isDescribing(words[link - 2] ?? "");
}

/** What follows "is", "was" or "has been". */
export function beFrame(be: string, words: readonly string[], clause: Clause): Guess {
  const opensNoun = (word: string, next = "", after = ""): boolean =>
    isSuperlative(word) && !isLink(next) && (!isDescribing(next) || isPerson(after));
  const at = words.findIndex(
    (word, index) =>
      (!isAdverb(word) || opensNoun(word, words[index + 1], words[index + 2])) && !/^(?:being|no|longer)$/.test(word),
  );
  const [opening, rest] = [
    join("{subject}", be, words.slice(0, at < 0 ? words.length : at)),
    at < 0 ? [] : words.slice(at),
  ];
  const link = rest.findIndex(isLink);
  const last = rest[(link < 0 ? rest.length : link) - 1] ?? "";
  if (rest.length === 0 || /^an?$/.test(rest.join(" "))) return sure(join(opening, rest.length ? "a" : "", "{object}"));
  if (link < 0 && isDated(clause.kind)) return sure(join(opening, rest, "on {object}"));
  if (link < 0 && (isParticiple(last) || isGerund(last) || last === "worth"))
    return sure(join(opening, rest, "{object}"));
  if (link < 0 && be === "was" && isNumeric(clause.kind) && !isDescribing(last))
    return sure(join("The", rest, "of {subject} was {object}"));
  if (link < 0)
    return unsure(
      isDescribing(last) ? join(opening, rest, "to {object}") : join(opening, role([...rest, "of"]), "{object}"),
    );
  const end = lastLink(rest) + 1;
  const lead = dated(rest.slice(0, end), clause.kind);
  const isInfinitive = rest[end - 1] === "to" && end < rest.length;
  const tail = isInfinitive
    ? complement(rest.slice(end - 1), clause.kind).slice("to ".length)
    : apposed(rest.slice(end), clause.kind);
  return sure(
    join(
      opening,
      namesRole(rest, link) ? role(lead) : join(lead.slice(0, link), withArticles(lead.slice(link), link === 0)),
      tail,
    ),
  );
}

/** What follows "has": a participle, or a noun that the subject has. */
export function haveFrame(has: string, words: readonly string[], clause: Clause): Guess {
  const { kind, hasUnit } = clause;
  const at = afterAdverbs(words);
  const [first = "", next] = words.slice(at);
  if (first === "been") return beFrame(join(has, words.slice(0, at + 1)), words.slice(at + 1), clause);
  if (isParticiple(first) && (next === undefined || isLink(next) || (isThing(kind) && !ATTRIBUTIVE.has(first))))
    return sure(join("{subject}", has, words.slice(0, at + 1), complement(words.slice(at + 1), kind)));
  if (words.length === 0) return sure(`{subject} ${has} {object}`);
  if (isLink(words.at(-1))) return sure(join("{subject}", has, withArticle(words), "{object}"));
  if (words.at(-2) === "to" && weightAs("verb", words.at(-1) ?? "") > weightAs("noun", words.at(-1) ?? ""))
    return sure(join("{subject}", has, withArticle(words), "{object}"));
  if (join(words) === "no") return sure(`{subject} ${has} no {object}`);
  if (/^(?:no|not)$/.test(words[0] ?? "")) return sure(`{subject} does not have ${apposed(words.slice(1), kind)}`);
  const { frame, doubtful } = possessionFrame(words, kind, hasUnit);
  return { frame: has === "has" ? frame : `{subject} ${has} ${apposed(words, kind)}`, doubtful };
}
