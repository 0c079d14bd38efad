import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { watchedEngine } from "../support/watched-engine.js";

export const names = (count, stem = "Shop") => Array.from({ length: count }, (_, index) => `${stem}${index}`);
export const request = (name, place = "Oslo") => ({ id: name, triples: [[name, "location", place]] });
export const requests = (count, stem?) => names(count, stem).map((name) => request(name));
export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const parseLines = (text) => text.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
export const linesOf = (path) => parseLines(readFileSync(path, "utf8"));
export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });
export const untilAborted = (signal) => once(signal, "abort").then(() => signal.throwIfAborted());

export async function resultsOf(jobs, id) {
  let text = "";
  for await (const piece of jobs.results(id, new AbortController().signal)) text += piece;
  return parseLines(text);
}

/** An engine that notes each request's first subject, or its topic, in `asked`, and then awaits `before`. */
export async function notingEngine(asked, before = undefined, digest = "2") {
  const note = ({ triples, topic }, signal) => {
    asked.push(topic ?? triples[0]?.[0]);
    return before?.(asked.at(-1), signal);
  };
  const engine = await watchedEngine(note);
  return { ...engine, model: { ...engine.model, digest } };
}

/** Runs `stuck.ts`, and gives the subjects that it has begun, and a way to kill it outright. */
export function startStuck(settings) {
  const script = fileURLToPath(new URL("stuck.ts", import.meta.url));
  const child = spawn(process.execPath, ["--import", "tsx", script, JSON.stringify(settings)], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const asked = [];
  child.on("message", (name) => asked.push(name));
  const kill = async () => void (child.kill("SIGKILL") && (await once(child, "exit")));
  onTestFinished(kill);
  return { asked, kill };
}
