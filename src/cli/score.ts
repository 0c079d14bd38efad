import { Command } from "commander";
import { GraphtellError } from "../core/errors.js";
import type { Scores } from "../core/scores.js";
import { inColumns } from "../lab/evaluation/columns.js";
import { METRIC_NAMES } from "../lab/evaluation/report-tables.js";
import { formWarning } from "../lab/scoring/tokenised.js";
import { encodingOption, paraphrasesOption } from "./options.js";
import { print, printJson, tell } from "./print.js";

interface Flags {
  against?: string;
  paraphrases?: string;
  encoding?: string;
  json?: boolean;
}

export function scoreCommand(): Command {
  return new Command("score")
    .description("score texts against references: BLEU, METEOR, ROUGE-L, sacreBLEU and chrF++")
    .argument("<hypotheses>", "one text a line")
    .argument("<references>", "one reference a line, with a blank line between entries")
    .option("--against <file>", "another system's texts, for a paired test")
    .option("--json", "print the scores as JSON")
    .addOption(paraphrasesOption())
    .addOption(encodingOption())
    .action(scoreFiles);
}

async function scoreFiles(hypothesesFile: string, referencesFile: string, flags: Flags): Promise<void> {
  const { readHypotheses, readReferences } = await import("../input/formats/score-files.js");
  const { nameOf } = await import("../input/formats/text.js");
  const references = await readReferences(referencesFile, flags.encoding);
  const readSystem = async (file: string) => {
    const texts = await readHypotheses(file, flags.encoding);
    // Past the last entry, a blank line is no hypothesis.
    while (texts.length > references.length && texts.at(-1)!.trim() === "") texts.pop();
    if (texts.length === references.length) return texts;
    throw new GraphtellError(
      "invalid_file",
      `The counts differ: lines in ${nameOf(file)}, ${texts.length}; entries in ${nameOf(referencesFile)}, ${references.length}. ` +
        "Give one line for each entry, where a blank line counts, and separate the entries' references with a blank line.",
    );
  };
  const hypotheses = await readSystem(hypothesesFile);
  const against = flags.against === undefined ? undefined : await readSystem(flags.against);
  const warning = formWarning(hypotheses, references);
  if (warning) tell(warning);

  const { score } = await import("../lab/scoring/index.js");
  const scores = await score({ hypotheses, references, against }, { paraphrases: flags.paraphrases });
  if (flags.json) printJson(scores);
  else print(table(scores));
}

function table(scores: Scores): string {
  const paired = scores.bleu.pValue !== undefined;
  const header = ["Metric", "Score", "95% interval", ...(paired ? ["Other", "p"] : []), "Signature"];
  const rows = Object.entries(METRIC_NAMES).map(([metric, name]) => {
    const { score, interval, against, pValue, signature } = scores[metric as keyof Scores];
    const comparison = paired ? [against!.toFixed(2), pValue!.toFixed(3)] : [];
    return [name, score.toFixed(2), interval.map((end) => end.toFixed(2)).join(" to "), ...comparison, signature];
  });
  return inColumns([header, ...rows]).join("\n");
}
