import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createStoryteller } from "../../../src/engine/index.js";
import { unpackAdapter } from "../../../src/models/convert/unpack-adapter.js";
import { trainDomain } from "../../../src/lab/training/story/train.js";
import { SMALL_LLAMA, smallLlamaSource } from "../../support/models.js";
import { needPython } from "../../support/python.js";
import { CONCEPTS } from "../../support/storyteller.js";
import { tempFile } from "../../support/temp-file.js";

const textsOf = (count) =>
  Array.from({ length: count }, (_, index) => {
    const [first, second, third] = [0, 1, 2].map((step) => CONCEPTS[(3 * (index % 4) + step) % CONCEPTS.length]);
    return `${JSON.stringify({ text: `Ada saw the ${first}. Then came the ${second}. She loved the ${third}.` })}\n`;
  }).join("");

const quietly = (signal = new AbortController().signal, onNotice: (message: string) => void = () => {}) => ({
  signal,
  onNotice,
  onEvent() {},
  startProgress: () => ({ update() {}, stop() {} }),
});

/** The sign of the first value in each row of the query's factor B, whose rows GGUF keeps in another order. */
function queryRows(peft) {
  const file = readFileSync(join(peft, "adapter_model.safetensors"));
  const start = 8 + Number(file.readBigUInt64LE());
  const header = JSON.parse(file.toString("utf8", 8, start));
  const { dtype, shape, data_offsets } = header["base_model.model.model.layers.29.self_attn.q_proj.lora_B.weight"];
  const signAt = (row) => {
    const bytes = dtype === "F32" ? 4 : 2;
    return file[start + data_offsets[0] + row * shape[1] * bytes + bytes - 1] >> 7;
  };
  return Array.from({ length: shape[0] }, (_, row) => signAt(row));
}

afterEach(() => vi.unstubAllEnvs());

test("too few texts are refused before any training", async (context) => {
  vi.stubEnv("GRAPHTELL_PYTHON", needPython(context));
  const data = tempFile("texts.jsonl", textsOf(5));
  const out = join(dirname(data), "few");
  await expect(trainDomain({ data, out }, quietly())).rejects.toThrow(/needs 20 texts.*has 5/);
  expect(existsSync(out)).toBe(false);
});

// One story, because each step needs the last one's folder and PyTorch is slow to import.
test(
  "a run stops, resumes, and gives a domain that writes along its own graph",
  { timeout: 900_000 },
  async (context) => {
    vi.stubEnv("GRAPHTELL_PYTHON", needPython(context));
    const data = tempFile("texts.jsonl", textsOf(40));
    const out = join(dirname(data), "rings");
    const settings = { data, out, model: SMALL_LLAMA, minutes: 0.1, examples: 12, threads: 1, license: "CC0-1.0" };

    const stopping = new AbortController();
    const stopBetween = (message) => message === "Measuring the labeller." && stopping.abort(new Error("stopped"));
    await expect(trainDomain(settings, quietly(stopping.signal, stopBetween))).rejects.toThrow("stopped");
    const labelledAt = statSync(join(`${out}.run`, "labeller/labeller.onnx")).mtimeMs;
    await expect(trainDomain({ ...settings, seed: 1 }, quietly())).rejects.toThrow(/different --seed \(it was 0\)/);

    const manifest = await trainDomain({ ...settings, license: undefined }, quietly());
    expect(statSync(join(`${out}.run`, "labeller/labeller.onnx")).mtimeMs).toBe(labelledAt);
    expect(manifest).toMatchObject({ format: 1, name: "rings", base: { model: SMALL_LLAMA }, training: { texts: 38 } });
    expect(readFileSync(join(out, "labeller.onnx"), "latin1")).not.toContain("site-packages");

    const storyteller = createStoryteller({ domains: [out], threads: 1 });
    onTestFinished(() => storyteller.close());
    const { sentences, model } = await storyteller.story({ topic: "A dog.", domain: "rings", sentences: 1, seed: 1 });
    expect(model).toMatchObject({ adapter: "rings", license: "apache-2.0 AND CC0-1.0" });
    // In these texts only a park and a ball follow a dog, besides the verbs that follow everything.
    expect(sentences[0].paths.length).toBeGreaterThan(0);
    for (const { concepts } of sentences[0].paths) expect(concepts[1]).toMatch(/^(park|ball|come|love)$/);

    await unpackAdapter(join(out, "realiser.gguf"), await smallLlamaSource(), join(out, "unpacked"), "llama");
    expect(new Set(queryRows(join(out, "unpacked"))).size).toBe(2);
    expect(queryRows(join(out, "unpacked"))).toEqual(queryRows(join(`${out}.run`, "realiser/peft")));

    const relabelling = { data, out: join(dirname(data), "relabelled"), minutes: 0.02, labellerMinutes: 0.02 };
    await expect(trainDomain(relabelling, quietly())).rejects.toThrow(/leave none for the realiser/);
    const relabelled = await trainDomain({ ...relabelling, from: out }, quietly());
    expect(relabelled.files.realiser).toEqual(manifest.files.realiser);
    expect(relabelled.training.realiser).toEqual(manifest.training.realiser);
    await trainDomain({ ...relabelling, from: out, minutes: 0.03 }, quietly());
    await expect(trainDomain({ ...relabelling, from: out }, quietly())).rejects.toThrow(/leave none for the realiser/);
    expect(relabelled.files.labeller).not.toEqual(manifest.files.labeller);

    appendFileSync(join(out, "graph.json"), " ");
    const damaged = createStoryteller({ domains: [out] }).story({ topic: "A dog.", domain: out });
    await expect(damaged).rejects.toMatchObject({
      code: "invalid_adapter",
      message: expect.stringContaining("graph.json"),
    });
  },
);
