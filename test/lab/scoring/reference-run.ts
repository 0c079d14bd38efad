import { readFileSync } from "node:fs";
import { sharedPath } from "../../support/shared.js";

/** In points. METEOR's allows for WordNet 3.1 in place of 3.0. */
export const TOLERANCES = { bleu: 1e-6, meteor: 0.02, rougeL: 1e-6, sacrebleu: 1e-6, chrfpp: 1e-6 };

const read = (file) => readFileSync(sharedPath(`data/metrics/${file}`), "utf8").replace(/\n$/, "");
const lines = (text) => text.split("\n").map((line) => line.trim());

/** The texts of one of `expected.json`'s files, and what the reference tools scored them. */
export function referenceRun({ hypotheses, references, coco, sacrebleu }, { paraphrases = false } = {}) {
  return {
    request: { hypotheses: lines(read(hypotheses)), references: read(references).trim().split("\n\n").map(lines) },
    expected: {
      bleu: 100 * coco.bleu_4,
      meteor: 100 * (paraphrases ? coco.meteor : coco.meteor_no_paraphrase),
      rougeL: 100 * coco.rouge_l,
      sacrebleu: sacrebleu.bleu.score,
      chrfpp: sacrebleu.chrf_pp.score,
    },
  };
}
