import { setImmediate } from "node:timers/promises";
import ort from "onnxruntime-node";
import { GraphtellError } from "../../core/errors.js";
import type { Labeller, StoryContext } from "../../core/labeller.js";
import { type Item, Layout, MAX_CONTEXT_TOKENS, MAX_ITEM_TOKENS } from "./layout.js";
import { integerTensor, openSession } from "./session.js";

/** The three labels, and a fourth output that is not read. */
const OUTPUTS = 4;

export interface LabellerFiles {
  weights: string;
  tokenizer: string;
}

/** A run holds up this thread, so it is kept to one window, with a turn of the event loop after it. */
export async function openLabeller(files: LabellerFiles, threads = 1): Promise<Labeller & { close(): Promise<void> }> {
  const layout = await Layout.read(files.tokenizer);
  const session = await openSession(files.weights, threads);

  const judge = async (context: StoryContext, items: readonly Item[], signal: AbortSignal): Promise<number[][]> => {
    const read = layout.context(context);
    if (read.length > MAX_CONTEXT_TOKENS || items.some(({ ids }) => ids.length > MAX_ITEM_TOKENS)) {
      throw new GraphtellError("input_too_long", "The text is too long for the labeller. Give a shorter topic.");
    }
    const logits: number[][] = [];
    for (const window of windowsOf(items)) {
      signal.throwIfAborted();
      const output = (await session.run(inputsOf(read, window))).logits!.data as Float32Array;
      let row = read.length;
      for (const { ids } of window) {
        logits.push([...output.subarray(row * OUTPUTS, (row + 1) * OUTPUTS)]);
        row += ids.length;
      }
      await setImmediate();
    }
    return logits;
  };

  return {
    async label(context, neighbours, signal) {
      const items = neighbours.map((neighbour) => layout.concept(context, neighbour));
      return (await judge(context, items, signal)).map((logits) => {
        const [target, intermediate, other] = logits.map(Math.exp) as [number, number, number];
        const sum = target + intermediate + other;
        return { target: target / sum, intermediate: intermediate / sum, other: other / sum };
      });
    },
    close: () => session.release(),
  };
}

function* windowsOf(items: readonly Item[]): Generator<Item[], void> {
  let window: Item[] = [];
  let tokens = 0;
  for (const item of items) {
    if (tokens + item.ids.length > MAX_ITEM_TOKENS) {
      yield window;
      [window, tokens] = [[], 0];
    }
    window.push(item);
    tokens += item.ids.length;
  }
  if (window.length > 0) yield window;
}

/** Every item's positions start at 0, so their order does not matter. `trainer/labeller.py` does the same. */
function inputsOf(context: readonly number[], items: readonly Item[]): Record<string, ort.Tensor> {
  const width = items[0]!.features.length;
  const blank = new Array<number>(width).fill(0);
  const rows = [
    ...context.map((id, position) => ({ id, position, group: 0, features: blank })),
    ...items.flatMap(({ ids, features }, index) =>
      ids.map((id, position) => ({ id, position, group: index + 1, features })),
    ),
  ];
  const integers = (name: "id" | "position" | "group") => integerTensor([rows.map((row) => row[name])]);
  const features = Float32Array.from(rows.flatMap((row) => row.features));
  return {
    ids: integers("id"),
    positions: integers("position"),
    groups: integers("group"),
    features: new ort.Tensor("float32", features, [1, rows.length, width]),
  };
}
