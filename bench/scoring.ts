// Each score minus the reference tool's, and the time taken: npx tsx bench/scoring.ts [paraphrase-en.gz]
import { readFileSync } from "node:fs";
import { SCORE_LIMITS } from "../src/core/scores.js";
import { score } from "../src/lab/scoring/index.js";
import { referenceRun } from "../test/lab/scoring/reference-run.js";
import { sharedPath } from "../test/support/shared.js";

const paraphrases = process.argv[2];
const { files } = JSON.parse(readFileSync(sharedPath("data/metrics/expected.json"), "utf8"));

async function timed(request) {
  const start = performance.now();
  const scores = await score(request, { paraphrases });
  return { scores, seconds: Number(((performance.now() - start) / 1000).toFixed(1)) };
}

const rows = {};
for (const name of Object.keys(files)) {
  const { request, expected } = referenceRun(files[name], { paraphrases: paraphrases !== undefined });
  const { scores, seconds } = await timed(request);
  const gaps = Object.entries(expected).map(([metric, value]) => [metric, +(scores[metric].score - value).toFixed(4)]);
  rows[name] = { entries: request.hypotheses.length, seconds, ...Object.fromEntries(gaps) };
}

const loop = "a ".repeat(SCORE_LIMITS.textLength / 2 - 1);
const { seconds } = await timed({ hypotheses: [loop], references: [[`${loop}b`]] });
rows["one word, repeated to the limit"] = { entries: 1, seconds };
console.table(rows);
