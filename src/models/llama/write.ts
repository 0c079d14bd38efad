import { GraphtellError } from "../../core/errors.js";
import type { Candidate, WriteOptions } from "../../core/model.js";
import { samplingsOf } from "../chat.js";
import { checkLength, extend, type Generated, type Progress } from "../decoding.js";
import { bareFrame } from "./chat.js";
import type { Network, Row, Steps } from "./network.js";
import { draw, type Offer, randomShare, shortlist } from "./sample.js";

interface Sample {
  /** Its place among the candidates, which with the seed decides its random numbers. */
  index: number;
  sampling: NonNullable<WriteOptions["sampling"]>;
  progress: Progress;
  logProbability: number;
  /** Holds back the start of a character until a later token completes it. */
  decoder: InstanceType<typeof TextDecoder>;
}

/** Independent samples that continue `text`, ranked by mean log-probability. As beams, the greedy one stays first. */
export function* write(
  network: Network,
  text: string,
  options: WriteOptions,
  frame = bareFrame(network.tokenizer),
): Steps<Generated<Candidate[]>> {
  const samples = samplingsOf(options).map((sampling, index) => ({
    ...{ index, sampling, logProbability: 0 },
    progress: { text: "", length: 0 } as Progress,
    decoder: new TextDecoder("utf-8", { ignoreBOM: true }),
  }));
  const prompt = frame.encode(text);
  if (prompt.length === 0) throw new GraphtellError("invalid_request", "There is no text to continue. Give a source.");
  const length = prompt.length + options.maxTokens;
  checkLength("The text, with what is yet to be written,", length, network.window);

  const together = Math.floor((network.reserve(length) - prompt.length) / options.maxTokens);
  const logits = yield* network.prompt(prompt);
  for (let first = 0; first < samples.length; first += together) {
    yield* inLockstep(network, samples.slice(first, first + together), prompt.length, logits, options);
  }

  const perToken = ({ logProbability, progress }: Sample) => logProbability / progress.length;
  samples.sort((a, b) => a.sampling.temperature - b.sampling.temperature || perToken(b) - perToken(a));
  return {
    value: samples.map((sample) => ({
      text: sample.progress.text.trim(),
      finish: sample.progress.finish!,
      logProbability: perToken(sample),
    })),
    generatedTokens: samples.reduce((sum, { progress }) => sum + progress.length, 0),
  };
}

/** Samples that have drawn the same tokens so far. */
interface Branch {
  samples: readonly Sample[];
  sequence: number;
}

/** Writes the samples to their ends. Those that are still alike share one row of each step. */
function* inLockstep(
  network: Network,
  samples: readonly Sample[],
  start: number,
  afterPrompt: Float32Array,
  options: WriteOptions,
): Steps<void> {
  const { tokenizer } = network;
  const isAllowed = (token: number) => tokenizer.isWritable(token) || tokenizer.isEnd(token);
  const mayOpen = (token: number) =>
    tokenizer.isWritable(token) && !options.stop.some((mark) => Buffer.from(tokenizer.bytes(token)).includes(mark));
  const advance = (sample: Sample, offers: readonly Offer[], position: number): number => {
    const { temperature, seed } = sample.sampling;
    const { token, logProbability } = draw(offers, temperature, randomShare(seed, sample.index, position));
    const piece = tokenizer.isEnd(token) ? null : sample.decoder.decode(tokenizer.bytes(token), { stream: true });
    sample.progress = extend(sample.progress, piece, options);
    sample.logProbability += logProbability;
    return token;
  };

  let branches: Branch[] = [{ samples, sequence: network.branch() }];
  let logits = [afterPrompt];
  for (let position = start; ; position++) {
    const rows = branches.flatMap((branch, i): (Branch & Row)[] => {
      // An untrained model likes to break the line first, which would leave no text.
      const offers = shortlist(logits[i]!, position === start ? mayOpen : isAllowed);
      const byToken = new Map<number, Sample[]>();
      for (const sample of branch.samples) {
        const token = advance(sample, offers, position);
        if (!sample.progress.finish) byToken.set(token, [...(byToken.get(token) ?? []), sample]);
      }
      return [...byToken].map(([token, alike], n) => {
        const sequence = n === 0 ? branch.sequence : network.fork(branch.sequence);
        return { samples: alike, sequence, token, position };
      });
    });
    if (rows.length === 0) return;
    yield;
    [branches, logits] = [rows, network.decode(rows)];
  }
}
