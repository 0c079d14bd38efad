import { readFileSync } from "node:fs";

/** In a container, an orphan that has exited may never be reaped. */
export function isRunning(pid: number) {
  try {
    if (process.platform === "linux") return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Holds the thread for ever, as a runaway loop does, but uses no core. */
export const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
