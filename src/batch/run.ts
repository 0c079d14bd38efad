import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { GraphtellError } from "../core/errors.js";
import type { TaskName } from "../core/jobs.js";
import { Journal } from "../system/journal.js";
import type { Answerer } from "./answerer.js";
import { Changes } from "./changes.js";
import { type BatchSummary, fillOutput, type StartProgress } from "./fill.js";
import type { BatchInput } from "./input.js";
import { hasOutdatedLines, leftAlone } from "./output.js";
import { matching } from "./resume.js";
import { OldResults } from "./reuse.js";
import { Roll } from "./roll.js";
import { beginSheet, checkSheet, isSheet, type Layout, linesFileOf, openJournalOf, writeSheet } from "./sheet.js";
import { Spare } from "./spare.js";

export interface RunOptions {
  /** JSON Lines, or CSV if its name ends so. */
  output: string;
  task: TaskName;
  /** For the fields that a request leaves out. */
  defaults?: object;
  /** An earlier output, whose results are copied where the fingerprint is the same. It may be `output` itself. */
  reuse?: string;
  /** The output is brought up to date, as if it were its own `reuse`, and the changes are listed beside it. */
  updates?: boolean;
  /** The columns of a CSV output. */
  layout?: Layout;
  signal?: AbortSignal;
  startProgress?: StartProgress;
  tell?(note: string): void;
}

type Closable = { close(): Promise<void> };
type ClosedLater = <Thing extends Closable>(thing: Thing) => Thing;

/**
 * Answers each line of the input with a line of the output, in order, carrying on from what the output holds. The answerer
 * is opened once the files are known to be good.
 */
export async function answerAll(
  input: BatchInput,
  openAnswerer: () => Promise<Answerer>,
  options: RunOptions,
): Promise<BatchSummary> {
  const { output: name, task, defaults = {}, layout, signal, startProgress, tell = () => {} } = options;
  const opened: Closable[] = [input];
  const closedLater: ClosedLater = (thing) => (opened.unshift(thing), thing);
  try {
    const { output, target, olds, inPlace, isDiscarded } = await openFiles(options, closedLater);
    const answerer = closedLater(await openAnswerer());
    // A default that names no domain or graph would fail every record.
    if ("domain" in defaults || "conceptGraph" in defaults) await answerer.digests.storyDigest(defaults as object);

    const roll = new Roll(input.isWhole);
    const isUpgrade = target !== output && !inPlace;
    let records = input.records({ task, defaults, digests: answerer.digests });
    // An update knows beforehand whether its input is whole, and then need not hold its ids.
    if (inPlace && !(options.updates && input.isWhole)) records = roll.call(records);
    else if (isUpgrade && !isDiscarded) records = matching(output, records);
    const dropUpdate = (why: string) => tell(`warning: part of an unfinished update is dropped: ${why}.`);
    const spare = options.updates && inPlace ? closedLater(await Spare.open(output, olds)) : undefined;
    const salvage = spare && (() => spare.take(target));
    const onStale = target !== output && !spare ? dropUpdate : spare || isDiscarded ? () => {} : undefined;
    if (isSheet(name)) await beginSheet(name, layout);
    const changes = options.updates ? new Changes(name, output) : undefined;
    await changes?.begin();
    const settings = { answerer, olds, total: input.total, startProgress, onStale, salvage, signal };
    const summary = await fillOutput(target, records, settings);

    const hadResults = olds.some(({ size }) => size > 0);
    if (target !== output && hadResults && summary.failed === summary.records) {
      await target.truncate(0);
      const message = `Every record failed, so ${name} was left as it is. The first: ${summary.firstFailure?.message}`;
      throw new GraphtellError("output_failed", message);
    }
    if (inPlace) summary.retained = await roll.retainLacking(output, target);
    // These come first, so that a run which is killed among them still has the old output to compare with.
    if (isSheet(name)) await writeSheet(name, target, layout);
    if (changes) summary.changes = await changes.list(target);
    if (target !== output) {
      // Windows cannot replace a file that is open.
      for (const old of olds) await old.close();
      await target.takePlaceOf(output);
    }
    await spare?.remove();
    await changes?.end();
    if (options.reuse === undefined) return { ...summary, kept: summary.kept + summary.reused, reused: 0 };
    if (hadResults && summary.reused + summary.kept + summary.rechecked === 0) {
      tell(`warning: nothing in ${options.reuse} could be reused. Its requests, settings or model were different.`);
    }
    return summary;
  } finally {
    for (const thing of opened) await thing.close();
  }
}

async function openFiles({ output: name, reuse: given, updates, layout, tell }: RunOptions, closedLater: ClosedLater) {
  const output = closedLater(await (isSheet(name) ? openJournalOf(name) : Journal.open(name)));
  if (isSheet(name)) await checkSheet(name, output, layout);
  const reuse = updates && !output.isEmpty ? name : given;
  const refusal = updates ? (why: string) => leftAlone(name, why) : undefined;
  const olds = reuse === undefined ? [] : [closedLater(await OldResults.open(linesFileOf(reuse), refusal))];
  const damaged = olds[0]?.damaged;
  if (damaged) tell?.(`warning: ${reuse} has ${damaged} damaged or unfinished line(s), which are not reused.`);

  const inPlace = reuse !== undefined && (await isSameFile(linesFileOf(reuse), output.path));
  const isOutdated = !inPlace && (await hasOutdatedLines(output));
  if (isOutdated) olds.unshift(closedLater(await OldResults.open(output.path)));
  // An output that is its own source stays whole until its successor is.
  const target = inPlace || isOutdated ? closedLater(await output.openBeside("next")) : output;
  // Deleting a sheet is how one starts again, so what lies beside it must refuse nothing.
  return { output, target, olds, inPlace, isDiscarded: !existsSync(name) };
}

export async function isSameFile(one: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all([stat(one, { bigint: true }), stat(other, { bigint: true })]);
  return a.dev === b.dev && a.ino === b.ino;
}
