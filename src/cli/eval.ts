import { Command, Option } from "commander";
import { GraphtellError } from "../core/errors.js";
import { SPLITS } from "../lab/corpora/webnlg-layout.js";
import type { Benchmark, Selection } from "../lab/evaluation/benchmark.js";
import { type CreateEngine, createEngineLazily } from "./engine.js";
import { evalStoryCommand } from "./eval-story.js";
import { reportUnscored } from "./exit.js";
import {
  addModelOptions,
  addOptions,
  addRequestOptions,
  encodingOption,
  engineOptions,
  type ModelFlags,
  paraphrasesOption,
  type RequestFlags,
  requestOptions,
  setting,
  wholeNumber,
} from "./options.js";
import { inline, print, printJson, tell } from "./print.js";

interface Flags extends Selection, ModelFlags, RequestFlags {
  out?: string;
  export?: string;
  hypotheses?: string;
  against?: string;
  paraphrases?: string;
  encoding?: string;
  json?: boolean;
}

export function evalCommand(createEngine: CreateEngine = createEngineLazily): Command {
  const webnlg = new Command("webnlg")
    .description("generate texts for a WebNLG split and score them as the papers do")
    .addOption(setting("--data <path>", "an XML file, a folder, a .tar.gz or a .zip").makeOptionMandatory())
    .addOption(setting("--split <name>", "default: test, or dev where there is no test").choices(SPLITS))
    .action(async (flags: Flags) => {
      const { webnlgBenchmark } = await import("../lab/evaluation/benchmark.js");
      await runEval(await webnlgBenchmark(flags), flags, createEngine);
    });
  const rel2text = new Command("rel2text")
    .description("generate and score texts for Rel2Text: single triples, with predicates that training never met")
    .addOption(setting("--data <file>", "a part, such as dev.json or dev.json.gz").makeOptionMandatory())
    .action(async (flags: Flags) => {
      const { rel2textBenchmark } = await import("../lab/evaluation/benchmark.js");
      await runEval(await rel2textBenchmark(flags), flags, createEngine);
    });
  return new Command("eval")
    .description("measure graphtell, or another system, on a corpus")
    .addCommand(addEvalOptions(webnlg))
    .addCommand(addEvalOptions(rel2text))
    .addCommand(evalStoryCommand());
}

function addEvalOptions(command: Command): Command {
  const options = [
    setting("--limit <count>", "take this many entries, evenly spaced").argParser(wholeNumber(1)),
    new Option("--out <folder>", "keep the outputs, and write a JSON and an HTML report"),
    new Option("--export <folder>", "write the inputs and references in order; loads no model"),
    new Option("--hypotheses <file>", "score these texts, one a line; loads no model"),
    new Option("--against <file>", "another system's texts, for a paired significance test"),
    paraphrasesOption(),
    encodingOption(),
    new Option("--json", "print the report as JSON"),
  ];
  return addModelOptions(addRequestOptions(addOptions(command, options)));
}

async function runEval(benchmark: Benchmark, flags: Flags, createEngine: CreateEngine): Promise<void> {
  const { describeBenchmark } = await import("../lab/evaluation/benchmark.js");
  const exportsOnly = flags.export !== undefined && flags.hypotheses === undefined;
  if (exportsOnly && (flags.out ?? flags.against) !== undefined) {
    const message = "--export generates nothing, so --out and --against have no texts. Add --hypotheses, or run twice.";
    throw new GraphtellError("invalid_request", message);
  }
  tell(`Read ${inline(describeBenchmark(benchmark, benchmark.entries.length))}.`);

  if (flags.export !== undefined) {
    const { exportBenchmark } = await import("../lab/evaluation/files.js");
    const files = await exportBenchmark(benchmark, flags.export, tell);
    const { release, split, entries } = benchmark;
    if (exportsOnly)
      return flags.json ? printJson({ release, split, entries: entries.length, files }) : print(files.join("\n"));
  }
  await scoreAndPrint(benchmark, flags, createEngine);
}

async function scoreAndPrint(benchmark: Benchmark, flags: Flags, createEngine: CreateEngine): Promise<void> {
  const { evaluate } = await import("../lab/evaluation/evaluate.js");
  const { reportText } = await import("../lab/evaluation/report-text.js");
  const { startProgress } = await import("./progress.js");
  const { out, hypotheses, against, paraphrases, encoding } = flags;
  const settings = await requestOptions(flags);
  if (hypotheses === undefined) (await import("../engine/index.js")).checkSettings(settings);
  const report = await evaluate(benchmark, {
    out,
    hypotheses,
    against,
    paraphrases,
    encoding,
    settings,
    openEngine: () => createEngine(engineOptions(flags)),
    startProgress: (total, kept) => startProgress("Generating", total, kept),
    onNotice: tell,
  });

  if (flags.json) printJson(report);
  else print(reportText(report));
  if (out) tell(`Wrote report.html, report.json and hypotheses.txt in ${inline(out)}.`);
  const failures = report.generation?.failures.map(({ key, message }) => `${key} failed: ${message}`);
  reportUnscored(failures ?? [], `${report.entries} entries`);
}
