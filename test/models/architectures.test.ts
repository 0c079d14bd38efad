// Decoders whose memory is unlike a Llama's, as tiny random models.
import { expect, test } from "vitest";
import { writeGguf } from "../../src/models/ggml/gguf-writer.js";
import { choose } from "../../src/models/llama/choose.js";
import { Network } from "../../src/models/llama/network.js";
import { write } from "../../src/models/llama/write.js";
import { resolveModel } from "../../src/models/store/index.js";
import { tempFile } from "../support/temp-file.js";
import { finish, testDevice } from "./support.js";

const WIDTH = 32;
const BYTES = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
const TOKENS = ["<unk>", "<s>", "</s>", "▁", ...BYTES];
const shaped = (shape: number[], ...names: string[]) => Object.fromEntries(names.map((name) => [name, shape]));

const ARCHITECTURES = {
  // Attention over a sliding window.
  gemma3: {
    sizes: {
      ...{ feed_forward_length: WIDTH, "attention.head_count": 1, "attention.head_count_kv": 1 },
      "attention.sliding_window": 8,
    },
    layer: {
      ...shaped(
        [WIDTH],
        ...["attn", "attn_q", "attn_k", "post_attention", "ffn", "post_ffw"].map((name) => `${name}_norm.weight`),
      ),
      ...shaped(
        [WIDTH, WIDTH],
        ...["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"].map(
          (name) => `${name}.weight`,
        ),
      ),
    },
  },
  // A recurrent state, which cannot be wound back.
  mamba: {
    sizes: { "ssm.conv_kernel": 4, "ssm.inner_size": 64, "ssm.state_size": 16, "ssm.time_step_rank": 8 },
    layer: {
      ...{ "attn_norm.weight": [WIDTH], "ssm_in.weight": [128, WIDTH], "ssm_out.weight": [WIDTH, 64] },
      ...{ "ssm_conv1d.weight": [64, 4], "ssm_x.weight": [40, 64], "ssm_dt.weight": [64, 8], ssm_a: [64, 16] },
      ...shaped([64], "ssm_conv1d.bias", "ssm_dt.bias", "ssm_d"),
    },
  },
};

async function tinyModel(architecture: string): Promise<string> {
  const { sizes, layer } = ARCHITECTURES[architecture];
  const shapes: [string, number[]][] = [
    ["token_embd.weight", [TOKENS.length, WIDTH]],
    ["output_norm.weight", [WIDTH]],
    ...[0, 1].flatMap((block) => Object.entries(layer).map(([name, shape]) => [`blk.${block}.${name}`, shape])),
  ];
  const tensors = shapes.map(([name, shape], seed) => ({
    ...{ name, shape, type: "F32" as const },
    async *read() {
      // A state must decay.
      const value = (i: number) => (name.endsWith("ssm_a") ? -0.1 : Math.sin(seed + i * i) / 2);
      yield Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, (_, i) => value(i));
    },
  }));
  const counts = Object.entries({ ...sizes, context_length: 4096, embedding_length: WIDTH, block_count: 2 });
  const metadata = {
    ...Object.fromEntries(counts.map(([key, uint32]) => [`${architecture}.${key}`, { uint32 }])),
    [`${architecture}.attention.layer_norm_rms_epsilon`]: { float32: 1e-5 },
    "general.architecture": architecture,
    "tokenizer.ggml.model": "llama",
    "tokenizer.ggml.tokens": TOKENS,
    "tokenizer.ggml.token_type": Int32Array.of(2, 3, 3, 1, ...BYTES.map(() => 6)),
  };
  const path = tempFile("tiny.gguf");
  await writeGguf(path, { metadata, tensors });
  return path;
}

test.each(Object.keys(ARCHITECTURES))("%s goes on from a cached text as it would from a fresh one", async (name) => {
  const { path, architecture } = await resolveModel(await tinyModel(name), { architecture: "any" });
  expect(architecture).toBe(name);
  const open = async () => new Network(await testDevice(), path);
  const text = "Maya wanted to bake a cake for her brother, so she";
  const ask = (network: Network) => [
    finish(write(network, text, { maxTokens: 12, stop: [], candidates: 3 })).value,
    finish(choose(network, text, [{ written: "", choices: [" went out.", " was glad."] }])).value,
  ];
  const fresh = ask(await open());
  expect(fresh[0]).toHaveLength(3);

  const used = await open();
  // The first outgrows the cache, and the second shares the text's start.
  for (const other of ["x".repeat(700), `${text} bought eggs, flour and sugar.`])
    finish(write(used, other, { maxTokens: 4, stop: [], candidates: 2 }));
  expect(ask(used)).toEqual(fresh);

  const tokens = used.tokenizer.encode(text);
  const straight = finish(used.prompt(tokens));
  finish(used.prompt(tokens.slice(0, -1)));
  const first = used.branch();
  const sequences = [first, used.fork(first)];
  const rows = sequences.map((sequence) => ({ token: tokens.at(-1), position: tokens.length - 1, sequence }));
  for (const logits of used.decode(rows))
    expect(Math.max(...logits.map((logit, token) => Math.abs(logit - straight[token])))).toBeLessThan(0.02);
});
