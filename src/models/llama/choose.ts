import { GraphtellError } from "../../core/errors.js";
import type { Choice, Question } from "../../core/model.js";
import { checkLength, type Generated, likeliestChoice, logSumExp, splitChoices } from "../decoding.js";
import { bareFrame } from "./chat.js";
import { BLOCK, type Network, type Steps } from "./network.js";

export function* choose(
  network: Network,
  source: string,
  questions: readonly Question[],
  frame = bareFrame(network.tokenizer),
): Steps<Generated<Choice[]>> {
  const value: Choice[] = [];
  let generatedTokens = 0;
  for (const { written, choices } of questions) {
    const { prefix, endings } = splitChoices({ written: "", choices }, (choice) =>
      frame.encode(source + written, choice),
    );
    if (prefix.length === 0) {
      throw new GraphtellError("invalid_request", "A question has no text before its choices. Give a source.");
    }
    const longest = prefix.length + Math.max(...endings.map(({ length }) => length));
    checkLength("The question, with a choice,", longest, network.window);
    network.reserve(longest);
    const afterPrefix = yield* network.prompt(prefix);
    const total = logSumExp(afterPrefix);
    const scores: number[] = [];
    for (const ending of endings)
      scores.push(afterPrefix[ending[0]!]! - total + (yield* scoreRest(network, prefix.length, ending)));
    const choice = likeliestChoice(scores);
    value.push({ ...choice, logProbabilities: scores });
    generatedTokens += endings[choice.index]!.length;
  }
  return { value, generatedTokens };
}

/** The log-probability of an ending's later tokens, given the prompt and its first. */
function* scoreRest(network: Network, start: number, ending: readonly number[]): Steps<number> {
  const sequence = network.branch();
  const rows = ending.slice(0, -1).map((token, i) => ({ token, position: start + i, sequence }));
  let score = 0;
  for (let first = 0; first < rows.length; first += BLOCK) {
    yield;
    for (const [i, logits] of network.decode(rows.slice(first, first + BLOCK)).entries()) {
      score += logits[ending[first + i + 1]!]! - logSumExp(logits);
    }
  }
  return score;
}
