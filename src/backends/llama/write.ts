import { GraphtellError } from "../../core/errors.js";
import type { Candidate, WriteOptions } from "../../core/model.js";
import { checkCounts, checkLength, extend, type Generated, type Progress } from "../decoding.js";
import { CELLS, type Network, type Row, type Steps, TEXT_LIMIT } from "./network.js";
import { draw, randomShare, shortlist } from "./sample.js";

interface Sample {
  /** Its place among the candidates, which with the seed decides its random numbers. */
  index: number;
  progress: Progress;
  logProbability: number;
  /** Holds back the start of a character until a later token completes it. */
  decoder: InstanceType<typeof TextDecoder>;
}

/** Independent samples that continue `text`, ranked by mean log-probability. Without a temperature, the greedy one. */
export function* write(network: Network, text: string, options: WriteOptions): Steps<Generated<Candidate[]>> {
  checkCounts(options);
  const { maxTokens, candidates = 1, sampling = { temperature: 0, seed: 0 } } = options;
  if (!Number.isFinite(sampling.temperature) || sampling.temperature < 0 || !Number.isFinite(sampling.seed)) {
    throw new GraphtellError("invalid_request", "Cannot sample. Give a temperature from 0, and a number as the seed.");
  }
  const prompt = network.tokenizer.encode(text);
  if (prompt.length === 0) throw new GraphtellError("invalid_request", "There is no text to continue. Give a source.");
  checkLength("The text, with what is yet to be written,", prompt.length + maxTokens, TEXT_LIMIT);

  const samples = Array.from({ length: sampling.temperature === 0 ? 1 : candidates }, (_, index) => ({
    index,
    progress: { text: "", length: 0 } as Progress,
    logProbability: 0,
    decoder: new TextDecoder("utf-8", { ignoreBOM: true }),
  }));
  const logits = yield* network.prompt(prompt);
  const together = Math.floor((CELLS - prompt.length) / maxTokens);
  for (let first = 0; first < samples.length; first += together) {
    yield* inLockstep(network, samples.slice(first, first + together), prompt.length, logits, { ...options, sampling });
  }

  const perToken = ({ logProbability, progress }: Sample) => logProbability / progress.length;
  samples.sort((a, b) => perToken(b) - perToken(a));
  return {
    value: samples.map((sample) => ({
      text: sample.progress.text.trim(),
      finish: sample.progress.finish!,
      logProbability: perToken(sample),
    })),
    generatedTokens: samples.reduce((sum, { progress }) => sum + progress.length, 0),
  };
}

/** Writes the samples to their ends, with one row of each step for each that has not ended. */
function* inLockstep(
  network: Network,
  samples: readonly Sample[],
  start: number,
  afterPrompt: Float32Array,
  options: WriteOptions & Required<Pick<WriteOptions, "sampling">>,
): Steps<void> {
  const { tokenizer } = network;
  const { temperature, seed } = options.sampling;
  const isAllowed = (token: number) => tokenizer.isText(token) || tokenizer.isEnd(token);
  const mayOpen = (token: number) =>
    tokenizer.isText(token) && !options.stop.some((mark) => Buffer.from(tokenizer.bytes(token)).includes(mark));
  network.branch(samples.length);
  let live = samples.map((sample, i) => ({ sample, sequence: i + 1 }));
  let logits = samples.map(() => afterPrompt);
  for (let position = start; ; position++) {
    const rows: Row[] = [];
    live = live.filter(({ sample, sequence }, i) => {
      const share = randomShare(seed, sample.index, position);
      // An untrained model likes to break the line first, which would leave no text.
      const offers = shortlist(logits[i]!, position === start ? mayOpen : isAllowed);
      const { token, logProbability } = draw(offers, temperature, share);
      const piece = tokenizer.isEnd(token) ? null : sample.decoder.decode(tokenizer.bytes(token), { stream: true });
      sample.progress = extend(sample.progress, piece, options);
      sample.logProbability += logProbability;
      if (!sample.progress.finish) rows.push({ token, position, sequence });
      return !sample.progress.finish;
    });
    if (live.length === 0) return;
    yield;
    logits = network.decode(rows);
  }
}
