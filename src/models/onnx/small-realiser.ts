import { setImmediate } from "node:timers/promises";
import { Random } from "../../core/random.js";
import type { PlanWriter } from "../../core/story.js";
import { integerTensor, openSession } from "./session.js";
import { SPECIAL, type Vocabulary } from "./vocabulary.js";

/** Runs the paper's small Transformer. It is too small to need a cache, so each step reads the whole sentence. */
export async function openSmallRealiser(
  weights: string,
  vocabulary: Vocabulary,
): Promise<PlanWriter & { close(): Promise<void> }> {
  const session = await openSession(weights, 1);
  return {
    countTokens: (text) => vocabulary.encode(text).length,
    async write(plan, { maxTokens, candidates, sampling }, signal) {
      const slots = vocabulary.slots(plan);
      const [words, roles] = [0, 1].map((part) => integerTensor(slots.map((slot) => slot.map((pair) => pair[part]!))));
      const random = new Random(String(sampling.seed));
      const drafts = Array.from({ length: candidates }, () => ({
        ids: [SPECIAL.edge] as number[],
        sum: 0,
        ended: false,
      }));
      let open = drafts;
      for (let step = 0; step < maxTokens && open.length > 0; step++) {
        signal.throwIfAborted();
        const output = await session.run({
          words: words!,
          roles: roles!,
          written: integerTensor(open.map(({ ids }) => ids)),
        });
        const all = output.next!.data as Float32Array;
        for (const [index, draft] of open.entries()) {
          const logProbabilities = all.subarray(index * vocabulary.size, (index + 1) * vocabulary.size);
          const id = draw(logProbabilities, barredAfter(draft.ids, vocabulary), sampling.temperature, random);
          draft.ids.push(id);
          draft.sum += logProbabilities[id]!;
          draft.ended = id === SPECIAL.edge;
        }
        open = open.filter(({ ended }) => !ended);
        await setImmediate();
      }
      return {
        candidates: drafts.map(({ ids, sum, ended }) => ({
          text: vocabulary.decode(ids),
          finish: ended ? "stop" : "length",
          logProbability: sum / (ids.length - 1),
        })),
        usage: {
          promptTokens: slots.length,
          generatedTokens: drafts.reduce((sum, { ids }) => sum + ids.length - 1, 0),
        },
      };
    },
    close: () => session.release(),
  };
}

/** With one table for input and output, a small model stutters. A lone character may be doubled, as Chinese does. */
function barredAfter(ids: readonly number[], vocabulary: Vocabulary): number[] {
  const isStutter = (id: number) => vocabulary.decode([id]).length > 1 || (id === ids.at(-1) && id === ids.at(-2));
  return [SPECIAL.padding, SPECIAL.unknown, ...ids.slice(-2).filter(isStutter)];
}

function draw(logProbabilities: Float32Array, barred: readonly number[], temperature: number, random: Random): number {
  const allowed = logProbabilities.slice();
  for (const id of barred) allowed[id] = -Infinity;
  const top = allowed.reduce((a, b) => Math.max(a, b));
  if (temperature === 0) return allowed.indexOf(top);
  const weights = allowed.map((each) => Math.exp((each - top) / temperature));
  let left = random.next() * weights.reduce((a, b) => a + b);
  const id = weights.findIndex((weight) => (left -= weight) < 0);
  return id < 0 ? allowed.indexOf(top) : id;
}
