import { afterEach, expect, test, vi } from "vitest";
import { openBackend } from "../../src/models/process/client.js";

// A GPU that is found, and has no room for the model.
vi.mock("../../src/models/process/model-process.js", () => ({
  ModelProcess: class {
    constructor(
      _script: URL,
      readonly settings: { gpu: string },
    ) {}
    setUp = async (method: string) => {
      const onCpu = this.settings.gpu === "off";
      if (method === "describe") return { device: onCpu ? "cpu (Any)" : "cuda (Tiny)", reasons: [] };
      if (!onCpu) throw new Error("out of memory");
    };
    async stop() {}
  },
}));
const SCRIPT = new URL("file:///child.js");
afterEach(() => vi.restoreAllMocks());

test("auto runs a model on the CPU if it does not start on the GPU, and says why", async () => {
  const warning = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  expect(await openBackend(SCRIPT, { path: "big.gguf" })).toMatchObject({ device: "cpu (Any)" });
  expect(warning.mock.calls).toEqual([
    [expect.stringMatching(/^big\.gguf runs on the CPU.*Tiny.*out of memory/), "GraphtellWarning"],
  ]);
});

test("a named device does not fall back", async () => {
  await expect(openBackend(SCRIPT, { path: "big.gguf", gpu: "cuda" })).rejects.toThrow("out of memory");
});
