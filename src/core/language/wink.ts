import { createRequire } from "node:module";
import type { Document, Model, WinkMethods } from "wink-nlp";

const require = createRequire(import.meta.url);
/** wink-nlp keeps every unknown token that it meets. After this many, it is loaded afresh. */
const MOST_UNKNOWN = 50_000;

/** wink-nlp's patterns take time quadratic in a token's length, so no token is longer. */
const LONG_RUN = /\S{100}(?=\S)/gu;

interface Lexicon {
  list: string[];
  hash: Record<string, number>;
  intrinsicSize: number;
}

/** A document is good only within `use`. */
type Reader = <Result>(text: string, use: (document: Document, its: WinkMethods["its"]) => Result) => Result;

function load(step: string): { wink: WinkMethods; lexicon: Lexicon } {
  const create = require("wink-nlp") as (model: object, pipe: string[]) => WinkMethods;
  const model = require("wink-eng-lite-web-model") as Model;
  const core = (model.core as () => { features: { lexeme: Lexicon } })();
  // The model's own metaCER, which neither step uses, doubles a string at each load.
  const metaCER = () => ({ transformers: [] });
  return { wink: create({ ...model, core: () => core, metaCER }, [step]), lexicon: core.features.lexeme };
}

/** Finds sentences or parts of speech, whatever texts came before. It loads on first use, so that commands start quickly. */
export function winkReader(step: "sbd" | "pos"): Reader {
  let loaded: ReturnType<typeof load> | undefined;
  return (text, use) => {
    const { wink, lexicon } = (loaded ??= load(step));
    const known = lexicon.list.length;
    try {
      return use(wink.readDoc(text.replace(LONG_RUN, "$& ")), wink.its);
    } finally {
      // Left in the lexicon, the one token "dog's" of "It is the dog's." would make a name of every later "dog's".
      for (const unknown of lexicon.list.slice(known)) delete lexicon.hash[unknown];
      if (lexicon.list.length - lexicon.intrinsicSize > MOST_UNKNOWN) loaded = undefined;
    }
  };
}
