import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { smallLlamaSource } from "../support/models.js";
import { needPython } from "../support/python.js";

test(
  "a decoder's loss and gradient are plain PEFT's, over the learnt pieces alone",
  { timeout: 600_000 },
  async (context) => {
    const python = needPython(context);
    const args = [packagePath("test/trainer/decoder_probe.py"), await smallLlamaSource()];
    const env = { ...process.env, PYTHONPATH: packagePath("trainer") };
    const report = JSON.parse((await promisify(execFile)(python, args, { env })).stdout);
    expect(report[0].precision).toBe("fp32");
    for (const { precision, cosine, lossRatio } of report) {
      const exact = precision === "fp32";
      expect(cosine, precision).toBeGreaterThan(exact ? 0.99999 : 0.95);
      expect(lossRatio, precision).toBeCloseTo(1, exact ? 3 : 1);
    }
  },
);
