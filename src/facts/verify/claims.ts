import { objectsOf, type Fact } from "../fact.js";
import type { Unsupported } from "../../core/schemas.js";
import type { Range } from "../text/mentions.js";
import { isStopWord } from "../../core/language/nlp.js";
import type { Passage } from "../text/passage.js";
import { stemsOf, stem } from "../text/tokens.js";
import type { Backing } from "./plain.js";
import type { Reader } from "./reader.js";

/** Words that join facts to each other and claim nothing of their own. */
const LINKING = new Set("located situated found based includes including called named comes lies known".split(" "));

const MOST_FACTS = 7;

/** For each sentence, the facts that it may be telling: those that it cites, then those whose object it names. */
export function factsNear(passage: Passage, cited: readonly (readonly number[])[]): Fact[][] {
  const near = passage.sentences.map(
    (_, sentence) => new Set((cited[sentence] ?? []).flatMap((fact) => passage.facts[fact] ?? [])),
  );
  const seen = new Set<string>();
  for (const fact of passage.facts) {
    const [object] = objectsOf(fact);
    if (object === undefined || seen.has(object)) continue;
    seen.add(object);
    for (const sentence of passage.naming(object, fact.wiki)) if (near[sentence]?.size === 0) near[sentence].add(fact);
  }
  return near.map((facts) => (facts.size > 0 ? [...facts] : passage.facts.slice(0, 1)));
}

/** What a sentence adds in words that hold no name or number, such as "it is waterproof". */
export async function addedClaims(
  passage: Passage,
  backing: Backing,
  reader: Reader,
  sentence: number,
  facts: readonly Fact[],
): Promise<Unsupported[]> {
  const range = passage.sentences[sentence] as Range;
  // The model only chooses among words that no fact holds, so it cannot object to the graph's own.
  const suspects = backing.foreignWords(range).filter(({ key }) => !isStopWord(key) && !LINKING.has(key));
  if (suspects.length === 0) return [];
  const additions = await reader.additions(passage.sentence(sentence), facts.slice(0, MOST_FACTS));
  return additions.flatMap((words) => {
    const stems = stemsOf(words);
    const named = suspects.filter(({ key }) => stems.includes(stem(key)));
    if (named.length === 0) return [];
    const at = passage.sentence(sentence).indexOf(words);
    const start = at >= 0 ? range.start + at : (named[0]?.start ?? 0);
    const end = at >= 0 ? start + words.length : (named.at(-1)?.end ?? 0);
    return { kind: "claim" as const, text: passage.text.slice(start, end), start, end };
  });
}
