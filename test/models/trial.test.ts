import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { createMethods as bert } from "../../src/models/deberta/methods.js";
import { openDevice } from "../../src/models/ggml/device.js";
import { driverStamp } from "../../src/models/ggml/driver.js";
import { loadGgml } from "../../src/models/ggml/libraries.js";
import { createMethods as llama } from "../../src/models/llama/methods.js";
import { createMethods as t5 } from "../../src/models/t5/methods.js";
import { trialDistance } from "../../src/models/trial.js";
import { useMesa } from "../support/mesa.js";
import { randomModel } from "./random-models.js";
import { testDevice } from "./support.js";

const METHODS = { t5, bert, llama };
const VULKAN = "../../node_modules/@node-llama-cpp/linux-x64-vulkan/bins/linux-x64-vulkan/libggml-vulkan.so";
afterEach(() => void vi.unstubAllEnvs());

// First, since a process loads its libraries once.
test("off loads no GPU back end, even one that ggml would find, and a driver changes the stamp", async (context) => {
  const plugin = fileURLToPath(new URL(VULKAN, import.meta.url));
  context.skip(!existsSync(plugin) || !useMesa(), "It needs the Vulkan build and Debian's mesa-vulkan-drivers.");
  // In the place of Metal, which lies beside a Mac's CPU builds.
  vi.stubEnv("GGML_BACKEND_PATH", plugin);
  const { registry } = await loadGgml("off");
  expect(registry.func("size_t ggml_backend_reg_count()")()).toBe(1);

  const withoutDriver = driverStamp();
  expect(driverStamp()).toBe(withoutDriver);
  await loadGgml("vulkan");
  expect(driverStamp()).not.toBe(withoutDriver);
});

test.for(["t5", "bert", "llama"] as const)("the trial tells a %s's rounding from other results", async (kind) => {
  const [cpu, device] = [await openDevice("off", 1), await testDevice()];
  vi.stubEnv("GRAPHTELL_KERNELS", "off"); // They read only Q8_0.
  const exact = METHODS[kind](cpu, await randomModel(kind, "F32"), setImmediate).trial();
  vi.unstubAllEnvs();
  const distance = (path: string) => trialDistance(METHODS[kind](device, path, setImmediate).trial(), exact);
  // Eight bits are off by about a hundredth in each product.
  expect(distance(await randomModel(kind))).toBeLessThan(0.1);
  expect(distance(await randomModel(kind, undefined, "other weights"))).toBeGreaterThan(0.5);
});

// With F16 weights the CPU does what Metal always does: it cuts a product's input to half precision.
test("T5's activations may pass the range of half precision", async () => {
  const exact = t5(await openDevice("off", 1), await randomModel("t5", "F32"), setImmediate).trial();
  const halved = t5(await testDevice(), await randomModel("t5", "F16"), setImmediate).trial();
  expect(trialDistance(halved, exact)).toBeLessThan(0.01);
});

test("a distance is that of the worst group, in the CPU's standard deviations", () => {
  const [centre, spread, error] = [fc.integer({ min: -50, max: 0 }), fc.integer({ min: 1, max: 9 }), fc.nat(9)];
  const property = fc.property(centre, spread, error, (mean, deviation, shift) => {
    const group = [mean - deviation, mean + deviation];
    const found = [group, group.map((score) => score + shift)];
    expect(trialDistance(found, [group, group])).toBeCloseTo(shift / deviation);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
