import { expect, test } from "vitest";
import { lossPlot } from "../../../src/lab/training/loss-plot.js";
import { readSources } from "../../../src/lab/training/run-data.js";
import { asFlags, tuningOf } from "../../../src/lab/training/tuning.js";

test("a resumed run keeps its settings, and may change only its limit and precision", () => {
  const earlier = { learningRate: 3e-5, steps: 10 };
  expect(asFlags(tuningOf({ out: "x", steps: 20 }, earlier))).toEqual({ "learning-rate": 3e-5, steps: 20 });
  expect(() => tuningOf({ out: "x", learningRate: 1 }, earlier)).toThrow("--learning-rate (it was 0.00003)");
});

test("a continued adapter cannot be given another shape", () => {
  expect(() => tuningOf({ out: "x", rank: 4 }, undefined, "webnlg")).toThrow(/--rank.*--from none/);
});

test.each([
  [{ data: "pairs.jsonl.gz", drafts: 5 }, /--drafts is for WebNLG/],
  [{ rel2text: "folder", heldOut: 5 }, /--held-out is for pairs/],
])("the data settings %j are refused", async (settings, message) => {
  await expect(readSources(settings)).rejects.toThrow(message);
});

test("the plot has each loss once, though a killed run took some steps twice", () => {
  const log = [
    { event: "dev", step: 0, devLoss: 2 },
    { event: "progress", step: 5, loss: 1.5 },
    { event: "progress", step: 9, loss: 1.2 },
    { event: "start", step: 5 },
    { event: "progress", step: 8, loss: 1 },
  ];
  const svg = lossPlot(`${log.map((event) => JSON.stringify(event)).join("\n")}\n{"version": 1, "ev`);
  expect(svg.match(/\w+, step \d+: [\d.]+/g)).toEqual(["train, step 5: 1.5", "train, step 8: 1", "dev, step 0: 2"]);
  expect(svg).not.toMatch(/NaN|undefined/);
});
