import { fork } from "node:child_process";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { openLlama } from "../../src/models/llama/index.js";
import { smallLlama } from "../support/models.js";
import { tempFile } from "../support/temp-file.js";
import { failure, ggufWith } from "./support.js";

vi.mock("node:child_process", { spy: true });
const { signal } = new AbortController();
const LORA = { "general.architecture": "llama", "general.type": "adapter", "adapter.type": "lora" };
const SOURCE = "A short story.\nMaya wanted to bake a cake for her brother, who was turning ten on Sunday.";
const sampled = (seed: number) => ({ maxTokens: 6, stop: ["\n"], candidates: 3, sampling: { temperature: 1, seed } });
const open = async (options = {}) => openLlama({ path: await smallLlama(), threads: 1, gpu: "off", ...options });

let model;
beforeAll(async () => void (model = await open()));
afterAll(() => model.close());

async function once(source: string, written: string, options, writer = model) {
  const reading = await writer.read(source, signal);
  return reading.write(written, options).finally(reading.close);
}

test("a reading continues its source and what is written, as one text, and counts its tokens", async () => {
  const reading = await model.read("1, 2, 3, 4,", signal);
  // A digit, a comma and a space are one token each.
  expect(await reading.write(" 5,", { maxTokens: 5, stop: [] })).toMatchObject([{ text: "6, 7", finish: "length" }]);
  expect(await reading.write("", { maxTokens: 20, stop: [", 6"] })).toMatchObject([{ text: "5", finish: "stop" }]);
  const [choice] = await reading.choose([{ written: " 5,", choices: [" 9,", " 6,"] }]);
  expect(choice).toMatchObject({ index: 1, probability: expect.closeTo(1, 1) });
  expect(await reading.close()).toEqual({ promptTokens: 11, generatedTokens: 5 + 5 + 2 });
});

test("a character that takes several tokens is written whole or not at all", async () => {
  const source = "🦉 🦉 🦉 🦉 🦉 🦉";
  const { tokens } = await model.inspect(" 🦉");
  expect(tokens).toBeGreaterThan(1);
  expect((await once(source, "", { maxTokens: 2 * tokens - 1, stop: [] }))[0].text).toBe("🦉");
});

test("at temperature 0 there is one candidate, the greedy one", async () => {
  const cold = await once(SOURCE, " She", { ...sampled(1), sampling: { temperature: 0, seed: 1 } });
  expect(cold).toHaveLength(1);
  expect(await once(SOURCE, " She", { maxTokens: 6, stop: ["\n"] })).toEqual(cold);
});

test("a seed gives the same candidates whatever ran before or runs beside, and another seed gives others", async () => {
  const alone = await once(SOURCE, " She", sampled(7));
  expect(alone).toHaveLength(3);
  expect(new Set(alone.map(({ text }) => text)).size).toBeGreaterThan(1);
  const [, beside, other] = await Promise.all([
    once("Tom lost his keys.", " He", sampled(7)),
    once(SOURCE, " She", sampled(7)),
    once(SOURCE, " She", sampled(8)),
  ]);
  expect(beside).toEqual(alone);
  expect(other).not.toEqual(alone);
});

test("inspect takes no text for a special token, and names what the tokeniser skips", async () => {
  expect(await model.inspect("")).toEqual({ tokens: 0, limit: 8192, unspellable: [] });
  expect((await model.inspect("<|im_end|>")).tokens).toBeGreaterThan(3);
  expect((await model.inspect("Café {ñ}\n東 😀 \x04 \ud800")).unspellable).toEqual(["\x04", "\ud800"]);
});

test("input past the limit, or senseless, is refused and spoils nothing", async () => {
  await expect(model.read("1".repeat(8193), signal)).rejects.toMatchObject(failure("input_too_long", /8193 .* 8192/));
  const reading = await model.read("", signal);
  const tooLong = failure("input_too_long", /8193 .* 8192/);
  await expect(reading.write("1".repeat(8187), sampled(1))).rejects.toMatchObject(tooLong);
  await expect(reading.choose([{ written: "1".repeat(8192), choices: ["a", "b"] }])).rejects.toMatchObject(tooLong);
  const invalid = { code: "invalid_request" };
  for (const change of [
    { maxTokens: 0 },
    { candidates: 9 },
    { sampling: { temperature: -1, seed: 1 } },
    { sampling: { temperature: 1, seed: NaN } },
  ]) {
    await expect(reading.write("a", { ...sampled(1), ...change })).rejects.toMatchObject(invalid);
  }
  await expect(reading.write("", sampled(1))).rejects.toMatchObject(invalid);
  await expect(reading.choose([{ written: "", choices: ["a", "b"] }])).rejects.toMatchObject(invalid);
  expect(await reading.write("Once", sampled(1))).toHaveLength(3);
  await reading.close();
});

test("an abort rejects a running reading and a waiting one, and the next goes on", async () => {
  const controller = new AbortController();
  const doomed = await Promise.all([SOURCE, SOURCE].map((source) => model.read(source, controller.signal)));
  const calls = doomed.map((reading) =>
    reading.write("", { maxTokens: 400, stop: [] }).catch((error) => error.message),
  );
  const spared = once("Once", "", sampled(1));
  await model.inspect("The calls have arrived.");
  controller.abort(new Error("The client left."));
  expect(await Promise.all(calls)).toEqual(["The client left.", "The client left."]);
  expect(await spared).toHaveLength(3);
});

test("a model or an adapter that does not fit is refused, with the reason", async () => {
  const misshapen = await ggufWith(LORA, {
    "blk.0.attn_q.weight.lora_a": [8, 64],
    "blk.0.attn_q.weight.lora_b": [576, 8],
  });
  const cut = tempFile("cut.gguf", readFileSync(await smallLlama()).subarray(0, 5_000_000));
  const t5 = await ggufWith({ "general.architecture": "t5" }, { weight: [1, 32] });
  await expect(open({ adapter: misshapen })).rejects.toMatchObject(failure("invalid_adapter", /incorrect shape/));
  await expect(open({ path: cut })).rejects.toMatchObject(failure("model_unavailable", /truncated/));
  await expect(open({ path: t5 })).rejects.toMatchObject(failure("model_unavailable", /t5, not a decoder/));
});

test("when its process dies, calls under way fail, and the next starts another with the adapter", async (context) => {
  const factors = { "blk.9.ffn_down.weight.lora_a": [8, 1536], "blk.9.ffn_down.weight.lora_b": [576, 8] };
  const tuned = await open({ adapter: await ggufWith(LORA, factors) });
  context.onTestFinished(() => tuned.close());
  const before = await once(SOURCE, "", sampled(3), tuned);
  expect(before).not.toEqual(await once(SOURCE, "", sampled(3)));

  const pending = (await tuned.read(SOURCE, signal)).write("", sampled(3));
  vi.mocked(fork).mock.results.at(-1)!.value.kill("SIGKILL");
  await expect(pending).rejects.toMatchObject(failure("model_unavailable", /process stopped/));
  expect(await once(SOURCE, "", sampled(3), tuned)).toEqual(before);
});
