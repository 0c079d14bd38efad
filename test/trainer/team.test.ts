import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { listTensors } from "../../src/models/convert/safetensors.js";
import { checkTeam, environmentsOf } from "../../src/lab/training/team.js";
import { runTrainer } from "../../src/lab/training/trainer-process.js";
import { folderOf } from "../models/store/tiny-t5.js";
import { smallSource } from "../support/models.js";
import { needPython } from "../support/python.js";

const rows = ["Oslo", "Lima", "Rome", "Bern"]
  .map((city, index) => ({ task: index % 2 ? "re" : "seq", kind: "text", source: city, target: `${city} is a city.` }))
  .map((row) => `${JSON.stringify(row)}\n`)
  .join("");

/** The factors B start at zero, so they hold what was learnt and nothing else. */
async function learnt(out) {
  const values = [];
  for (const [name, { read }] of await listTensors(join(out, "peft/adapter_model.safetensors"), "invalid_adapter"))
    if (name.includes("lora_B")) for await (const part of read()) values.push(...part);
  return values;
}

// One story, because PyTorch is slow to import.
test("several processes train a sharded model as one does, stop and resume", { timeout: 900_000 }, async (context) => {
  const python = needPython(context);
  const root = folderOf({ "train.jsonl": rows, "dev.jsonl": rows });
  const base = join(root, "base");
  const summaryOf = (out) => JSON.parse(readFileSync(join(root, out, "summary.json"), "utf8"));
  // Steps of three examples and of one, which leaves a process idle.
  const shared = { base, examples: root, "batch-size": 3, threads: 1, precision: "fp32" };
  const train = (out, flags, team = {}, options = {}) =>
    runTrainer(
      python,
      { ...shared, out: join(root, out), ...flags },
      { onEvent() {}, onNotice() {}, signal: new AbortController().signal, ...options },
      team,
    );

  const argumentsOf = (out, precision) =>
    Object.entries({ ...shared, out: join(root, out), steps: 4, precision }).map(([key, value]) => `--${key}=${value}`);
  const alone = JSON.stringify([argumentsOf("one", "fp32"), argumentsOf("halved", "bf16")]);
  await promisify(execFile)(python, [packagePath("test/trainer/tiny_model.py"), await smallSource(), base, alone], {
    env: { ...process.env, PYTHONPATH: packagePath("trainer") },
  });
  expect(existsSync(join(base, "model.safetensors.index.json"))).toBe(true);

  await train("two", { steps: 4 }, { processes: 2 });
  expect(summaryOf("two")).toMatchObject({ steps: 4, examples: 8, finished: true });
  const [one, two] = [await learnt(join(root, "one")), await learnt(join(root, "two"))];
  expect(Math.hypot(...one.map((weight, i) => weight - two[i]))).toBeLessThan(Math.hypot(...one) / 100);

  // bfloat16 keeps eight bits, so the loss is within a few parts in 256.
  expect(summaryOf("halved").devLoss / summaryOf("one").devLoss).toBeCloseTo(1, 1);

  const stopping = new AbortController();
  const stopper = { signal: stopping.signal, onEvent: ({ event }) => event === "dev" && stopping.abort() };
  await expect(train("main", { minutes: 600 }, { processes: 2 }, stopper)).rejects.toThrow(/abort/);
  const stopped = summaryOf("main");
  expect(stopped.finished).toBe(false);

  // The second machine has no checkpoint, and gets the first one's.
  const [{ MASTER_PORT }] = await environmentsOf({ processes: 2 });
  const machine = (machineRank) => ({ machines: 2, machineRank, mainAddress: `127.0.0.1:${MASTER_PORT}` });
  const steps = stopped.steps + 2;
  await Promise.all([train("main", { steps }, machine(0)), train("other", { steps }, machine(1))]);
  expect(summaryOf("main")).toMatchObject({ steps, examples: stopped.examples + 4, finished: true });
  expect(existsSync(join(root, "other/summary.json"))).toBe(false);
});

test("ranks run through the machines in turn", async () => {
  const environments = await environmentsOf({ processes: 2, machines: 3, machineRank: 1, mainAddress: "[::1]:29500" });
  expect(environments).toMatchObject([
    { RANK: "2", LOCAL_RANK: "0", WORLD_SIZE: "6", MASTER_ADDR: "::1", MASTER_PORT: "29500" },
    { RANK: "3", LOCAL_RANK: "1" },
  ]);
});

test.each([
  [{ machines: 2 }, /needs --machine-rank and --main-address/],
  [{ machineRank: 1 }, /below --machines/],
  [{ machines: 2, machineRank: 0, mainAddress: "localhost" }, /not HOST:PORT/],
])("the team %j is refused", (team, message) => {
  expect(() => checkTeam(team)).toThrow(message);
});
