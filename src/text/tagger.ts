import { createRequire } from "node:module";
import type { ItsFunction, Model, WinkMethods } from "wink-nlp";

const require = createRequire(import.meta.url);
/** wink-nlp keeps every unknown token that it meets. After this many, it is loaded afresh. */
const MOST_UNKNOWN = 50_000;

export interface Token {
  text: string;
  lemma: string;
  /** A Universal part of speech. */
  tag: string;
  isStopWord: boolean;
}

interface Lexicon {
  list: string[];
  hash: Record<string, number>;
  intrinsicSize: number;
}

let loaded: { wink: WinkMethods; lexicon: Lexicon } | undefined;

/** Apart from `nlp()`, since tagging would slow the checks of every fact. */
function load(): NonNullable<typeof loaded> {
  const create = require("wink-nlp") as (model: object, pipe: string[]) => WinkMethods;
  const model = require("wink-eng-lite-web-model") as Model;
  const core = (model.core as () => { features: { lexeme: Lexicon } })();
  // The model's own metaCER, which tagging does not use, doubles a string at each load.
  const metaCER = () => ({ transformers: [] });
  return { wink: create({ ...model, core: () => core, metaCER }, ["pos"]), lexicon: core.features.lexeme };
}

/** A text's tokens, which never depend on the texts that came before. */
export function tagged(text: string): Token[] {
  const { wink, lexicon } = (loaded ??= load());
  const known = lexicon.list.length;
  try {
    const tokens = wink.readDoc(text).tokens();
    const column = (property: unknown) => tokens.out(property as ItsFunction<string>) as string[];
    const [lemmas, tags, stopWords] = [column(wink.its.lemma), column(wink.its.pos), column(wink.its.stopWordFlag)];
    return tokens.out().map((text, index) => ({
      text,
      lemma: String(lemmas[index]).toLowerCase(),
      tag: tags[index]!,
      isStopWord: Boolean(stopWords[index]),
    }));
  } finally {
    // Left in the lexicon, the one token "dog's" of "It is the dog's." would make a name of every later "dog's".
    for (const unknown of lexicon.list.slice(known)) delete lexicon.hash[unknown];
    if (lexicon.list.length - lexicon.intrinsicSize > MOST_UNKNOWN) loaded = undefined;
  }
}
