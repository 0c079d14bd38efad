// How one fact is put: the phrasebook and the writer offer clauses, the writer ranks them, and the checker has the last word.
import type { Writer } from "../bdmg/writer.js";
import type { Fact } from "../fact.js";
import type { Phrasing } from "../phrases/phrasing.js";
import type { Verifier } from "../verify/index.js";
import { dropsWord } from "../verify/rewording.js";
import { alone, clauseOf, phraseIn } from "./clause.js";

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

const MOST_RANKED = 4;
const MOST_CHECKED = 3;
/** As the weight of an example: that of the reading's own words, of the writer's own clause, and what makes the latter needless. */
const WEIGHT = { reading: 0.15, written: 0.3, enough: 0.5 };
/** What the writer's log-probability counts for, beside the logarithm of a clause's weight. */
const WRITERS_SAY = 0.3;
/** In that score. Records take turns with clauses that are so close to the best. */
const AS_GOOD = 0.7;

export const sentenceFor = (fact: Fact, phrase: string): string =>
  alone(clauseOf(fact, 0, { topic: "description", value: fact.object }, phrase));

/** The writer's own clause for the fact. It must keep its reading's words, since no example vouches for it. */
async function written({ writer }: Models, fact: Fact): Promise<string | undefined> {
  const drafts = await writer.write([fact], { mode: "direct", beams: 1, opensWithSubject: true });
  const [sentence, ...others] = drafts[0] ?? [];
  return sentence && others.length === 0 && !dropsWord(fact, sentence.text) ? phraseIn(sentence.text, fact) : undefined;
}

async function ranked(fact: Fact, { clauses }: Phrasing, ask: Ask): Promise<[string, number][]> {
  const weights = new Map(clauses.slice(0, MOST_RANKED));
  const [best = "", weight = 0] = clauses[0] ?? [];
  const isStiff = !fact.frame?.startsWith("{subject} ") || / the \S+(?: \S+)? \{object\}$/.test(fact.frame);
  const own = isStiff && (weight < WEIGHT.enough || best.startsWith("'s ")) ? await ask("write", written) : undefined;
  if (own) weights.set(own, (weights.get(own) ?? 0) + WEIGHT.written);
  if (!weights.has("=") && (!isStiff || weights.size === 0)) weights.set("=", WEIGHT.reading);
  const phrases = [...weights.keys()].sort();
  const says =
    phrases.length < 2
      ? []
      : await ask(phrases.join("\n"), ({ writer }, asked) =>
          writer.logProbabilities(
            asked,
            phrases.map((phrase) => sentenceFor(asked, phrase)),
          ),
        );
  return phrases
    .map((phrase, at): [string, number] => [phrase, Math.log(weights.get(phrase) ?? 0) + WRITERS_SAY * (says[at] ?? 0)])
    .sort((a, b) => b[1] - a[1]);
}

/** The best clause that passes, or by `lot` one of those about as good. The reading's own words need no check. */
export async function choose(fact: Fact, phrasing: Phrasing, ask: Ask, lot = 0): Promise<Choice> {
  const scores = await ranked(fact, phrasing, ask);
  const close = scores.filter(([, score]) => score >= (scores[0]?.[1] ?? 0) - AS_GOOD).length;
  const drawn = scores[lot % close];
  const tried = [...new Set([...(drawn ? [drawn] : []), ...scores])].slice(0, MOST_CHECKED);
  for (const [place, [phrase]] of tried.entries()) {
    const confidence =
      phrase === "="
        ? 1
        : await ask(`check ${phrase}`, async ({ verifier }, asked) =>
            verifier ? verifier.allows(asked, sentenceFor(asked, phrase)) : 1,
          );
    if (confidence !== undefined) return { phrase, confidence, isRepaired: place > 0 };
  }
  return { phrase: "=", confidence: 1, isRepaired: tried.length > 0 };
}
