import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { describeDevice, openT5, type T5 } from "../../src/models/t5/index.js";
import type { LanguageModel } from "../../src/core/model.js";
import { smallModel } from "../support/models.js";
import { isRunning } from "../support/processes.js";
import { tempFile } from "../support/temp-file.js";
import { failure, ggufWith, PLAIN, SOURCES, YES_OR_NO } from "./support.js";

vi.mock("node:child_process", { spy: true });
const latestChild = () => vi.mocked(fork).mock.results.at(-1)!.value;
const { signal } = new AbortController();

let t5: T5;
let model: LanguageModel;
let child;
beforeAll(async () => {
  t5 = await openT5({ path: await smallModel(), threads: 1, gpu: "off" });
  child = latestChild();
  model = await t5.withAdapter(null);
});
afterAll(() => t5.close());

test("a reading writes, chooses and counts its tokens", async () => {
  const source = "Answer yes or no. Is Paris in France?";
  const reading = await model.read(source, signal);
  const [[answer], [only], [written]] = await Promise.all([
    reading.choose([YES_OR_NO]),
    reading.choose([{ written: "", choices: ["no"] }]),
    reading.write("", PLAIN),
  ]);
  expect(written).toEqual({ text: YES_OR_NO.choices[answer.index], finish: "stop" });
  expect(only).toEqual({ index: 0, probability: 1 });
  expect(await reading.close()).toEqual({ promptTokens: (await model.inspect(source)).tokens, generatedTokens: 4 });
  await expect(reading.write("", PLAIN)).rejects.toMatchObject(failure("invalid_request", /closed/));
});

test("inspect names what does not come back as it went in, and takes no text for a special token", async () => {
  const { unspellable, limit } = await model.inspect("Café 5 µm,\n{ñ}\u00a0東 e\u0301 ▁ \0 \ud800 😀 {");
  expect(unspellable).toEqual(["µ", "\n", "{", "ñ", "}", "\u00a0", "東", "\u0301", "▁", "\0", "\ud800", "😀"]);
  expect(limit).toBe(512);
  expect((await model.inspect("")).tokens).toBe(1);
  for (const text of ["</s>", "<pad>", "<extra_id_0>"]) expect((await model.inspect(text)).tokens).toBeGreaterThan(3);
});

test("input past a limit, or senseless, is refused and spoils nothing", async () => {
  const words = (count: number) => "word ".repeat(count).trim();
  await (await model.read(words(511), signal)).close();
  await expect(model.read(words(512), signal)).rejects.toMatchObject(failure("input_too_long", /513 .* 512/));
  const reading = await model.read("", signal);
  const tooLong = failure("input_too_long", /1024/);
  await expect(reading.write(words(1010), PLAIN)).rejects.toMatchObject(tooLong);
  await expect(reading.choose([{ written: words(1030), choices: [" a", " b"] }])).rejects.toMatchObject(tooLong);
  for (const options of [
    { maxTokens: 0 },
    { maxTokens: NaN },
    { candidates: 99 },
    { sampling: { temperature: 1, seed: 1 } },
  ]) {
    await expect(reading.write("", { ...PLAIN, ...options })).rejects.toMatchObject({ code: "invalid_request" });
  }
  await expect(reading.choose([{ written: "", choices: [] }])).rejects.toMatchObject({ code: "invalid_request" });
  expect(await reading.choose([YES_OR_NO])).toHaveLength(1);
  await reading.close();
});

test("an abort rejects its own calls with its reason, and no others", async () => {
  const controller = new AbortController();
  const [doomed, spared] = await Promise.all([
    model.read(SOURCES[0], controller.signal),
    model.read(SOURCES[1], signal),
  ]);
  const calls = [doomed.write("", PLAIN), spared.write("", PLAIN)];
  controller.abort(new Error("The client left."));
  await expect(calls[0]).rejects.toThrow("The client left.");
  await expect(doomed.choose([YES_OR_NO])).rejects.toThrow("The client left.");
  await expect(model.read("", controller.signal)).rejects.toThrow("The client left.");
  expect(await calls[1]).toHaveLength(1);
  await Promise.all([doomed.close(), spared.close()]);
});

