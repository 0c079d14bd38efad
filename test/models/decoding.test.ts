import fc from "fast-check";
import { beforeAll, expect, test, vi } from "vitest";
import { choose } from "../../src/models/t5/choose.js";
import type { Network } from "../../src/models/t5/network.js";
import { Scheduler } from "../../src/models/t5/scheduler.js";
import { TokenTree } from "../../src/models/t5/token-tree.js";
import { write } from "../../src/models/t5/write.js";
import { force, PLAIN, smallNetwork, SOURCES, YES_OR_NO } from "./support.js";

let network: Network;
beforeAll(async () => void (network = await smallNetwork()));

function read(source: string, scheduler = new Scheduler(network)) {
  const reading = scheduler.open([...network.tokenizer.encode(source), 1], null);
  const run = async (search) => (await scheduler.run(reading, search)).value;
  return {
    write: (written = "", options = {}, override = {}) =>
      run((context) => write({ ...context, ...override }, written, { ...PLAIN, ...options })),
    choose: (...questions) => run((context) => choose(context, questions)),
    close: () => scheduler.close(reading),
  };
}

/** The number of rows in each decoder step that `work` takes. */
async function stepsOf(work: () => Promise<unknown>) {
  const rows: number[] = [];
  const decode = network.decode.bind(network);
  const spy = vi.spyOn(network, "decode").mockImplementation((batch, lora) => {
    rows.push(batch.reduce((sum, { tree }) => sum + tree.pending, 0));
    return decode(batch, lora);
  });
  await work().finally(() => spy.mockRestore());
  return rows;
}

// Other processors' kernels may round a row differently in company.
test.runIf(process.arch === "x64" && !process.env.GRAPHTELL_TEST_GPU)(
  "a logit is the same to the bit however many tokens share its step",
  () => {
    const target = "Alan Bean was born in Wheeler, Texas. ".repeat(7);
    const logits = (stride) => force(network, null, SOURCES[0], target, stride, (prediction) => prediction.logit(5));
    const atOnce = logits(1000);
    expect(atOnce.length).toBeGreaterThan(64);
    for (const stride of [1, 3, 7]) expect(logits(stride)).toEqual(atOnce);
  },
);

test("readings opened together share their steps, and write what each writes alone", async () => {
  const alone = [];
  for (const source of SOURCES) alone.push(await read(source).write());
  const scheduler = new Scheduler(network);
  const steps = await stepsOf(async () => {
    expect(await Promise.all(SOURCES.map((source) => read(source, scheduler).write()))).toEqual(alone);
  });
  expect(steps.length).toBeLessThanOrEqual(PLAIN.maxTokens);
});

test("guesses save steps and never change the text", async () => {
  const reading = read(SOURCES[0]);
  let expected;
  const plain = await stepsOf(async () => (expected = await reading.write("", {}, { spareRows: () => 0 })));
  const drafted = async (draft) =>
    (await stepsOf(async () => expect(await reading.write("", { draft })).toEqual(expected))).length;
  expect(await drafted(undefined)).toBeLessThan(plain.length);
  expect(await drafted(expected[0].text)).toBeLessThan(plain.length / 2);
  await drafted(expected[0].text.replace(/ \w+ /, " Zanzibar "));
  await drafted("Something else {altogether} </s>");
});

test("a call evaluates only what earlier ones did not, and answers as a fresh reading does", async () => {
  const reading = read(SOURCES[0]);
  const question = { written: "Alan Bean was born in Wheeler", choices: [", Texas.", ", Ohio.", " and"] };
  await reading.write("Alan Bean was born", { candidates: 3, maxTokens: 4 });
  expect(await reading.choose(question)).toEqual(await read(SOURCES[0]).choose(question));
  const next = { written: "Alan Bean was born in Wheeler,", choices: [" Texas", " Ohio"] };
  expect(await stepsOf(() => reading.choose(next))).toEqual([1]);
  expect(await reading.write("Alan Bean flew")).toEqual(await read(SOURCES[0]).write("Alan Bean flew"));
});

