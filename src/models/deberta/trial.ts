import { TRIAL_FACTS, TRIAL_SENTENCES, type TrialScores } from "../trial.js";
import type { Network } from "./network.js";

const CLAIMS = [...TRIAL_SENTENCES, "Ada Lovelace was born in Paris in 1851.", "Charles Babbage liked music."];

/** Judges true, false and open claims, all together and then one by one. */
export function runTrial(network: Network): TrialScores {
  const pairs = CLAIMS.map((claim, i) => {
    const premise = i === 0 ? TRIAL_FACTS.join("; ") : TRIAL_SENTENCES.slice(0, i).join(" ");
    return network.encode(premise, claim).slice(0, network.limit);
  });
  return [network.judge(pairs), pairs.flatMap((pair) => network.judge([pair]))].map((judgements) =>
    judgements.flatMap(({ entailment, contradiction }) => [Math.log(entailment), Math.log(contradiction)]),
  );
}
