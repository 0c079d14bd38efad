import { GraphtellError } from "../../core/errors.js";
import type { Candidate, WriteOptions } from "../../core/model.js";
import { checkCounts, checkLength, extend, type Progress } from "../decoding.js";
import { Drafter } from "./drafter.js";
import { DECODER_LIMIT } from "./limits.js";
import type { Search, SearchContext, Steps } from "./search.js";

export function* write(context: SearchContext, written: string, options: WriteOptions): Search<Candidate[]> {
  const { maxTokens, candidates = 1 } = options;
  checkCounts(options);
  if (options.sampling) {
    throw new GraphtellError("invalid_request", "The Flan-T5 back end does not sample. Leave out `sampling`.");
  }
  const prefix = context.tokenizer.encode(written);
  checkLength("The text, with what is yet to be written,", prefix.length + maxTokens, DECODER_LIMIT);
  context.tree.restart([context.startToken, ...prefix]);
  const ends = candidates === 1 ? [yield* greedy(context, options)] : yield* beams(context, options, candidates);
  const value = ends.map(({ text, finish }) => ({ text: text.trim(), finish: finish! }));
  return { value, generatedTokens: ends[0]!.length };
}

/** Each step also evaluates guessed tokens, and keeps those that the model would have written anyway. */
function* greedy(context: SearchContext, options: WriteOptions): Steps<Progress> {
  const { tree, tokenizer } = context;
  const drafter = new Drafter(tokenizer, context.source, tree.tokens, options.draft);
  let progress: Progress = { text: "", length: 0 };
  for (;;) {
    const certain = tree.size;
    const guesses = drafter.guess(tree.tokens, Math.min(context.spareRows(), options.maxTokens - progress.length - 1));
    for (const token of guesses) tree.add(token);
    const predictions = yield { cells: 1 + guesses.length, top: 1 };
    for (const [i, prediction] of predictions.entries()) {
      const token = prediction.top()[0]!;
      progress = extend(progress, tokenizer.pieceOrEnd(token), options);
      if (progress.finish) return progress;
      if (token === guesses[i]) continue;
      tree.truncate(certain + i);
      tree.add(token);
      break;
    }
  }
}

interface Beam extends Progress {
  cell: number;
  logProbability: number;
}

const perToken = (beam: Beam) => beam.logProbability / beam.length;

/** Beam search, ranked by mean log-probability. The beams are branches of one tree, so no cache is ever copied. */
function* beams({ tree, tokenizer }: SearchContext, options: WriteOptions, width: number): Steps<Progress[]> {
  let live: Beam[] = [{ text: "", length: 0, cell: tree.size - 1, logProbability: 0 }];
  let done: Beam[] = [];
  while (live.length > 0 && (done.length < width || perToken(live[0]!) > perToken(done.at(-1)!))) {
    // Twice the width, so that enough go on when some end.
    const predictions = yield { cells: live.length, top: 2 * width };
    const offers = live.flatMap((beam, i) => {
      const { top, logProbability } = predictions[i]!;
      return top().map((token) => ({ beam, token, logProbability: beam.logProbability + logProbability(token) }));
    });
    offers.sort((a, b) => b.logProbability - a.logProbability);
    live = [];
    const least = Math.max(...[offers[0]!, ...done].map((best) => best.logProbability)) - (options.margin ?? Infinity);
    for (const [rank, { beam, token, logProbability }] of offers.slice(0, 2 * width).entries()) {
      if (logProbability < least) break;
      const next = { ...extend(beam, tokenizer.pieceOrEnd(token), options), cell: beam.cell, logProbability };
      if (next.finish && rank < width) done.push(next);
      if (!next.finish && live.length < width) live.push({ ...next, cell: tree.add(token, beam.cell) });
    }
    done = done
      .sort((a, b) => perToken(b) - perToken(a))
      .filter((beam, i, all) => all.findIndex(({ text }) => text.trim() === beam.text.trim()) === i)
      .slice(0, width);
  }
  return done;
}
