import type { Choice, Question } from "../../core/model.js";
import { remember } from "../../core/remember.js";
import { checkLength, likeliestChoice, splitChoices } from "../decoding.js";
import { DECODER_LIMIT } from "./limits.js";
import type { Search, SearchContext, Steps } from "./search.js";

export function* choose(context: SearchContext, questions: readonly Question[]): Search<Choice[]> {
  const value: Choice[] = [];
  let generatedTokens = 0;
  for (const question of questions) {
    const { prefix, endings } = splitChoices(question, (text) => context.tokenizer.encode(text));
    const logProbabilities = endings.length === 1 ? undefined : yield* score(context, prefix, endings);
    const choice = likeliestChoice(logProbabilities ?? [0]);
    value.push({ ...choice, ...(logProbabilities && { logProbabilities }) });
    generatedTokens += endings[choice.index]!.length;
  }
  return { value, generatedTokens };
}

/** Each ending's log-probability after the prefix, in one step over their trie. */
function* score({ tree, startToken }: SearchContext, prefix: number[], endings: number[][]): Steps<number[]> {
  tree.restart([startToken, ...prefix]);
  const root = tree.size - 1;
  const children = new Map<string, number>();
  // For each token of an ending, the cell that predicts it.
  const paths = endings.map((ending) => {
    const cells = [root];
    for (const token of ending.slice(0, -1)) {
      const parent = cells.at(-1);
      cells.push(remember(children, `${parent} ${token}`, () => tree.add(token, parent)));
    }
    return cells;
  });
  checkLength("The question, with its choices,", tree.size, DECODER_LIMIT);
  const predictions = yield { cells: 1 + children.size, top: 1 };
  return endings.map((ending, i) =>
    ending.reduce((sum, token, depth) => sum + predictions[paths[i]![depth]! - root]!.logProbability(token), 0),
  );
}
