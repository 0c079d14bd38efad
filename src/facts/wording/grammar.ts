import { beFrame, haveFrame } from "./be-and-have.js";
import { ATTRIBUTIVE, type Clause, complement } from "./clause.js";
import { weightAs } from "./dictionary.js";
import { flagFrame } from "./flags.js";
import { isGerund, pastOf, presentBase, singularOf } from "./inflect.js";
import { pastFrame, presentFrame } from "./main-verbs.js";
import { type Measure, measureIn } from "./measures.js";
import { ownedVerbFrame, verblessFrame } from "./noun-led.js";
import { type Guess, nounFrame, sure } from "./nouns.js";
import { type Phrase } from "./phrase.js";
import { respelt } from "./spelling.js";
import { isDated, isNumeric, isThing, type Kind } from "./values.js";
import { denied, isModal } from "./verbs.js";
import {
  afterAdverbs,
  BE,
  HAVE,
  headOf,
  isAdjective,
  isAdverb,
  isLink,
  isParticiple,
  join,
  PARTICLES,
} from "./words.js";

/** The frame that a predicate's own words give, for one kind of value. */
export function grammarFrame(phrase: Phrase, kind: Kind): Guess {
  if (kind === "flag") return flagFrame(phrase.words.map(respelt));
  const measure = isNumeric(kind) ? measureIn(phrase.words) : undefined;
  const given = (measure ? measured(measure) : phrase.words).map((word, at, all) =>
    all[at - 1] === "per" ? word : respelt(word),
  );
  const isBound =
    isNumeric(kind) && /.(?:minimum|maximum)$/.test(join(given)) && !given.some(isLink) && !presentBase(given[0] ?? "");
  const words = isBound ? [...given.slice(-1), ...given.slice(0, -1)] : given;
  const hasUnit = Boolean(measure) || kind === "amount";
  const { frame, doubtful } = clauseFrame({ words, style: phrase.style, kind, hasUnit });
  return { frame: frame.replace("{object}", () => measure?.slot ?? "{object}"), doubtful };
}

const MEASURED_IN: [unit: RegExp, noun: string][] = [
  [/%$/, "percentage"],
  [/\p{Sc}/u, "amount"],
  [/(?:seconds|minutes|hours)$/, "time"],
  [/(?:days|weeks|months)$/, "period"],
];

/** Without its unit, `women pct` or `billable hours` needs another noun to say what is measured. */
function measured({ words, slot }: Measure): string[] {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  const noun = MEASURED_IN.find(([unit]) => unit.test(slot))?.[1];
  if (!noun || first === noun || presentBase(first) || BE.has(first)) return words;
  if (noun === "percentage" && singularOf(headOf(words))) return [noun, "of", ...words];
  if (words.some(isLink)) return words;
  if (isGerund(last) && /^(?:time|period)$/.test(noun)) return [...words, noun];
  if (weightAs("noun", last) > 0) return words;
  const describes = isParticiple(last)
    ? noun === "percentage" || (words.length === 1 && ATTRIBUTIVE.has(last))
    : isAdjective(last) && headOf(words) === last;
  return describes ? [...words, noun] : words;
}

function clauseFrame(clause: Clause): Guess {
  const { words, kind, hasUnit } = clause;
  const phrase = words.join(" ");
  if (/^this \S+ (?:is|has) /.test(phrase)) return clauseFrame({ ...clause, words: words.slice(2) });
  if (
    isDated(kind) &&
    /^(?:date|year)$/.test(words[0] ?? "") &&
    words.slice(1).every((word) => isParticiple(word) || isAdverb(word) || PARTICLES.has(word)) &&
    words.length > 1
  )
    return clauseFrame({ ...clause, words: words.slice(1) });
  // Museums head their columns "place made" and "date acquired", whatever form the value has.
  const [head = "", done = ""] = words;
  if (words.length === 2 && /^(?:place|date|year)$/.test(head) && isParticiple(done) && !isNumeric(kind))
    return sure(`{subject} was ${done} in {object}`);
  if (isThing(kind) && /^(?:type|an?|isa|is an?|instance of)$/.test(phrase)) return sure("{subject} is a {object}");
  const [, denial, denies] = /^(not|no longer) (.+)$/.exec(phrase) ?? [];
  if (denies) {
    const { frame, doubtful } = clauseFrame({ ...clause, words: denies.split(" ") });
    const ended = frame.replace(
      /\{subject\} (?:(is|are|was) )?/,
      (_, verb) => `{subject} ${verb ? "is " : ""}no longer `,
    );
    return {
      frame: denial === "not" ? denied(frame) : ended,
      doubtful: doubtful || (isParticiple(denies) && isThing(kind)),
    };
  }
  const at = afterAdverbs(words);
  const [adverbs, verb = "", rest] = [words.slice(0, at), words[at], words.slice(at + 1)];
  if (BE.has(verb)) return beFrame(join(adverbs, verb), rest, clause);
  if (HAVE.has(verb)) return haveFrame(join(adverbs, verb === "have" ? "has" : verb), rest, clause);
  if (isModal(verb, rest[0])) {
    const main = rest.findIndex((word) => !isAdverb(word) && word !== "be") + 1;
    return sure(join("{subject}", adverbs, verb, rest.slice(0, main), complement(rest.slice(main), kind)));
  }
  const past = pastOf(verb);
  return (
    presentFrame(adverbs, verb, rest, clause) ??
    (past && pastFrame(adverbs, verb, past, rest, clause)) ??
    ownedVerbFrame(clause) ??
    verblessFrame(clause) ??
    nounFrame(words, kind, hasUnit)
  );
}
