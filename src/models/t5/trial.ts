import { TRIAL_FACTS, TRIAL_SENTENCES, type TrialScores } from "../trial.js";
import type { Continuation, Network } from "./network.js";
import { TokenTree } from "./token-tree.js";

/** How many readings take each step, and how many tokens each adds: a batch, a few guesses, and one at a time. */
const STEPS = [
  { readings: 2, cells: 16 },
  { readings: 2, cells: 3 },
  { readings: 1, cells: 1 },
  { readings: 1, cells: 1 },
];

/** Reads two graphs together and follows a fixed text. Scores the likeliest token and the text's own at each place. */
export function runTrial(network: Network): TrialScores {
  const { tokenizer, startToken } = network;
  const text = tokenizer.encode(TRIAL_SENTENCES.join(" "));
  const chain = [startToken, ...text];
  const scored = [...new Set(text)].slice(0, 24);
  const readings = [TRIAL_FACTS, TRIAL_FACTS.slice(0, 3)].map((facts): Omit<Continuation, "wanted"> => {
    const tokens = [...tokenizer.encode(`Describe: ${facts.join("; ")}`), tokenizer.end];
    const source = { tokens, cross: network.newCache(tokens.length) };
    return { source, tree: new TokenTree(), cache: network.newCache(chain.length) };
  });
  const sources = readings.map(({ source }) => source);
  network.encode(sources, null);

  const scores = STEPS.map(({ readings: count, cells }) => {
    const batch = readings.slice(0, count).map((reading) => ({ ...reading, wanted: { cells, top: 4 } }));
    for (const { tree } of batch) for (let i = 0; i < cells; i++) tree.add(chain[tree.size % chain.length]!);
    const predictions = network.decode(batch, null).flat();
    return predictions.flatMap(({ top, logProbability }) => [...top(), ...scored].map(logProbability));
  });
  for (const { source, cache } of readings) for (const held of [source.cross, cache]) held.free();
  return scores;
}
