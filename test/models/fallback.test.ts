import { appendFileSync } from "node:fs";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openBackend, supervise } from "../../src/models/process/client.js";
import { tempFile } from "../support/temp-file.js";

const ON_CPU = [[-1, -3, -5, -7]];
const SOUND = { device: "cuda (Tiny)", driver: "1.0", trial: (): number[][] => [[-1.1, -2.9, -5.2, -7]] };
let gpu = SOUND;
let started: { gpu: string; compared?: string }[];
let cpuTrials: number;
let path: string;

vi.mock("../../src/models/process/model-process.js", () => ({
  ModelProcess: class {
    constructor(
      _script: URL,
      readonly settings: { gpu: string },
    ) {
      started.push(settings);
    }
    setUp = async (method: string) => {
      const onCpu = this.settings.gpu === "off";
      if (method === "describe") return { device: onCpu ? "cpu (Any)" : gpu.device, reasons: [] };
      if (method === "driver") return gpu.driver;
      if (method === "trial") return onCpu ? (cpuTrials++, ON_CPU) : gpu.trial();
    };
    async stop() {}
  },
}));
vi.mock("../../src/system/child/supervisor.js", () => ({
  Supervisor: class {
    constructor(
      _first: unknown,
      readonly live: () => unknown,
    ) {}
  },
}));

const SCRIPT = new URL("file:///child.js");
const deviceFor = async (options = {}) => (await openBackend(SCRIPT, { path, ...options })).device;
const noRoom = () => {
  throw new Error("out of memory");
};

beforeEach(() => {
  [gpu, started, cpuTrials, path] = [SOUND, [], 0, tempFile("big.gguf", "weights")];
  vi.stubEnv("GRAPHTELL_CACHE", tempFile("cache"));
  vi.spyOn(process, "emitWarning").mockImplementation(() => {});
});
afterEach(() => void (vi.restoreAllMocks(), vi.unstubAllEnvs()));

test("a GPU that only rounds differently is used, and compared once for each device, driver and model", async () => {
  const changes = [
    () => {},
    () => (gpu = { ...gpu, driver: "2.0" }),
    () => (gpu = { ...gpu, device: "vulkan (Tiny)" }),
    () => appendFileSync(path, "more"),
  ];
  for (const [earlier, change] of changes.entries()) {
    change();
    expect([await deviceFor(), await deviceFor()]).toEqual([gpu.device, gpu.device]);
    expect(cpuTrials).toBe(earlier + 1);
  }
  expect(process.emitWarning).not.toHaveBeenCalled();
});

test.for([[[-7, -5, -3, -1]], [[-1, -3, -5, NaN]], [[-1, -3, -5, -Infinity]], [[-1, -3]]])(
  "auto leaves a GPU that scores %o, says so each time, and remembers",
  async (scores) => {
    gpu = { ...SOUND, trial: () => scores };
    expect([await deviceFor(), await deviceFor()]).toEqual(["cpu (Any)", "cpu (Any)"]);
    expect(cpuTrials).toBe(1);
    const warning = [expect.stringMatching(/^big\.gguf runs on the CPU.*Tiny.*differ/), "GraphtellWarning"];
    expect(vi.mocked(process.emitWarning).mock.calls).toEqual([warning, warning]);
  },
);

test("a GPU without room is left for now, whether or not it agreed before", async () => {
  for (let round = 0; round < 2; round++) {
    gpu = { ...SOUND, trial: noRoom };
    expect(await deviceFor()).toBe("cpu (Any)");
    gpu = SOUND;
    expect(await deviceFor()).toBe("cuda (Tiny)");
  }
  expect(process.emitWarning).toHaveBeenCalledWith(expect.stringMatching(/Tiny.*out of memory/), "GraphtellWarning");
});

test("a named device does not fall back", async () => {
  gpu = { ...SOUND, trial: noRoom };
  await expect(deviceFor({ gpu: "cuda" })).rejects.toThrow("out of memory");
  gpu = { ...SOUND, trial: () => [[0, 0, 0, 0]] };
  await expect(deviceFor({ gpu: "cuda" })).rejects.toThrow(/differ from the CPU's.*delete .*devices/);
});

test("with a cache that cannot be written, every start compares", async () => {
  vi.stubEnv("GRAPHTELL_CACHE", path);
  expect([await deviceFor(), await deviceFor()]).toEqual(["cuda (Tiny)", "cuda (Tiny)"]);
  expect(cpuTrials).toBe(2);
});

test("a restart may take only the GPU that was compared", async () => {
  (await supervise(SCRIPT, { path })).supervisor.live();
  expect(started.at(-1)).toMatchObject({ gpu: "auto", compared: "cuda (Tiny)" });
  gpu = { ...SOUND, device: "cpu (Any)" };
  (await supervise(SCRIPT, { path })).supervisor.live();
  expect(started.at(-1)).toMatchObject({ gpu: "off" });
});
