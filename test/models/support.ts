import { expect } from "vitest";
import type { Question, WriteOptions } from "../../src/core/model.js";
import { openDevice } from "../../src/models/ggml/device.js";
import { writeGguf } from "../../src/models/ggml/gguf-writer.js";
import { Network } from "../../src/models/t5/network.js";
import { TokenTree } from "../../src/models/t5/token-tree.js";
import { convertModel } from "../../src/models/convert/model.js";
import { filesOfFolder } from "../../src/models/store/source.js";
import { smallModel } from "../support/models.js";
import { tempFile } from "../support/temp-file.js";

export const SOURCES = [
  "Describe: Alan Bean | birth place | Wheeler, Texas; Alan Bean | mission | Apollo 12",
  "Describe: Aarhus Airport | runway length | 2776.0",
  "Translate to German: The library opens at nine and closes at five.",
  "Summarize: Ada Lovelace wrote the first published program, for the Analytical Engine of Charles Babbage.",
];
export const PLAIN: WriteOptions = { maxTokens: 24, stop: [] };
export const YES_OR_NO: Question = { written: "", choices: ["yes", "no"] };

export const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
export const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** Set GRAPHTELL_TEST_GPU to test a GPU instead of the CPU. */
export const testDevice = () => openDevice(process.env.GRAPHTELL_TEST_GPU ?? "off", 1);

/** A model without quantisation, whose noise could hide a small mistake. */
export async function unquantised(folder: string, architecture) {
  const path = tempFile("f32.gguf");
  const files = await filesOfFolder(folder, architecture);
  await convertModel({ name: "exact", architecture, revision: null, license: null, files }, path, {
    writeGguf: (out, { metadata, tensors }) =>
      writeGguf(out, { metadata, tensors: tensors.map((tensor) => ({ ...tensor, type: "F32" })) }),
  });
  return path;
}

/** A GGUF whose tensors have the given shapes and hold one value. */
export async function ggufWith(metadata: Record<string, string>, tensors: Record<string, number[]>, value = 0.5) {
  const path = tempFile("file.gguf");
  const filled = Object.entries(tensors).map(([name, shape]) => ({
    name,
    shape,
    type: "F16" as const,
    async *read() {
      yield new Float32Array(shape[0] * shape[1]).fill(value);
    },
  }));
  await writeGguf(path, { metadata, tensors: filled });
  return path;
}

/** flan-t5-small in this process. */
export const smallNetwork = async (path?: string) => new Network(await testDevice(), path ?? (await smallModel()));

/** Feeds a target to the decoder `stride` tokens a step, and collects `look` of each position's prediction. */
export function force(network: Network, lora, source: string, target: string, stride: number, look) {
  const { tokenizer } = network;
  const tokens = [...tokenizer.encode(source), tokenizer.end];
  const read = { tokens, cross: network.newCache(tokens.length) };
  network.encode([read], lora);
  const chain = [network.startToken, ...tokenizer.encode(target)];
  const tree = new TokenTree();
  const seen = [];
  let cache = network.newCache(1);
  while (tree.size < chain.length) {
    for (const token of chain.slice(tree.size, tree.size + stride)) tree.add(token);
    if (tree.size > cache.capacity) cache = network.newCache(tree.size, cache);
    const [predictions] = network.decode(
      [{ source: read, tree, cache, wanted: { cells: tree.pending, top: 1 } }],
      lora,
    );
    for (const prediction of predictions) seen.push(look(prediction, seen.length));
  }
  cache.free();
  read.cross.free();
  return seen;
}

/** Runs a Llama search to its end. */
export function finish(steps: Generator) {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}