test("writing ends before a stop string, or at maxTokens", async () => {
  const reading = read(SOURCES[0]);
  const [{ text }] = await reading.write();
  const words = text.split(" ");
  const [stopped] = await reading.write("", { stop: ["never said", words.slice(2, 4).join(" ")] });
  expect(stopped).toEqual({ text: words.slice(0, 2).join(" "), finish: "stop" });
  const [cut] = await reading.write("", { maxTokens: 2, draft: text });
  expect(cut.finish).toBe("length");
  expect(network.tokenizer.encode(cut.text)).toEqual(network.tokenizer.encode(text).slice(0, 2));
});

test("beams give distinct candidates that respect stop strings", async () => {
  const candidates = await read(SOURCES[0]).write("Alan Bean", { candidates: 4, stop: ["."] });
  expect(new Set(candidates.map(({ text }) => text)).size).toBe(4);
  for (const { text } of candidates) expect(text).not.toContain(".");
});

test("a margin drops beams that fall behind, and none at all leaves the greedy text", async () => {
  const reading = read(SOURCES[0]);
  const rows = async (margin) => {
    const steps = await stepsOf(() => reading.write("", { candidates: 4, margin }));
    return steps.reduce((sum, count) => sum + count);
  };
  expect(await rows(1)).toBeLessThan(await rows(undefined));
  expect(await reading.write("", { candidates: 4, margin: 0 })).toEqual(await reading.write());
});

test("the unknown token is not written even where the model wants to copy it", async () => {
  const [{ text }] = await read("Repeat this: a { b } c { d } e { f }").write("a { b } c");
  expect(text).not.toMatch(/<unk>|<pad>|PAD|extra_id/);
  expect(network.tokenizer.banned).toEqual([0, 2, ...Array.from({ length: 128 }, (_, i) => 32_000 + i)]);
});

test("held readings never block new ones, and the caches stay within their budget", async () => {
  const budget = 512; // Three short readings, and room to grow.
  const scheduler = new Scheduler(network, budget * network.bytesPerCell);
  const expected = await read(SOURCES[1]).choose(YES_OR_NO);
  const caller = async () => {
    const writer = read(SOURCES[1], scheduler);
    const answers = [await writer.choose(YES_OR_NO)];
    const verifiers = [1, 2, 3, 4].map(() => read(SOURCES[1], scheduler));
    answers.push(...(await Promise.all(verifiers.map((verifier) => verifier.choose(YES_OR_NO)))));
    expect(scheduler.cellsHeld).toBeLessThanOrEqual(budget);
    answers.push(await writer.choose(YES_OR_NO));
    for (const reading of [writer, ...verifiers]) reading.close();
    for (const answer of answers) expect(answer).toEqual(expected);
  };
  await Promise.all([1, 2, 3, 4, 5].map(caller));
  expect(scheduler.cellsHeld).toBe(0);
});

test("a reading larger than the whole budget writes what it does within it", async () => {
  const written = (scheduler: Scheduler) =>
    Promise.all(SOURCES.slice(0, 2).map((source) => read(source, scheduler).write("", { maxTokens: 2 })));
  expect(await written(new Scheduler(network, 1))).toEqual(await written(new Scheduler(network)));
});

test("closing a reading ends its work and frees its caches", async () => {
  const scheduler = new Scheduler(network);
  const reading = read(SOURCES[0], scheduler);
  const steps = await stepsOf(async () => {
    const writing = reading.write();
    await new Promise(setImmediate);
    reading.close();
    await expect(writing).rejects.toThrow("closed");
    await new Promise(setImmediate);
  });
  expect(steps).toHaveLength(1);
  expect(scheduler.cellsHeld).toBe(0);
});

test("a restarted tree is the new chain, and counts as cached only cells that meant the same before", () => {
  const token = fc.integer({ min: 0, max: 1 });
  fc.assert(
    fc.property(fc.array(fc.tuple(token, fc.nat(1))), fc.array(token, { minLength: 1 }), (cells, chain) => {
      const tree = new TokenTree();
      const texts: string[] = [];
      for (const [value, back] of cells) {
        const parent = Math.max(-1, tree.size - 1 - back);
        texts[tree.add(value, parent)] = (texts[parent] ?? "") + value;
      }
      tree.evaluated = tree.size;
      tree.restart(chain);
      expect(tree.tokens).toEqual(chain);
      expect(tree.pending).toBeGreaterThan(0);
      for (let i = 0; i < tree.evaluated; i++) expect(texts[i]).toBe(chain.slice(0, i + 1).join(""));
    }),
    { seed: 1 },
  );
});
