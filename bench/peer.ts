/** CTranslate2 with int8, on the default model with its adapter merged in. */
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packagePath } from "../src/core/package.js";
import { cacheFolder } from "../src/models/store/cache.js";
import { fetchSource, progressOnStderr, resolveAdapter, resolveModel } from "../src/models/store/index.js";
import { unpackAdapter } from "../src/models/convert/unpack-adapter.js";
import { findPython, withRequirements } from "../src/lab/training/python.js";
import { residentMegabytes } from "./service.js";

export type Limits = Record<"operationsPerSecond" | "bytesPerSecond" | "promptWeights" | "writingWeights", number>;

export interface Peer {
  /** It may sort the sources by length, and takes up to `batch` at a time. */
  write(sources: string[], batch: number): Promise<{ milliseconds: number; tokens: number }>;
  residentMegabytes(): Promise<number>;
  stop(): void;
}

export async function preparePeer(): Promise<{ limits: Limits; start(workers: number, threads: number): Peer }> {
  const options = { onProgress: progressOnStderr(), onNotice: console.error };
  const scratch = mkdtempSync(join(tmpdir(), "graphtell-peer-"));
  process.once("exit", () => rmSync(scratch, { recursive: true }));
  const requirements = join(scratch, "requirements.txt");
  writeFileSync(requirements, `${readFileSync(packagePath("trainer/requirements.txt"), "utf8")}ctranslate2>=4.9,<5\n`);
  const python = await withRequirements(await findPython(), requirements, options);

  const source = await fetchSource("base", options);
  const adapter = (await resolveAdapter(undefined, await resolveModel("base", options)))!;
  await unpackAdapter(adapter.weightsPath, source, join(scratch, "peft"));
  const model = join(cacheFolder(), "bench", `ctranslate2-${adapter.manifest.weights.sha256.slice(0, 16)}`);
  const preparing = [packagePath("bench/peer-prepare.py"), source, join(scratch, "peft"), model];
  const limits = JSON.parse(execFileSync(python, [...preparing, `${availableParallelism()}`], { encoding: "utf8" }));

  function start(workers: number, threads: number): Peer {
    const child = spawn(python, [packagePath("bench/peer.py"), model, `${workers}`, `${threads}`], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
    return {
      async write(sources, batch) {
        child.stdin.write(`${JSON.stringify({ sources, batch })}\n`);
        const { done, value } = await replies.next();
        if (done) throw new Error("CTranslate2 stopped, as it says above.");
        return JSON.parse(value);
      },
      residentMegabytes: () => residentMegabytes(child.pid!),
      stop: () => void child.stdin.end(),
    };
  }
  return { limits, start };
}
