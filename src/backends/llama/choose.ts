import { GraphtellError } from "../../core/errors.js";
import type { Choice, Question } from "../../core/model.js";
import { checkLength, type Generated, likeliestChoice, logSumExp, splitChoices } from "../decoding.js";
import { BLOCK, type Network, type Steps, TEXT_LIMIT } from "./network.js";

export function* choose(network: Network, source: string, questions: readonly Question[]): Steps<Generated<Choice[]>> {
  const value: Choice[] = [];
  let generatedTokens = 0;
  for (const question of questions) {
    const { prefix, endings } = splitChoices(question, (text) => network.tokenizer.encode(source + text));
    if (prefix.length === 0) {
      throw new GraphtellError("invalid_request", "A question has no text before its choices. Give a source.");
    }
    for (const { length } of endings) checkLength("The question, with a choice,", prefix.length + length, TEXT_LIMIT);
    const afterPrefix = yield* network.prompt(prefix);
    const scores: number[] = [];
    for (const ending of endings)
      scores.push(afterPrefix[ending[0]!]! + (yield* scoreRest(network, prefix.length, ending)));
    const choice = likeliestChoice(scores);
    value.push(choice);
    generatedTokens += endings[choice.index]!.length;
  }
  return { value, generatedTokens };
}

/** The log-probability of an ending's later tokens, given the prompt and its first. */
function* scoreRest(network: Network, start: number, ending: readonly number[]): Steps<number> {
  network.branch(1);
  const rows = ending.slice(0, -1).map((token, i) => ({ token, position: start + i, sequence: 1 }));
  let score = 0;
  for (let first = 0; first < rows.length; first += BLOCK) {
    yield;
    for (const [i, logits] of network.decode(rows.slice(first, first + BLOCK)).entries()) {
      score += logits[ending[first + i + 1]!]! - logSumExp(logits);
    }
  }
  return score;
}
