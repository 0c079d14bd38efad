/** Runs `graphtell serve` from `dist/`, for the benchmarks that go over HTTP. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { packagePath } from "../src/core/package.js";

export interface Service {
  url: string;
  log: string[];
  /** Of the service and all its descendants, but those that score or read one body and exit. */
  residentMegabytes(): Promise<number>;
  /** Gives its exit status. */
  stop(): Promise<number | null>;
}

export async function startService(flags: string[]): Promise<Service> {
  // With the usual folder, it would do the jobs that another service left there. No job is sent, so this is never made.
  const jobsFolder = join(tmpdir(), `graphtell-bench-${process.pid}`);
  const service = spawn(process.execPath, [packagePath("dist/main.js"), "serve", "--port", "0", ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, GRAPHTELL_API_KEY: "", GRAPHTELL_REDIS: "", GRAPHTELL_JOBS_FOLDER: jobsFolder },
  });
  process.once("exit", () => service.kill("SIGKILL"));
  const exited = once(service, "close");
  const log: string[] = [];
  void exited.then(([status, signal]) => {
    if (!service.killed) throw new Error(`The service ended with ${signal ?? status}:\n${log.slice(-20).join("\n")}`);
  });
  const url = await new Promise<string>((resolve) => {
    createInterface(service.stderr).on("line", (line) => {
      log.push(line);
      if (line.includes('"Ready."')) resolve(/"url":"([^"]+)"/.exec(log.join())![1]!);
    });
  });
  return {
    url,
    log,
    residentMegabytes: () => residentMegabytes(service.pid!),
    async stop() {
      service.kill("SIGTERM");
      return (await exited)[0];
    },
  };
}

export async function residentMegabytes(root: number): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="]);
  const rows = stdout.split("\n").filter((row) => !/(score|read)-process/.test(row));
  const table = rows.map((row) => row.trim().split(/\s+/, 3).map(Number) as [number, number, number]);
  const sum = (own: number): number =>
    table.reduce((total, [pid, parent, rss]) => total + (pid === own ? rss : parent === own ? sum(pid) : 0), 0);
  return Math.round(sum(root) / 1024);
}

export const quantile = (values: readonly number[], share: number): number =>
  Number(values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!.toFixed(1));
