import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createEngine } from "../../src/engine/index.js";
import { runBatch } from "../../src/jobs/batch.js";
import { jsonLines, linesOf } from "../jobs/support.js";
import { tempFile } from "../support/temp-file.js";
import { REQUESTS } from "./inputs.js";
import { fixture } from "./support.js";

test(
  "an output of the default model resumes with today's, once its texts are checked again",
  { timeout: 900_000 },
  async () => {
    const [oslo] = linesOf(fixture("batch.jsonl"));
    const falsified = readFileSync(fixture("batch.jsonl"), "utf8").replace(/(?<="text":"[^"]*)London/g, "Paris");
    expect(falsified).toContain("Paris");
    const [input, output] = [tempFile("in.jsonl", jsonLines(REQUESTS)), tempFile("out.jsonl", falsified)];

    const summary = await runBatch({ input, output, task: "text", loadEngine: () => createEngine({ threads: 1 }) });
    expect(summary).toMatchObject({ records: 3, rechecked: 2, kept: 1, verified: 2, failed: 1 });
    expect(linesOf(output)).toMatchObject([
      { text: oslo.text, usage: oslo.usage },
      { text: expect.stringContaining("London") },
      { error: { code: "invalid_graph" } },
    ]);
  },
);
