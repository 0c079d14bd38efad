import fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Network } from "../../src/models/llama/network.js";
import { draw, randomShare, shortlist } from "../../src/models/llama/sample.js";
import { Scheduler } from "../../src/models/llama/scheduler.js";
import { write } from "../../src/models/llama/write.js";
import { smallLlama } from "../support/models.js";
import { finish, testDevice } from "./support.js";

describe("the cache", () => {
  let network: Network;
  beforeAll(async () => void (network = new Network(await testDevice(), await smallLlama())));
  const STORY =
    "Maya wanted to bake a cake for her brother. She went to the shop and bought eggs, flour and sugar. " +
    "At home she found that the oven was broken.";
  const options = { maxTokens: 3, stop: [], candidates: 6, sampling: { temperature: 1.5, seed: 1 } };

  test("does not change a logit by a bit", () => {
    const tokens = network.tokenizer.encode(STORY);
    const fresh = finish(network.prompt(tokens));
    for (const before of [STORY.slice(0, 90), `${STORY} So`, STORY.replace("shop", "fair")]) {
      finish(write(network, before, options));
      expect(Buffer.from(finish(network.prompt(tokens)).buffer).equals(Buffer.from(fresh.buffer)), before).toBe(true);
    }
  });

  test("serves all candidates, which share each step", () => {
    finish(write(network, STORY, options));
    const decode = vi.spyOn(network, "decode");
    onTestFinished(() => decode.mockRestore());
    const text = `${STORY} She`;
    const { value } = finish(write(network, text, options));
    const { length } = network.tokenizer.encode(text);
    expect(length).toBeGreaterThan(32);
    const [, ...beginnings] = [0, 1, 2].map(
      (tokens) => new Set(value.map(({ text }) => `${network.tokenizer.encode(` ${text}`).slice(0, tokens)}`)).size,
    );
    expect(beginnings[1]).toBeGreaterThan(1);
    expect(decode.mock.calls.map(([rows]) => rows.length)).toEqual([length - 32, ...beginnings]);
  });

  test("gives candidates that are alike one row, and each that parts from them the text so far", () => {
    const decode = vi.spyOn(network, "decode");
    const fork = vi.spyOn(network, "fork");
    onTestFinished(() => [decode, fork].forEach((spy) => spy.mockRestore()));
    const counting = { maxTokens: 12, stop: [], candidates: 8, sampling: { temperature: 1, seed: 1 } };
    const { value } = finish(write(network, "The capital of France is Paris. The capital of Italy", counting));
    for (const { text } of value) expect(text).toMatch(/^is /);
    expect(decode.mock.calls.find(([[row]]) => row.sequence > 0)[0]).toHaveLength(1);
    // Only the first branch starts from the bare prompt.
    expect(fork.mock.calls.filter(([from]) => from === 0)).toHaveLength(1);
    expect(new Set(value.map(({ text }) => text)).size).toBeGreaterThan(1);
  });

  test("takes candidates in groups when they might not fit together", () => {
    const brief = { ...options, stop: [" "], candidates: 8 };
    const texts = (maxTokens) => finish(write(network, "She saw a", { ...brief, maxTokens })).value;
    const branch = vi.spyOn(network, "branch");
    onTestFinished(() => branch.mockRestore());
    expect(texts(300)).toHaveLength(8);
    // 1,024 cells hold the prompt and three times 300 tokens.
    expect(branch).toHaveBeenCalledTimes(Math.ceil(8 / 3));
  });
});

describe("sampling", () => {
  test("offers the 40 likeliest allowed tokens, less those under a twentieth of the best", () => {
    const logit = fc.integer({ min: -16, max: 16 }).map((quarters) => quarters / 4);
    const property = fc.property(fc.array(logit, { minLength: 2, maxLength: 300, size: "max" }), (logits) => {
      const isAllowed = (token) => token % 5 !== 0;
      const ranked = [...logits.keys()].filter(isAllowed).sort((a, b) => logits[b] - logits[a]);
      const expected = ranked.slice(0, 40).filter((token) => Math.exp(logits[token] - logits[ranked[0]]) >= 0.05);
      expect(shortlist(Float32Array.from(logits), isAllowed).map(({ token }) => token)).toEqual(expected);
    });
    fc.assert(property, { seed: 1 });
  });

  test.each([
    [0, 1],
    [0.5, 16 / 17],
    [1, 4 / 5],
    [2, 2 / 3],
  ])("at temperature %d, a token with odds of four to one is drawn with probability %d", (temperature, expected) => {
    const offers = shortlist(Float32Array.of(0, Math.log(4)), () => true);
    const drawn = Array.from({ length: 2000 }, (_, i) => draw(offers, temperature, randomShare(1, i)).token);
    expect(Math.abs(drawn.filter((token) => token === 1).length / 2000 - expected)).toBeLessThan(0.03);
  });
});

describe("the scheduler", () => {
  function setUp(leaseMs: number) {
    const log: number[] = [];
    const scheduler = new Scheduler(setImmediate, leaseMs);
    function* steps(reading: number, count: number) {
      while (count-- > 0) yield void log.push(reading);
    }
    return { log, scheduler, call: (reading, count = 2) => scheduler.run(reading, steps(reading, count)) };
  }

  test("keeps to one reading until it closes, and then takes the oldest", async () => {
    const { log, scheduler, call } = setUp(3_600_000);
    await call(5);
    const [third, second] = [call(9), call(7)];
    await new Promise(setImmediate);
    await call(5);
    scheduler.close(5);
    await second;
    scheduler.close(7);
    await third;
    scheduler.close(9);
    expect(log).toEqual([5, 5, 5, 5, 7, 7, 9, 9]);
  });

  test("does not let an idle reading block the others", async () => {
    const { log, call } = setUp(1);
    for (const reading of [1, 2, 1]) await call(reading, 1);
    expect(log).toEqual([1, 2, 1]);
  });

  test("stops a closed reading before its next step", async () => {
    const { log, scheduler, call } = setUp(1);
    const endless = call(1, Infinity);
    await new Promise(setImmediate);
    scheduler.close(1);
    await expect(endless).rejects.toThrow(/closed/);
    await call(2);
    expect(log).toEqual([1, 2, 2]);
  });
});
