import { GraphtellError } from "../../core/errors.js";
import type { LanguageModel } from "../../core/model.js";
import { fill } from "../../core/prompts.js";
import { LIMITS, type Facts } from "../../core/schemas.js";
import { readingOf } from "../fact.js";
import { wordGraph, type Row } from "./graph.js";
import { clipped, type Listed } from "./listing.js";
import { leadingUnit } from "./measures.js";
import { phraseOf } from "./phrase.js";

const MOST_TOKENS = 64;
const DENIAL = /\b(?:not|no|never|non|cannot|without|neither|former(?:ly)?)\b|n['’]t\b/gi;

/** Asks a chat model for each frame that only grammar gave. A reply that is no sound frame is passed over. */
export async function proposed(
  lines: readonly Listed[],
  chat: { model: LanguageModel; template: string; names: Facts["names"] },
  signal: AbortSignal,
): Promise<Listed[]> {
  const answered = await Promise.all(
    lines.map(async (line): Promise<Listed> => {
      const frame = line.source === "grammar" ? await ask(chat.model, chat.template, line, signal) : undefined;
      if (frame === undefined || !isSound(frame, line)) return line;
      const glossary = { [line.sample.predicate]: frame };
      const [{ fact }] = wordGraph({ triples: [line.sample], names: chat.names, glossary }).rows as [Row];
      // Where the two disagree, a person should look.
      const doubtful = frame !== line.frame && (line.doubtful || !keepsWords(frame, line));
      return { ...line, frame, source: "model", doubtful, example: clipped(readingOf(fact)) };
    }),
  );
  return answered.sort((a, b) => Number(b.doubtful) - Number(a.doubtful));
}

async function ask(
  model: LanguageModel,
  template: string,
  { sample, frame }: Listed,
  signal: AbortSignal,
): Promise<string | undefined> {
  const triple = JSON.stringify([sample.subject, sample.predicate, sample.object].map(clipped));
  try {
    const reading = await model.read(fill(template, { triple, draft: JSON.stringify(frame) }), signal);
    const [reply] = await reading.write("", { maxTokens: MOST_TOKENS, stop: ["\n"] }).finally(() => reading.close());
    return reply?.finish === "stop" ? reply.text.replace(/^["`]|\.?["`]?\.?$/g, "").trim() : undefined;
  } catch (error) {
    if (error instanceof GraphtellError && error.code === "input_too_long") return;
    throw error;
  }
}

const slotsOf = (frame: string): string => (frame.match(/\{\w*\}|[{}]/g) ?? []).sort().join();
const figuresOf = (frame: string): string => (frame.match(/\d+|\p{Sc}|%/gu) ?? []).sort().join();
const unitOf = (frame: string): string | undefined => leadingUnit(frame.split("{object}")[1] ?? "");

/** It has the draft's slots, denials, figures and unit, is one clause, and holds nothing of the one example. */
function isSound(frame: string, { frame: draft, sample }: Listed): boolean {
  const copies = (value: string): boolean => value.length > 2 && frame.includes(value) && !draft.includes(value);
  return (
    frame.length <= LIMITS.predicateLength &&
    /\p{L}/u.test(frame.replace(/\{\w+\}/g, "")) &&
    !/[\p{Cc}:|<>]|[.!?] /u.test(frame) &&
    slotsOf(frame) === slotsOf(draft) &&
    figuresOf(frame) === figuresOf(draft) &&
    frame.match(DENIAL)?.length === draft.match(DENIAL)?.length &&
    (unitOf(draft) ?? unitOf(frame)) === unitOf(frame) &&
    ![sample.subject, sample.object].some(copies)
  );
}

const keepsWords = (frame: string, { frame: draft, sample }: Listed): boolean =>
  phraseOf(sample.predicate).words.every((word) => !draft.includes(word) || frame.includes(word));
