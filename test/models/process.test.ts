import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { openLlama } from "../../src/models/llama/index.js";
import { ModelProcess } from "../../src/models/process/model-process.js";
import { Turns } from "../../src/models/process/turns.js";
import { openT5 } from "../../src/models/t5/index.js";
import { smallLlama, smallModel } from "../support/models.js";
import { failure, PLAIN } from "./support.js";

vi.mock("node:child_process", { spy: true });
vi.mock("node:os", { spy: true });
const { signal } = new AbortController();

test("a process that keeps dying is started ever later, until one has done some work", async () => {
  const t5 = await openT5({ path: await smallModel(), threads: 1, gpu: "off" });
  onTestFinished(() => t5.close());
  const model = await t5.withAdapter(null);
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const kill = () => {
    const child = vi.mocked(fork).mock.results.at(-1)!.value;
    child.kill("SIGKILL");
    return once(child, "close");
  };
  const startAndKill = async () => {
    const call = model.inspect("a").catch((error) => error);
    await kill();
    expect(await call).toMatchObject(failure("model_unavailable", /process stopped/));
  };

  await kill();
  for (const seconds of [1, 2, 4, 8, 16, 30, 30]) {
    await startAndKill();
    await expect(model.read("a", signal)).rejects.toMatchObject(
      failure("model_unavailable", new RegExp(`again in ${seconds} s`)),
    );
    vi.advanceTimersByTime(seconds * 1000);
  }
  await (await model.read("a", signal)).write("", { maxTokens: 1, stop: [] });
  await kill();
  await startAndKill();
  await expect(model.inspect("a")).rejects.toThrow(/2 times in a row, so try again in 1 s/);
});

test("busy processes run one at a time and in turn, and an idle one gets no turn", async () => {
  const turns = new Turns();
  const log: string[] = [];
  const taker = (name: string, busy = true) => ({
    busy,
    pause: () => new Promise(setImmediate).then(() => void log.push(`${name} paused`)),
    resume: () => void log.push(`${name} runs`),
  });
  const takers = [taker("a"), taker("idle", false), taker("b")];
  for (const each of takers) turns.request(each);
  await expect.poll(() => log.length, { timeout: 60_000 }).toBeGreaterThan(4);
  for (const each of takers) each.busy = false;
  expect(log.slice(0, 5)).toEqual(["a runs", "a paused", "b runs", "b paused", "a runs"]);
});

test("two models that each want every core both finish, and a paused one does not compute", async () => {
  vi.mocked(availableParallelism).mockReturnValue(1);
  onTestFinished(() => void vi.mocked(availableParallelism).mockRestore());
  const [t5, llama] = await Promise.all([
    openT5({ path: await smallModel(), gpu: "off" }),
    openLlama({ path: await smallLlama(), gpu: "off" }),
  ]);
  onTestFinished(() => Promise.all([t5.close(), llama.close()]));
  const models = [await t5.withAdapter(null), llama];
  const readings = await Promise.all(models.map((model) => model.read("Count: 1, 2, 3,", signal)));
  const together = await Promise.all(readings.map((reading) => reading.write("", PLAIN)));
  expect(together[1][0].text).toMatch(/^4, 5, 6/);

  // The T5 has been paused for the Llama, and now is not resumed. Each reply comes after any step that was due.
  await readings[1].write("", { maxTokens: 1, stop: [] });
  const resume = vi.spyOn(ModelProcess.prototype, "resume").mockReturnValue();
  onTestFinished(() => resume.mockRestore());
  const written = vi.fn();
  const held = readings[0].write("", { maxTokens: 1, stop: [] }).then(written);
  await expect.poll(() => resume.mock.contexts, { timeout: 60_000 }).toHaveLength(1);
  for (let i = 0; i < 5; i++) await models[0].inspect("a");
  expect(written).not.toHaveBeenCalled();
  const [paused] = resume.mock.contexts;
  resume.mockRestore();
  paused.resume();
  await held;
});
