import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { tempFile } from "../support/temp-file.js";

function start(...args) {
  const child = spawn(process.execPath, ["--import", "tsx", packagePath("test/cli/graphtell.ts"), ...args]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const run = { child, stderr: "", status: once(child, "close").then(([status]) => status) };
  child.stderr.on("data", (text) => (run.stderr += text));
  return run;
}

test("a batch on a pipe writes as it reads; killed outright, it resumes", async () => {
  const out = tempFile("out.jsonl", "");
  const requests = ["A", "B", "C"].map((id) => `${JSON.stringify({ id, triples: [[id, "location", "Oslo"]] })}\n`);
  const killed = start("batch", "-", "--out", out);
  killed.child.stdin.write(requests[0]);
  await vi.waitFor(() => expect(readFileSync(out, "utf8")).toMatch(/\n$/), 60_000);
  killed.child.kill("SIGKILL");
  await killed.status;
  const kept = readFileSync(out, "utf8");

  const again = start("batch", "-", "--out", out);
  again.child.stdin.end(requests.join(""));
  expect(await again.status).toBe(0);
  const lines = readFileSync(out, "utf8").split(/(?<=\n)/);
  expect(lines.map((line) => JSON.parse(line).id)).toEqual(["A", "B", "C"]);
  expect(lines[0]).toBe(kept);
});

test("a reader that stops reading causes no complaint", async () => {
  const run = start("triples", "-");
  run.child.stdout.destroy();
  run.child.stdin.end('[["a", "b", "c"]]');
  expect([await run.status, run.stderr]).toEqual([0, ""]);
});

test("serve answers, and ends cleanly on SIGTERM", async () => {
  // As Kubernetes sets it beside a service called graphtell.
  vi.stubEnv("GRAPHTELL_PORT", "tcp://10.0.0.11:8080");
  onTestFinished(() => void vi.unstubAllEnvs());
  const run = start("serve", "--port", "0");
  await vi.waitFor(() => expect(run.stderr).toContain("Ready"), 60_000);
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(run.stderr);
  expect((await fetch(`${url}/health`)).status).toBe(200);
  run.child.kill("SIGTERM");
  expect(await run.status).toBe(0);
});
