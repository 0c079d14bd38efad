import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/core/package.js";
import { writeGguf } from "../../../src/models/ggml/gguf-writer.js";
import { resolveAdapter, resolveMerged, resolveModel } from "../../../src/models/store/index.js";
import { isAltered } from "../../../src/models/store/originals.js";
import { tempFile } from "../../support/temp-file.js";

test(
  "the shipped adapter is the default for a GGUF of its base, and not for one with a LoRA merged in",
  { timeout: 900_000 },
  async () => {
    const base = await resolveModel("base");
    const merged = await resolveMerged(base, await resolveAdapter(undefined, base), {});
    const adapterOf = async (path, name?) => (await resolveAdapter(name, await resolveModel(path)))?.manifest.name;
    expect([await adapterOf(base.path), await adapterOf(merged)]).toEqual(["open", undefined]);
    expect(await adapterOf(merged, "open")).toBe("open");
  },
);

const originals = Object.entries(JSON.parse(readFileSync(packagePath("adapters/originals.json"), "utf8")));

test.each(["F32", "F16", "Q8_0"])(
  "storing a base as %s does not alter it, and a change of a tenth does",
  async (type) => {
    for (const [fingerprint, samples] of originals) {
      for (const factor of [1, 1.1]) {
        const tensors = Object.entries(samples).map(([name, text]) => ({
          ...{ name, type, shape: [1, 32] },
          async *read() {
            yield new Float32Array(Uint8Array.from(Buffer.from(text, "base64")).buffer).map((value) => value * factor);
          },
        }));
        const path = tempFile("model.gguf");
        await writeGguf(path, { metadata: { "general.architecture": "t5" }, tensors });
        expect(await isAltered({ path, fingerprint })).toBe(factor !== 1);
      }
    }
  },
);
