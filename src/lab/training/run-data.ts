import { GraphtellError } from "../../core/errors.js";
import type { HouseStyle } from "../../facts/fact.js";
import type { Facts } from "../../core/schemas.js";
import { spelt } from "../../core/spelling.js";
import { isPairFile, type LineNote } from "../corpora/pairs.js";
import type { Templates } from "../../facts/bdmg/prompts.js";
import { consult, type ModelFile } from "./base-model.js";
import { styleInWords } from "./house-style.js";
import {
  fitPairs,
  holdOut,
  linesOf,
  type PairsRead,
  type Prepare,
  readOwnPairs,
  screenPairs,
  type Usable,
  withPairs,
} from "./own-pairs.js";
import { readTrainingData, type TrainingData } from "./training-data.js";

export interface DataSettings extends Omit<Facts, "triples"> {
  /** JSON Lines of pairs, or a WebNLG release. The project's own corpus is always mixed in. */
  data?: string;
  /** The folder of Rel2Text's parts. */
  rel2text?: string;
  /** How many graphs of the pairs. Default: an eighth, at most 100. */
  heldOut?: number;
  /** For how many WebNLG graphs the base writes a text that the writer may learn instead of a reference. */
  drafts?: number;
}

export interface Sources {
  corpora: TrainingData;
  own?: PairsRead;
}

export interface RunData {
  data: TrainingData;
  style?: HouseStyle;
  /** Only with pairs. */
  own?: { usable: number; heldOut: Usable[][]; skipped: LineNote[] };
}

/** All that can be read and refused without a model. */
export async function readSources(settings: DataSettings, prepare: Prepare): Promise<Sources> {
  const { data, rel2text, names, glossary } = settings;
  const refusal = (message: string) => new GraphtellError("invalid_request", message);
  if (data && /\.(csv|tsv|txt|xlsx?|parquet)(\.gz)?$/i.test(data))
    throw refusal(`${data} is not named as pairs or WebNLG are. Give a .jsonl with one {triples, text} object a line.`);
  const [pairs, webnlg] = data && isPairFile(data) ? [data, undefined] : [undefined, data];
  if (settings.drafts && !webnlg)
    throw refusal(`${spelt("drafts")} is for WebNLG's graphs. Leave it out, or give ${spelt("data")} a release.`);
  if (settings.heldOut && !pairs)
    throw refusal(`${spelt("heldOut")} is for pairs, as a corpus has a dev split. Leave it out.`);
  const own = pairs ? await readOwnPairs(pairs, { names, glossary }, prepare) : undefined;
  return { corpora: await readTrainingData(webnlg, rel2text), own };
}

interface Learner {
  base: ModelFile;
  templates: Templates;
  /** The parent's. */
  style?: HouseStyle;
}

/** Checks the pairs against the model, reports each that is left out, and holds some out. */
export async function checkSources(
  { corpora, own }: Sources,
  { base, templates, style }: Learner,
  wanted: number | undefined,
  onNotice: (message: string) => void,
): Promise<RunData> {
  if (!own) {
    onNotice(`Read ${corpora.graphKeys.length.toLocaleString("en")} entries to train on.`);
    return { data: corpora, style };
  }
  onNotice(`Checking ${own.pairs.length.toLocaleString("en")} pairs.`);
  linesOf(own.ignored).forEach((line) => onNotice(line));
  const screened = screenPairs(own, style);
  const checked = await consult(base, (model) => fitPairs(screened, templates, model));
  const { usable, skipped } = checked;
  const heldOut = holdOut(usable, wanted);
  linesOf(skipped).forEach((line) => onNotice(line));
  const held = heldOut.flat().length;
  onNotice(
    `Of ${own.pairs.length} pairs: ${usable.length - held} to train on, ${held} held out, ${skipped.length} left out.`,
  );
  styleInWords(checked.style).forEach((line) => onNotice(line));
  return {
    data: withPairs(corpora, checked, heldOut),
    style: checked.style,
    own: { usable: usable.length, heldOut, skipped },
  };
}
