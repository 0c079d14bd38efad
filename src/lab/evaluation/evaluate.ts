import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Engine } from "../../core/engine.js";
import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { readHypotheses } from "../../input/formats/score-files.js";
import { nameOf } from "../../input/formats/text.js";
import { asJson } from "../../system/json.js";
import { formWarning } from "../scoring/tokenised.js";
import { type Benchmark, describeBenchmark, requireReferences } from "./benchmark.js";
import { asLines, oneLine, writeFiles } from "./files.js";
import { checkOutForRun, checkOutForTexts, HYPOTHESES_NAME } from "./out-folder.js";
import { reportHtml } from "./report-html.js";
import { buildReport, type Report } from "./report.js";
import { type Run, runEngine, type RunOptions } from "./run.js";

export interface EvaluateOptions extends RunOptions {
  /** Called only if there is something to generate, and once everything else has been checked. */
  openEngine: () => Promise<Engine>;
  /** A file of another system's texts, to score instead of generating. */
  hypotheses?: string;
  /** A file of texts to test the difference from. */
  against?: string;
  /** Of those two files. */
  encoding?: string;
  paraphrases?: string;
}

/** Generates or reads a text for every entry and scores them. With `out`, leaves the texts and the report there. */
export async function evaluate(benchmark: Benchmark, options: EvaluateOptions): Promise<Report> {
  const { out, paraphrases } = options;
  requireReferences(benchmark);
  const against = await readTexts(options.against, benchmark, options.encoding);
  const given = await readTexts(options.hypotheses, benchmark, options.encoding);
  if (paraphrases && !existsSync(paraphrases)) {
    throw new GraphtellError("invalid_file", `There is no ${paraphrases}. Give the path of METEOR's paraphrase-en.gz.`);
  }
  if (out) await (given ? checkOutForTexts(out, given, options.encoding) : checkOutForRun(out, options.against));
  const references = benchmark.entries.map((entry) => entry.references);
  const warning = given && formWarning(given, references);
  if (warning) options.onNotice?.(warning);

  const run = given ? undefined : await runOnce(benchmark, options);
  const hypotheses = given ?? run!.outputs.map((output) => oneLine(output?.result.text ?? ""));
  // Given texts that are already there may be the user's own file.
  if (out && !(given && existsSync(join(out, HYPOTHESES_NAME)))) {
    await writeFiles(out, { [HYPOTHESES_NAME]: asLines(hypotheses) });
  }

  const report = await buildReport(benchmark, hypotheses, { run, against, paraphrases });
  if (out) {
    await writeFiles(out, { "report.json": asJson(report), "report.html": await reportHtml(report) });
  } else if (run?.failures.length === 0) {
    // The cache only bridges an interruption. Left there, it would answer for every later run, with this one's speed.
    await rm(run.journalPath, { force: true });
  }
  return report;
}

async function runOnce(benchmark: Benchmark, options: EvaluateOptions): Promise<Run> {
  const engine = await options.openEngine();
  return runEngine(engine, benchmark, options).finally(() => engine.close());
}

async function readTexts(file: string | undefined, benchmark: Benchmark, encoding?: string) {
  if (file === undefined) return undefined;
  const texts = await readHypotheses(file, encoding);
  if (texts.length === benchmark.entries.length) return texts;
  throw new GraphtellError(
    "invalid_file",
    `${nameOf(file)} has ${texts.length} lines, but the data is ${describeBenchmark(benchmark, benchmark.entries.length)}. ` +
      `Give one line for each entry, in the order that ${spelt("export")} writes with the same ${spelt("split")} and ${spelt("limit")}.`,
  );
}
