import { describe, expect, test } from "vitest";
import { SCORE_LIMITS, Scores } from "../../../src/core/scores.js";
import { measure, score } from "../../../src/lab/scoring/index.js";

const numbers = [...Array(40).keys()];
const references = numbers.map((n) => [`Runway ${n} of the airport is ${n + 900} metres long.`]);
const perfect = references.map(([text]) => text);
const mixed = perfect.map((text, n) => (n % 2 ? text : `The airport has a runway ${n}.`));

describe("input", () => {
  test.for([
    [{ hypotheses: ["a", "b", "c"], references: [["a"], ["b"]] }, /hypotheses is 3, .* references is 2/],
    [{ hypotheses: ["a"], references: [["a"]], against: [] }, /compare against is 0, .* references is 1/],
    [{ hypotheses: ["a", "b"], references: [["a"], [" ", null]] }, /Entry 2 .* has no reference/],
    [{ hypotheses: [], references: [] }, /nothing to score/],
    [{ hypotheses: ["a"], references: ["a"] }, /references\[0\]/],
    [undefined, /The request/],
  ])("%j is refused", async ([request, message]) => {
    await expect(score(request)).rejects.toMatchObject({
      code: "invalid_request",
      message: expect.stringMatching(message),
    });
  });

  test("a text past the limit is refused by name", async () => {
    const long = "a".repeat(SCORE_LIMITS.textLength + 1);
    await expect(score({ hypotheses: ["a"], references: [["a", long]] })).rejects.toMatchObject({
      code: "input_too_long",
      message: expect.stringContaining("references[0][1]"),
    });
  });

  test("a missing reference is absent, not a reference of length 0", async () => {
    const hypotheses = ["the runway is long"];
    const reference = "the runway is long and it is made of asphalt";
    expect(await score({ hypotheses, references: [["", reference, null]] })).toEqual(
      await score({ hypotheses, references: [[reference]] }),
    );
  });

  test("a line break inside a text does not shift the entries after it", async () => {
    const { rougeL } = await score({
      hypotheses: ["one\r\ntwo\u2028three", "four"],
      references: [["one two three"], ["four"]],
    });
    expect(rougeL.score).toBe(100);
  });
});

describe("bootstrap", () => {
  test("the interval of a mean of 20 ones and 20 zeros is the binomial's", async () => {
    const { rougeL } = await score({ hypotheses: perfect.map((text, n) => (n % 2 ? text : "")), references });
    // The 2.5% and 97.5% quantiles of B(40, 0.5) are 14 and 26, and one entry is worth 2.5 points.
    expect(rougeL.score).toBe(50);
    expect(Math.abs(rougeL.interval[0] - 35)).toBeLessThanOrEqual(2.5);
    expect(Math.abs(rougeL.interval[1] - 65)).toBeLessThanOrEqual(2.5);
    expect(rougeL.pValue).toBeUndefined();
  });

  test("a clear difference is significant, whichever system comes first", async () => {
    const worse = Scores.parse(await score({ hypotheses: mixed, references, against: perfect }));
    const better = await score({ hypotheses: perfect, references, against: mixed });
    for (const [metric, { pValue, against }] of Object.entries(worse)) {
      expect(pValue).toBeLessThan(0.01);
      expect(better[metric]).toMatchObject({ pValue, score: against });
    }
  });

  test("a system does not differ from itself", async () => {
    const scores = await score({ hypotheses: mixed, references, against: mixed });
    expect(Object.values(scores).map(({ pValue }) => pValue)).toEqual([1, 1, 1, 1, 1]);
  });

  test("entries are paired: a small loss on each is significant, however much they vary", async () => {
    const { chrfpp } = await score({ hypotheses: mixed, references, against: mixed.map((text) => `${text} x`) });
    expect(chrfpp.against).toBeGreaterThan(chrfpp.interval[0]);
    expect(chrfpp.pValue).toBeLessThan(0.01);
  });

  test("one entry proves nothing", async () => {
    const { bleu } = await score({ hypotheses: [perfect[0]], references: [references[0]], against: [""] });
    expect(bleu.pValue).toBe(1);
  });
});

describe("measure", () => {
  test("a subset scores as it would alone", async () => {
    const indexes = [2, 3, 5, 8];
    const pick = (items) => indexes.map((index) => items[index]);
    const measurement = await measure(mixed, references);
    expect(measurement.scores(indexes)).toEqual(await score({ hypotheses: pick(mixed), references: pick(references) }));
    expect(measurement.sentenceScore(1)).toBe(100);
    expect(measurement.sentenceScore(2)).toBe(measurement.scores([2]).chrfpp.score);
  });

  test("an empty subset or an unknown entry is refused", async () => {
    const measurement = await measure(["a"], [["a"]]);
    expect(() => measurement.scores([])).toThrow(/at least one entry/);
    expect(() => measurement.sentenceScore(1)).toThrow(/from 0 to 0/);
  });

  test("signatures say how many references there were", async () => {
    const measurement = await measure(["a", "b"], [["a"], ["b", "c"]]);
    expect(measurement.scores().bleu.signature).toContain("nrefs:var");
    expect(measurement.scores([1]).bleu.signature).toContain("nrefs:2");
  });
});
