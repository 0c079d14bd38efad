import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { tokenise13a } from "../../../src/lab/scoring/bleu.js";
import { score } from "../../../src/lab/scoring/index.js";
import { normalise } from "../../../src/lab/scoring/meteor/normalise.js";
import { tokenisePtb } from "../../../src/lab/scoring/ptb.js";
import edgeCases from "../../fixtures/metrics-edge-cases.json" with { type: "json" };
import tokens from "../../fixtures/metrics-tokens.json" with { type: "json" };
import { needShared } from "../../support/shared.js";
import { referenceRun, TOLERANCES } from "./reference-run.js";

describe("tokens are the reference tools'", () => {
  test.for(tokens.cases)("$text", ({ text, ptb, meteor }) => {
    expect(tokenisePtb([text])).toEqual([ptb]);
    expect(normalise(ptb).join(" ")).toBe(meteor);
  });

  test("a final initial loses its stop only before a text that opens like a sentence", () => {
    expect(tokenisePtb(["It has 30.0 g.", "The end"])).toEqual(["it has 30.0 g", "the end"]);
    expect(tokenisePtb(["It has 30.0 g.", "Bionico"])).toEqual(["it has 30.0 g.", "bionico"]);
  });
});

describe("edge cases score as in the reference tools", () => {
  test.for(edgeCases.cases)("$name", async ({ hypotheses, references, ptb, tokens13a, scores }) => {
    expect(tokenisePtb(hypotheses)).toEqual(ptb);
    expect(hypotheses.map((text) => tokenise13a(text).join(" "))).toEqual(tokens13a);
    const ours = await score({ hypotheses, references });
    for (const [metric, expected] of Object.entries(scores))
      expect(ours[metric].score, metric).toBeCloseTo(expected, 4);
  });
});

// One lower-cased, tokenised system and the one naturally written file. bench/scoring.ts compares all six.
test.for(["melbourne", "human-first"])(
  "%s scores as in the reference tools",
  { timeout: 120_000 },
  async (name, context) => {
    const path = needShared(context, "data/metrics/expected.json");
    const { request, expected } = referenceRun(JSON.parse(readFileSync(path, "utf8")).files[name]);
    const ours = await score(request);
    for (const [metric, tolerance] of Object.entries(TOLERANCES)) {
      expect(Math.abs(ours[metric].score - expected[metric]), metric).toBeLessThan(tolerance);
    }
  },
);
