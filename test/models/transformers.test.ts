import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { choose } from "../../src/models/t5/choose.js";
import { Scheduler } from "../../src/models/t5/scheduler.js";
import { write } from "../../src/models/t5/write.js";
import { convertPeft, smallSource } from "../support/models.js";
import { needPython } from "../support/python.js";
import { tempFile } from "../support/temp-file.js";
import { force, mean, smallNetwork, SOURCES, unquantised } from "./support.js";

const COUNTING = Array.from({ length: 70 }, (_, i) => `${i},`).join(" ");
const GRAPH = "Describe: [1] Aarhus | country | Denmark [2] Denmark | capital | Copenhagen";
const CASES = {
  texts: [
    ...SOURCES,
    GRAPH,
    "[SEQ] [1 2] A is in B. [3] C. [RES]",
    "  two  spaces\tand\nlines ",
    "ﬁ 5 µm ½ São 東京 {x}",
  ],
  forced: [
    { source: SOURCES[0], target: "Alan Bean was born in Wheeler, Texas and flew on Apollo 12." },
    // Past the last position bucket, and past a cache's first block.
    { source: `Repeat: ${COUNTING}`, target: COUNTING },
  ],
  questions: [
    { source: "Aarhus is in Denmark. Is Aarhus a large city?", written: "", choices: ["yes", "no"] },
    { source: GRAPH, written: "[SEQ]", choices: [" [1", " [2"] },
    {
      source: GRAPH,
      written: "The capital of Denmark is",
      choices: [" Aarhus.", " Aarhus,", " Copenhagen.", " Copenhagen,"],
    },
  ],
  beams: SOURCES[2],
};

test("token ids, logits, choices and beams agree with transformers, with and without an adapter", async (context) => {
  const python = needPython(context);
  const [folder, peft] = [await smallSource(), dirname(tempFile("adapter"))];
  const script = fileURLToPath(new URL("reference.py", import.meta.url));
  const printed = execFileSync(python, [script, folder, peft], { input: JSON.stringify(CASES), stdio: "pipe" });
  const reference = JSON.parse(printed.toString());
  const adapter = await convertPeft(peft);
  const [exact, quantised] = [await smallNetwork(await unquantised(folder, "t5")), await smallNetwork()];

  expect.soft(CASES.texts.map((text) => exact.tokenizer.encode(text))).toEqual(reference.ids);

  /** The mean distance from the reference's ten highest logits, over every position. */
  const distance = (network, lora, expected) =>
    mean(
      CASES.forced.flatMap(({ source, target }, i) => {
        const { tokens, logits } = expected.forced[i];
        const errors = (prediction, at) => tokens[at].map((id, k) => Math.abs(prediction.logit(id) - logits[at][k]));
        return force(network, lora, source, target, 12, errors).flat();
      }),
    );
  const tuned = exact.loadLora(adapter);
  // Caches are held in 16 bits and adapters in 8, even beside exact weights.
  expect.soft(distance(exact, null, reference.base)).toBeLessThan(0.005);
  expect.soft(distance(exact, tuned, reference.tuned)).toBeLessThan(0.05);
  expect.soft(distance(quantised, null, reference.base)).toBeLessThan(0.4);
  expect.soft(distance(quantised, quantised.loadLora(adapter), reference.tuned)).toBeLessThan(0.4);
  expect.soft(distance(quantised, null, reference.tuned), "the adapter matters").toBeGreaterThan(1.5);

  const scheduler = new Scheduler(exact);
  const run = async (source, lora, search) =>
    (await scheduler.run(scheduler.open([...exact.tokenizer.encode(source), 1], lora), search)).value;
  for (const [lora, expected] of [
    [null, reference.base],
    [tuned, reference.tuned],
  ]) {
    for (const [i, { source, ...question }] of CASES.questions.entries()) {
      const [{ index, probability }] = await run(source, lora, (search) => choose(search, [question]));
      expect.soft(Math.abs(probability - expected.questions[i][index])).toBeLessThan(0.02);
      expect.soft(Math.max(...expected.questions[i]) - probability).toBeLessThan(0.02);
    }
  }
  const beams = await run(CASES.beams, null, (search) => write(search, "", { maxTokens: 40, stop: [], candidates: 4 }));
  expect(beams[0].text).toBe(reference.beam);
}, 600_000);
