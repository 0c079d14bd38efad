// How one fact is put: the phrasebook and the writer offer clauses, and the checker has the last word.
import type { Writer } from "../bdmg/writer.js";
import type { Fact } from "../fact.js";
import type { Phrasing } from "../phrases/phrasing.js";
import type { Verifier } from "../verify/index.js";
import { dropsWord } from "../verify/rewording.js";
import { pastOf } from "../wording/inflect.js";
import { isStiff, phraseIn, sentenceFor } from "./clause.js";

export interface Models {
  writer: Writer;
  /** Absent when checking is off. */
  verifier?: Verifier;
}

/** Puts a question on a fact to the models. The answer for its shape may be known already. */
export type Ask = <Answer>(question: string, work: (models: Models, fact: Fact) => Promise<Answer>) => Promise<Answer>;

export interface Choice {
  /** As the phrasebook has them. `=` is the reading's own words. */
  phrase: string;
  /** That it says what the reading does. */
  confidence: number;
  /** A better one failed its check. */
  isRepaired: boolean;
}

const MOST_CHECKED = 3;
/** As the weights of examples: that of a reading with a verb of its own, and that of the writer's clause for one without. */
const WEIGHT = { reading: 0.15, written: 0.3 };
/** Records take turns with the clauses that have this share of the best one's weight. */
const AS_GOOD = 0.5;
/** A clause of which the checker is less sure is used only if it is no surer of another. */
const SURE = 0.9;
const WRITERS = "";

/** The writer's own clause for the fact. */
async function written({ writer }: Models, fact: Fact): Promise<string | undefined> {
  const drafts = await writer.write([fact], { mode: "direct", beams: 1, afterSubject: "" });
  const [sentence, ...others] = drafts[0] ?? [];
  const phrase = sentence && others.length === 0 ? phraseIn(sentence.text, fact) : undefined;
  // "The price was £899" is not "costs £899".
  const isPast = (words = ""): boolean =>
    words.split(" ").some((word) => /^(?:was|were)$/.test(word) || pastOf(word)?.active);
  return /^The .* (?:was|were) \{object\}$/.test(fact.frame ?? "") && !isPast(phrase) ? undefined : phrase;
}

function candidatesFor({ frame = "" }: Fact, { clauses }: Phrasing, lot: number): string[] {
  const last: [string, number] = isStiff(frame) ? [WRITERS, WEIGHT.written] : ["=", WEIGHT.reading];
  const ranked = [...clauses, last].sort((a, b) => b[1] - a[1]);
  const close = clauses.filter(([, weight]) => weight >= AS_GOOD * (ranked[0]?.[1] ?? 0));
  const drawn = lot > 0 ? close.slice(lot % close.length, (lot % close.length) + 1) : [];
  return [...new Set([...drawn, ...ranked].map(([phrase]) => phrase))].slice(0, MOST_CHECKED);
}

function check({ verifier }: Models, fact: Fact, phrase: string, isVouched: boolean): Promise<number | undefined> {
  const sentence = sentenceFor(fact, phrase);
  const isReworded = !isVouched && dropsWord(fact, sentence);
  return verifier?.allows(fact, sentence, isReworded) ?? Promise.resolve(isReworded ? undefined : 1);
}

/** The best clause that passes, or by `lot` one of those about as good. The reading's own words need no check. */
export async function choose(fact: Fact, phrasing: Phrasing, ask: Ask, lot: number): Promise<Choice> {
  let best: Choice | undefined;
  let isRepaired = false;
  for (const candidate of candidatesFor(fact, phrasing, lot)) {
    const phrase = candidate === WRITERS ? await ask("write", written) : candidate;
    if (phrase === "=") break;
    if (phrase === undefined) continue;
    const isVouched = candidate !== WRITERS;
    const confidence = await ask(`check ${isVouched} ${phrase}`, (models, asked) =>
      check(models, asked, phrase, isVouched),
    );
    if (confidence === undefined) isRepaired = true;
    else if (confidence > (best?.confidence ?? 0)) best = { phrase, confidence, isRepaired };
    if (best && best.confidence >= SURE) break;
  }
  return best ?? { phrase: "=", confidence: 1, isRepaired };
}
