import { logSumExp } from "../decoding.js";
import { TRIAL_FACTS, TRIAL_SENTENCES, type TrialScores } from "../trial.js";
import { bareFrame } from "./chat.js";
import type { Network } from "./network.js";

/** The tokens in each step after the prompt. */
const STEPS = [4, 1, 1];
/** Some architectures rule tokens out with minus infinity, which has no distance from itself. */
const LEAST_SCORE = -100;

/** Reads a graph and follows a fixed text. Scores the best token and the text's own at each place. */
export function runTrial(network: Network): TrialScores {
  const text = `${TRIAL_FACTS.join("\n")}\n\n${TRIAL_SENTENCES[0]}`;
  const tokens = bareFrame(network.tokenizer).encode(text).slice(0, network.window);
  const scored = [...new Set(tokens)];
  const score = (logits: Float32Array): number[] => {
    const [total, best] = [logSumExp(logits), logits.reduce((a, b) => Math.max(a, b))];
    return [best, ...scored.map((token) => logits[token]!)].map((logit) => Math.max(LEAST_SCORE, logit - total));
  };

  let position = tokens.length - STEPS.reduce((sum, rows) => sum + rows);
  const prompting = network.prompt(tokens.slice(0, position));
  let prompted = prompting.next();
  while (!prompted.done) prompted = prompting.next();
  const sequence = network.branch();
  const nextRow = () => ({ token: tokens[position]!, position: position++, sequence });
  const steps = STEPS.map((length) => network.decode(Array.from({ length }, nextRow)).flatMap(score));
  return [score(prompted.value), ...steps];
}