test("an adapter that does not fit is refused, with the reason", async () => {
  const lora = { "general.architecture": "t5", "adapter.type": "lora" };
  const pair = (name, width) => ({ [`${name}.weight.lora_a`]: [8, width], [`${name}.weight.lora_b`]: [384, 8] });
  const refusals: [string, RegExp][] = [
    [await ggufWith(lora, pair("enc.blk.0.attn_q", 768)), /attn_q.* is 768 x 8, not 512 x 8/],
    [await ggufWith(lora, pair("enc.blk.11.attn_q", 512)), /blk\.11.* fits no/],
    [await ggufWith(lora, { "enc.blk.0.attn_q.weight.lora_a": [8, 512] }), /lacks .*lora_b/],
    [await ggufWith(lora, pair("enc.blk.0.attn_q", 512), NaN), /holds NaN/],
    [await smallModel(), /not a LoRA/],
    [tempFile("absent.gguf"), /no such file/],
  ];
  for (const [path, why] of refusals) {
    await expect(t5.withAdapter(path)).rejects.toMatchObject(failure("invalid_adapter", why));
  }
  await t5.withAdapter(await ggufWith(lora, pair("enc.blk.0.attn_q", 512)));
});

test("a file that is not a whole T5 is refused, with the reason", async () => {
  const refusals: [string, RegExp][] = [
    [tempFile("cut.gguf", readFileSync(await smallModel()).subarray(0, 5_000_000)), /truncated/],
    [tempFile("page.gguf", "<html>Not found</html>"), /not a whole GGUF/],
    [await ggufWith({ "general.architecture": "llama" }, { weight: [1, 32] }), /llama, not t5/],
  ];
  for (const [path, why] of refusals) {
    await expect(openT5({ path, threads: 1, gpu: "off" })).rejects.toMatchObject(failure("model_unavailable", why));
  }
});

test("auto says why it uses no GPU, and a named one that is missing is an error", async () => {
  const { device, reasons } = await describeDevice("auto");
  if (device.startsWith("cpu")) expect(reasons).not.toEqual([]);
  const absent = process.platform === "darwin" ? "cuda" : "metal";
  await expect(describeDevice(absent)).rejects.toMatchObject(failure("model_unavailable", new RegExp(absent)));
});

describe.skipIf(process.platform === "win32")("the model's process", () => {
  test("carries on through the signals that tell its parent to drain", async () => {
    child.kill("SIGINT");
    child.kill("SIGTERM");
    await model.inspect("Still here?");
    expect(child.signalCode).toBeNull();
  });

  test("fails its pending calls when it dies, and restarts for the next", async () => {
    const reading = await model.read(SOURCES[1], signal);
    const before = await reading.write("", PLAIN);
    const pending = reading.write("", PLAIN);
    child.kill("SIGKILL");
    await expect(pending).rejects.toMatchObject(failure("model_unavailable", /SIGKILL/));
    expect(await reading.write("", PLAIN)).toEqual(before);
    await reading.close();
  });

  test.each(["idle", "busy"])("ends with a parent that never closed it: %s", async (mode) => {
    const script = fileURLToPath(new URL("careless-parent.ts", import.meta.url));
    const parent = spawn(process.execPath, ["--import", "tsx", script, await smallModel(), mode]);
    onTestFinished(() => void parent.kill("SIGKILL"));
    const exited = once(parent, "exit");
    const pid = Number((await once(parent.stdout, "data"))[0]);
    expect(pid).toBeGreaterThan(0);
    if (mode === "busy") parent.kill("SIGKILL");
    expect(await exited).toEqual(mode === "busy" ? [null, "SIGKILL"] : [0, null]);
    await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
  });
});
