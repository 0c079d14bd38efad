import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { openDevice } from "../../src/models/ggml/device.js";
import { writeGguf } from "../../src/models/ggml/gguf-writer.js";
import { loadKernels } from "../../src/models/ggml/kernels.js";
import { Network } from "../../src/models/t5/network.js";
import { Random } from "../../src/core/random.js";
import { useMesa } from "../support/mesa.js";
import { smallModel } from "../support/models.js";
import { tempFile } from "../support/temp-file.js";
import { failure, force, mean, SOURCES } from "./support.js";

const TARGET = "Aarhus Airport has a runway.";
/** Q8_0 puts flan-t5-small's logits about 0.25 from transformers', so two ways to compute them may be as far apart. */
const TOLERANCE = 0.3;

const VALUES = ["enc.blk.1.attn_v", "dec.blk.1.attn_v", "dec.blk.4.cross_attn_v"];

async function randomLora() {
  const [path, random] = [tempFile("lora.gguf"), new Random("lora")];
  const factor = (name: string, shape: number[]) => ({
    name,
    shape,
    type: "F16" as const,
    async *read() {
      yield Float32Array.from({ length: shape[0] * shape[1] }, () => random.between(-900, 900) / 1000);
    },
  });
  await writeGguf(path, {
    metadata: { "general.architecture": "t5", "general.type": "adapter", "adapter.type": "lora" },
    tensors: VALUES.flatMap((name) => [
      factor(`${name}.weight.lora_a`, [8, 512]),
      factor(`${name}.weight.lora_b`, [384, 8]),
    ]),
  });
  return path;
}

const distance = (ours: number[], theirs: number[]) => mean(ours.map((logit, i) => Math.abs(logit - theirs[i])));

type Logits = Record<"base" | "tuned", number[]>;

/** At each position, the logits of the target's own tokens. */
async function logitsOnCpu(kernels) {
  const network = new Network(await openDevice("off", 1), await smallModel(), kernels);
  const lora = await randomLora();
  const tokens = network.tokenizer.encode(TARGET);
  const logits = (adapter) =>
    force(network, adapter, SOURCES[1], TARGET, 5, (prediction) => tokens.map(prediction.logit)).flat();
  return { network, base: logits(null), tuned: logits(network.loadLora(lora)) };
}

function expectAgreement(found: Logits, reference: Logits) {
  expect(distance(found.base, reference.base)).toBeLessThan(TOLERANCE);
  expect(distance(found.tuned, reference.tuned)).toBeLessThan(TOLERANCE);
  expect(distance(found.tuned, reference.base), "the adapter matters").toBeGreaterThan(2 * TOLERANCE);
}

let onGgml: Promise<Logits> | undefined;
const ggmlLogits = () => (onGgml ??= logitsOnCpu("ggml's own operations are the reference"));

// Every x86-64 processor that CI meets has AVX2, and `auto` adds AVX-512 where that is present.
test.for(["avx2", "auto"])("the %s kernels give ggml's logits, with and without an adapter", async (name, context) => {
  const kernels = loadKernels(name);
  context.skip(typeof kernels === "string", `No kernels: ${kernels}.`);
  const found = await logitsOnCpu(kernels);
  expect(found.network.kernels).toBe(kernels);
  expectAgreement(found, await ggmlLogits());
});

test("kernels can be turned off, and an unknown choice is refused", () => {
  expect(loadKernels("off")).toMatch(/is off/);
  expect(() => loadKernels("neon")).toThrow(expect.objectContaining(failure("invalid_request", /neon\. Give auto/)));
});

test("Mesa's software Vulkan driver gives the CPU's logits, with and without an adapter", async (context) => {
  context.skip(!useMesa(), "Debian's mesa-vulkan-drivers is not installed.");
  const script = fileURLToPath(new URL("vulkan-logits.ts", import.meta.url));
  const args = ["--import", "tsx", script, await smallModel(), await randomLora(), TARGET];
  const run = () => promisify(execFile)(process.execPath, args);
  // On this driver the process now and then dies of a signal, for a cause that is not known. A wrong result gets no second try.
  const again = (error) => (error.signal ? run() : Promise.reject(error));
  const found = JSON.parse((await run().catch(again).catch(again)).stdout);
  expect(found.device).toMatch(/^vulkan \(llvmpipe/);
  expectAgreement(found, await ggmlLogits());
}, 300_000);
