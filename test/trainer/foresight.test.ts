import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { needPython } from "../support/python.js";

test("an exported labeller foresees what followed each context", { timeout: 600_000 }, async (context) => {
  const env = { ...process.env, PYTHONPATH: packagePath("trainer") };
  const probe = packagePath("test/trainer/foresight_probe.py");
  const { leads, unseeing } = JSON.parse((await promisify(execFile)(needPython(context), [probe], { env })).stdout);
  expect(leads[0]).toBeGreaterThan(3);
  expect(leads[1]).toBeLessThan(-3);
  // Or a checkpoint from before the foresight would not load.
  expect(unseeing).toEqual([]);
});
