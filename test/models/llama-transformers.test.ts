import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openDevice } from "../../src/models/ggml/device.js";
import { choose } from "../../src/models/llama/choose.js";
import { Network } from "../../src/models/llama/network.js";
import { useMesa } from "../support/mesa.js";
import { convertPeft, smallLlama, smallLlamaSource } from "../support/models.js";
import { needPython } from "../support/python.js";
import { tempFile } from "../support/temp-file.js";
import { finish, mean, testDevice, unquantised } from "./support.js";

const CASES = {
  texts: [
    "Tom's dog didn't bark; they'll pay $1,250.50 in 2024.\nNext: bone (via dog > dig)\n",
    "  two  spaces\tand\n\nlines \r\n",
    "ﬁ 5 µm ½ São 東京 😀 “quoted” e\u0301",
    "<|im_start|>user<|im_end|><|endoftext|>",
  ],
  // More than two blocks.
  forced:
    "Maya wanted to bake a cake for her brother. She went to the shop and bought eggs, flour and sugar. " +
    "At home she found that the oven was broken, so she asked a neighbour for help.",
  question: {
    written: "Ann was cold, so she put on",
    choices: [" her coat.", " a coat.", " her hat and gloves.", " a hat."],
  },
};

const encode = ({ tokenizer }: Network, text: string) => tokenizer.opened(tokenizer.encode(text));

/** The mean distance from the reference's ten highest logits, over every position. */
function distance(network: Network, { tokens, logits }) {
  const [first, ...rest] = encode(network, CASES.forced);
  const errorsOf = (ours, at) => tokens[at].map((id, k) => Math.abs(ours[id] - logits[at][k]));
  const errors = errorsOf(finish(network.prompt([first])), 0);
  const sequence = network.branch();
  const rows = rest.map((token, i) => ({ token, position: i + 1, sequence }));
  for (let start = 0; start < rows.length; start += 12) {
    errors.push(...network.decode(rows.slice(start, start + 12)).flatMap((ours, i) => errorsOf(ours, start + i + 1)));
  }
  errors.push(...errorsOf(finish(network.prompt([first, ...rest])), rest.length));
  return mean(errors);
}

test("a Llama's token ids, logits and choices agree with transformers, with and without an adapter", async (context) => {
  const python = needPython(context);
  const out = dirname(tempFile("out"));
  const script = fileURLToPath(new URL("llama_reference.py", import.meta.url));
  const options = { input: JSON.stringify(CASES), stdio: "pipe" };
  const reference = JSON.parse(execFileSync(python, [script, await smallLlamaSource(), out], options).toString());

  for (const [name, path, tolerance] of [
    ["tiny", await unquantised(join(out, "tiny"), "llama"), 0.01],
    ["llama2", await unquantised(join(out, "llama2"), "llama"), 0.01],
    ["llama3", await unquantised(join(out, "llama3"), "llama"), 0.01],
    ["real", await smallLlama(), 0.3],
  ]) {
    const network = new Network(await testDevice(), path);
    const { ids, base, tuned, shares } = reference[name];
    expect
      .soft(
        CASES.texts.map((text) => encode(network, text)),
        name,
      )
      .toEqual(ids);
    expect.soft(distance(network, base), name).toBeLessThan(tolerance);
    expect.soft(distance(network, tuned), `${name}: the adapter matters`).toBeGreaterThan(2 * tolerance);

    const [{ index, probability }] = finish(choose(network, "", [CASES.question])).value;
    expect.soft(Math.abs(probability - shares[index]), name).toBeLessThan(tolerance / 4);
    expect.soft(Math.max(...shares) - probability, name).toBeLessThan(tolerance / 4);

    network.useLora(network.loadLora(await convertPeft(join(out, `${name}-lora`))));
    expect.soft(distance(network, tuned), name).toBeLessThan(tolerance);
  }

  // A software driver is slow, so it gets one pass of a tiny model with its adapter.
  if (!useMesa()) return;
  const onVulkan = new Network(await openDevice("vulkan", 1), await unquantised(join(out, "llama3"), "llama"));
  onVulkan.useLora(onVulkan.loadLora(await convertPeft(join(out, "llama3-lora"))));
  expect(distance(onVulkan, reference.llama3.tuned)).toBeLessThan(0.01);
}, 600_000);
