import { isDeepStrictEqual } from "node:util";
import type { Engine } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import type { KgToTextRequest, KgToTextResult, Verdict } from "../core/schemas.js";

/** An earlier version's text with today's verdict, or undefined if it no longer passes and must be written again. */
export async function recheck(
  earlier: KgToTextResult,
  { triples, names, glossary, skipped, check = true }: KgToTextRequest,
  engine: Engine,
  signal: AbortSignal,
): Promise<KgToTextResult | undefined> {
  const { text, sentences, model, usage } = earlier;
  if (!check) return earlier;
  const verdict = await engine
    .verify({ triples, names, glossary, skipped, text }, { signal })
    .catch((error: unknown) => {
      if (!(error instanceof GraphtellError && error.code === "input_too_long")) throw error;
    });
  // The sentences cite triples by their places.
  if (!verdict?.verified || !isDeepStrictEqual(placesOf(verdict), placesOf(earlier))) return undefined;
  return { text, ...verdict, sentences: sentences.map((sentence) => ({ ...sentence, supported: true })), model, usage };
}

const placesOf = ({ triples }: Pick<Verdict, "triples">) => triples.map(({ inputIndex }) => inputIndex);
