import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { Child } from "../../src/system/child/child.js";
import { isRunning } from "../support/processes.js";

const script = new URL("obedient.ts", import.meta.url);

function start() {
  const child = new Child({ script, name: "It", advice: "Try again.", stallSeconds: 300 });
  onTestFinished(() => child.stop());
  return child;
}

test("what a child prints is quoted only until it has been given a user's text", async () => {
  await expect(start().setUp("die", "no driver")).rejects.toThrow("It stopped (status 3: no driver). Try again.");
  await expect(start().call("die", "Ada's salary")).rejects.toThrow("It stopped (status 3). Try again.");
});

describe.skipIf(process.platform === "win32")("signals", () => {
  test("a child works on through those that tell its parent to drain", async () => {
    const child = start();
    const pid = await child.call("pid");
    for (const signal of ["SIGINT", "SIGTERM"]) process.kill(pid, signal);
    expect(await child.call("pid")).toBe(pid);
  });

  test("a blocked child does not outlive a killed parent", async () => {
    const parent = spawn(process.execPath, ["--import", "tsx", fileURLToPath(script), "parent"]);
    onTestFinished(() => void parent.kill("SIGKILL"));
    const pid = Number((await once(parent.stdout, "data"))[0]);
    expect(isRunning(pid)).toBe(true);
    parent.kill("SIGKILL");
    await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
  });
});
