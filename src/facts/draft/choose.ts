// How one fact is put: the phrasebook and the writer offer clauses, and the checker has the last word.
import type { Writer } from "../bdmg/writer.js";
import type { Fact } from "../fact.js";
import type { Phrasing } from "../phrases/phrasing.js";
import type { Verifier } from "../verify/index.js";
import { dropsWord } from "../verify/rewording.js";
import { pastOf } from "../wording/inflect.js";
import { phraseIn, sentenceFor } from "./clause.js";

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
const WRITERS = "";

/** The writer's own clause for the fact. It must keep its reading's words, since no example vouches for it. */
async function written({ writer }: Models, fact: Fact): Promise<string | undefined> {
  const drafts = await writer.write([fact], { mode: "direct", beams: 1, afterSubject: "" });
  const [sentence, ...others] = drafts[0] ?? [];
  const phrase =
    sentence && others.length === 0 && !dropsWord(fact, sentence.text) ? phraseIn(sentence.text, fact) : undefined;
  // "The price was £899" is not "costs £899".
  const isPast = (words = ""): boolean =>
    words.split(" ").some((word) => /^(?:was|were)$/.test(word) || pastOf(word)?.active);
  return /^The .* (?:was|were) \{object\}$/.test(fact.frame ?? "") && !isPast(phrase) ? undefined : phrase;
}

function candidatesFor({ frame = "" }: Fact, { clauses }: Phrasing, lot: number): string[] {
  const isStiff = !frame.startsWith("{subject} ") || / the \S+(?: \S+)? \{object\}$/.test(frame);
  const last: [string, number] = isStiff ? [WRITERS, WEIGHT.written] : ["=", WEIGHT.reading];
  const ranked = [...clauses, last].sort((a, b) => b[1] - a[1]);
  const close = clauses.filter(([, weight]) => weight >= AS_GOOD * (ranked[0]?.[1] ?? 0));
  const drawn = lot > 0 ? close.slice(lot % close.length, (lot % close.length) + 1) : [];
  return [...new Set([...drawn, ...ranked].map(([phrase]) => phrase))].slice(0, MOST_CHECKED);
}

/** The best clause that passes, or by `lot` one of those about as good. The reading's own words need no check. */
export async function choose(fact: Fact, phrasing: Phrasing, ask: Ask, lot: number): Promise<Choice> {
  let isRepaired = false;
  for (const candidate of candidatesFor(fact, phrasing, lot)) {
    const phrase = candidate === WRITERS ? await ask("write", written) : candidate;
    if (phrase === "=") break;
    if (phrase === undefined) continue;
    const confidence = await ask(`check ${phrase}`, async ({ verifier }, asked) =>
      verifier ? verifier.allows(asked, sentenceFor(asked, phrase)) : 1,
    );
    if (confidence !== undefined) return { phrase, confidence, isRepaired };
    isRepaired = true;
  }
  return { phrase: "=", confidence: 1, isRepaired };
}
