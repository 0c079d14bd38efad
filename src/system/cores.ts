import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** The tightest CPU quota of this process's Linux control groups, in cores. Without one, Infinity. */
export function cpuQuota(root = "/"): number {
  let least = Infinity;
  for (const [, controllers, path] of read(join(root, "proc/self/cgroup")).matchAll(/^\d+:([^:]*):(.*)$/gm)) {
    const isVersion2 = controllers === "";
    if (!isVersion2 && !controllers!.split(",").includes("cpu")) continue;
    // A parent's quota binds too. A container may also see its own group as the root, under another path.
    const parts = path!.split("/");
    for (let depth = 1; depth <= parts.length; depth++) {
      const folder = join(root, "sys/fs/cgroup", isVersion2 ? "" : "cpu", ...parts.slice(0, depth));
      const [quota, period] = isVersion2
        ? read(join(folder, "cpu.max")).split(" ")
        : ["cpu.cfs_quota_us", "cpu.cfs_period_us"].map((name) => read(join(folder, name)));
      const cores = Number(quota) / Number(period);
      if (cores > 0) least = Math.min(least, cores);
    }
  }
  return least;
}

/** The threads that can run at once. Node 20 counts the host's cores, whatever a container's quota. */
export const usableCores = (root?: string): number =>
  Math.max(1, Math.min(availableParallelism(), Math.floor(cpuQuota(root))));
