import { stat } from "node:fs/promises";
import type { Engine, Storyteller } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import type { TaskName } from "../core/jobs.js";
import { nameOf } from "../input/formats/text.js";
import { type Answerer, engineAnswerer } from "../batch/answerer.js";
import { type BatchSummary, fillOutput, type StartProgress } from "../batch/fill.js";
import { openInput } from "../batch/input.js";
import { BatchOutput } from "../batch/output.js";
import { readRecords } from "../batch/records.js";
import { OldResults } from "../batch/reuse.js";

export interface BatchOptions {
  input: string;
  output: string;
  task: TaskName;
  encoding?: string;
  /** For the fields that a request leaves out. */
  defaults?: object;
  /** An earlier output, whose results are copied where the fingerprint is the same. It may be `output` itself. */
  reuse?: string;
  /** A Redis URL, whose workers then do the records. No engine is loaded. */
  redis?: string;
  /** Called once the input and the output are known to be good. The batch closes it. Stories need only a storyteller. */
  loadEngine(): Promise<Engine | Storyteller>;
  startProgress?: StartProgress;
  tell?(note: string): void;
}

/** Answers each line of the input with a line of the output, in order, carrying on from what the output holds. */
export async function runBatch(options: BatchOptions): Promise<BatchSummary> {
  const { task, defaults = {}, reuse, startProgress, tell = () => {} } = options;
  const opened: { close(): Promise<void> }[] = [];
  const closedLater = <Thing extends (typeof opened)[number]>(thing: Thing) => (opened.unshift(thing), thing);
  try {
    const { lines, total } = closedLater(await openInput(options.input, options.encoding));
    const output = closedLater(await BatchOutput.open(options.output));
    const old = reuse === undefined ? undefined : closedLater(await OldResults.open(reuse));
    if (old?.damaged) tell(`warning: ${reuse} has ${old.damaged} damaged or unfinished line(s), which are not reused.`);
    // An output that is its own source stays whole until its successor is.
    const inPlace = reuse !== undefined && (await isSameFile(reuse, options.output));
    const target = inPlace ? closedLater(await output.openSuccessor()) : output;
    await target.checkOwn();
    const onStale = (why: string) => tell(`warning: part of an unfinished update is dropped: ${why}.`);

    const answerer = closedLater(await answererFor(options, tell));
    // A default that names no domain or graph would fail every record.
    if ("domain" in defaults || "conceptGraph" in defaults) await answerer.digests.storyDigest(defaults as object);
    const records = readRecords(lines, { task, defaults, digests: answerer.digests, name: nameOf(options.input) });
    const settings = { answerer, old, total, startProgress, onStale: inPlace ? onStale : undefined };
    const summary = await fillOutput(target, records, settings);
    if (inPlace && old?.size && summary.failed === summary.records) {
      await target.truncate(0);
      const message = `Every record failed, so ${output.name} was left as it is. The first: ${summary.firstFailure?.message}`;
      throw new GraphtellError("output_failed", message);
    }
    if (inPlace) await target.takePlaceOf(output);
    if (old?.size && summary.reused + summary.kept === 0) {
      tell(`warning: nothing in ${reuse} could be reused. Its requests, settings or model were different.`);
    }
    return summary;
  } finally {
    for (const thing of opened) await thing.close();
  }
}

async function answererFor(options: BatchOptions, tell: (note: string) => void): Promise<Answerer> {
  const { redis, task, defaults = {} } = options;
  if (redis === undefined) return engineAnswerer((await options.loadEngine()) as Engine, task);
  return (await import("./redis-batch.js")).workersAnswerer(redis, { task, defaults }, tell);
}

async function isSameFile(one: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all([stat(one, { bigint: true }), stat(other, { bigint: true })]);
  return a.dev === b.dev && a.ino === b.ino;
}
