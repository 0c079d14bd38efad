/**
 * Feeds every entry point long, repetitive and deep inputs at two sizes, and fails where CPU time grows faster than the
 * input. A quick refusal passes. The models are scripted, so this measures our own code.
 * Usage: npx tsx bench/growth.ts [PATTERN]
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Child, childScript } from "../src/system/child/child.js";
import { host } from "../src/system/child/host.js";
import { CASES } from "./growth-cases.js";

const FACTOR = 4;
/** Between linear, 1, and quadratic, 2, with room for sorting and the garbage collector. */
const MAX_EXPONENT = 1.5;
/** A shorter time is mostly noise. */
const FLOOR_MS = 250;
const STALL_SECONDS = 60;

interface Cost {
  milliseconds: number;
  refusal?: string;
}

async function costOf(name: string, size: number): Promise<Cost> {
  const work = await CASES[name]!.prepare(size);
  const before = process.cpuUsage();
  const refusal = await work().then(
    () => undefined,
    (error) => (/^[a-z_]+$/.test(error.code ?? "") ? error.code : Promise.reject(error)),
  );
  const { user, system } = process.cpuUsage(before);
  return { milliseconds: Math.round((user + system) / 1000), refusal };
}

const start = (scratch: string) =>
  new Child<{ costOf: typeof costOf }>({
    ...{ script: childScript(import.meta.url, "growth"), args: ["--child"], env: { TMPDIR: scratch, TEMP: scratch } },
    ...{ name: "It", advice: "", stallSeconds: STALL_SECONDS },
  });

async function measureAll(pattern: RegExp): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "graphtell-growth-"));
  let child = start(scratch);
  const failed: string[] = [];
  const names = Object.keys(CASES).filter((name) => pattern.test(name));
  for (const name of names) {
    const { size } = CASES[name]!;
    const measure = async () => {
      const [small, large] = [await child.call("costOf", name, size / FACTOR), await child.call("costOf", name, size)];
      const exponent = Math.log(large.milliseconds / Math.max(1, small.milliseconds)) / Math.log(FACTOR);
      const times = [small, large].map(
        ({ milliseconds, refusal }) => `${milliseconds} ms${refusal ? ` (${refusal})` : ""}`,
      );
      const passes = large.milliseconds < FLOOR_MS || exponent <= MAX_EXPONENT;
      return { passes, report: times.join(", then ") };
    };
    const outcome = await child
      .call("costOf", name, Math.ceil(size / 50))
      .then(measure)
      .then((first) => (first.passes ? first : measure()))
      .catch((error: Error) => ({ passes: false, report: error.message }));
    console.log(`${outcome.passes ? "ok  " : "FAIL"} ${name}, to ${size}: ${outcome.report}`);
    if (!outcome.passes) failed.push(name);
    if (child.failure) child = start(scratch);
  }
  await child.stop();
  rmSync(scratch, { recursive: true });
  console.log(`${names.length - failed.length} of ${names.length} grow no faster than their input.`);
  process.exitCode = failed.length > 0 ? 1 : 0;
}

if (process.argv[2] === "--child") host(({ args }) => costOf(...(args as [string, number])));
else await measureAll(new RegExp(process.argv[2] ?? ""));
