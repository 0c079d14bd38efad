import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { resolveDomain } from "../../../src/story/domain/folders.js";
import { packageDomain } from "../../../src/lab/training/story/package-domain.js";
import { tempFile } from "../../support/temp-file.js";

test("a choice of licences offers no way round the parent domain's terms", async () => {
  const graph = tempFile("graph.json", "[]");
  const run = dirname(graph);
  const summary = JSON.stringify({ version: 1, steps: 1, examples: 1, minutes: 1, devLoss: 1 });
  for (const folder of ["labeller", "realiser", "out"]) mkdirSync(join(run, folder));
  for (const pupil of ["labeller", "realiser"]) writeFileSync(join(run, pupil, "summary.json"), summary);
  writeFileSync(join(run, "labeller/labeller.onnx"), "");
  writeFileSync(join(run, "scores.json"), '{"f1": {}}');
  const { manifest } = await resolveDomain("story");

  const { license } = await packageDomain({
    ...{ run, out: join(run, "out"), encoder: { name: "tiny", tokenizer: graph }, data: ["mine"], texts: 20 },
    parent: { ...manifest, license: "CC-BY-SA-4.0" },
    license: "MIT OR Apache-2.0",
    packRealiser: async () => ({ ...manifest, files: { realiser: manifest.files.realiser } }) as never,
  });
  expect(license).toBe("CC-BY-SA-4.0 AND (MIT OR Apache-2.0)");
});
