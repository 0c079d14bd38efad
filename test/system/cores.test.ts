import { availableParallelism } from "node:os";
import { expect, test, vi } from "vitest";
import { usableCores } from "../../src/system/cores.js";
import { folderOf } from "../models/store/tiny-t5.js";

vi.mock("node:os", async (original) => ({ ...(await original()), availableParallelism: vi.fn(() => 64) }));

const version1 = (folder: string, quota: number) => ({
  [`${folder}/cpu.cfs_quota_us`]: `${quota}\n`,
  [`${folder}/cpu.cfs_period_us`]: "100000\n",
});

test.each([
  ["docker run --cpus 2", "0::/", { "cpu.max": "200000 100000\n" }, 2],
  ["a limit of 2500m", "0::/", { "cpu.max": "250000 100000\n" }, 2],
  ["a limit of 500m", "0::/", { "cpu.max": "50000 100000\n" }, 1],
  ["no limit", "0::/", { "cpu.max": "max 100000\n" }, 64],
  ["a limit above the cores", "0::/", { "cpu.max": "9900000 100000\n" }, 64],
  ["a parent's limit", "0::/pod/app", { "pod/cpu.max": "150000 50000\n", "pod/app/cpu.max": "800000 100000\n" }, 3],
  ["version 1, in a container", "5:cpuset:/x\n4:cpu,cpuacct:/docker/ab12\n0::/", version1("cpu", 400_000), 4],
  ["version 1, with no limit", "4:cpu:/app", version1("cpu/app", -1), 64],
])("of 64 cores, %s", (_, groups, files, cores) => {
  const mounted = Object.entries(files).map(([name, text]) => [`sys/fs/cgroup/${name}`, text]);
  expect(usableCores(folderOf({ "proc/self/cgroup": `${groups}\n`, ...Object.fromEntries(mounted) }))).toBe(cores);
});

test("a system without control groups has all its cores", () => {
  expect(usableCores(folderOf())).toBe(availableParallelism());
});
