import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { readHypotheses } from "../../input/formats/score-files.js";
import { oneLine } from "./files.js";
import { JOURNAL_NAME } from "./journal.js";

export const HYPOTHESES_NAME = "hypotheses.txt";
const WRITTEN = [HYPOTHESES_NAME, "report.json", "report.html"];

const refusal = (why: string): GraphtellError =>
  new GraphtellError("invalid_request", `${why}. Choose another ${spelt("out")}.`);

/** A run may replace only what stands beside its own journal, and never the file that it is compared with. */
export async function checkOutForRun(out: string, against: string | undefined): Promise<void> {
  if (!existsSync(join(out, JOURNAL_NAME))) return refuseToReplace(out);
  const [ours, theirs] = await Promise.all(
    [join(out, HYPOTHESES_NAME), against].map((path) => path && realpath(path).catch(() => null)),
  );
  if (ours && ours === theirs) throw refusal(`This run would replace ${against}, which ${spelt("against")} names`);
}

/** Another system's report may replace only one on the same texts. */
export async function checkOutForTexts(out: string, texts: string[], encoding: string | undefined): Promise<void> {
  if (existsSync(join(out, JOURNAL_NAME))) {
    throw refusal(`${out} holds a run of graphtell's own, whose report this would replace`);
  }
  // Our copy is UTF-8; the user's own file may lie there too.
  for (const label of new Set([undefined, encoding])) {
    const there = await readHypotheses(join(out, HYPOTHESES_NAME), label).catch(() => null);
    if (isDeepStrictEqual(there?.map(oneLine), texts.map(oneLine))) return;
  }
  refuseToReplace(out);
}

function refuseToReplace(out: string): void {
  const path = WRITTEN.map((name) => join(out, name)).find((path) => existsSync(path));
  if (path) throw refusal(`${path} is not from this evaluation, and would be replaced`);
}
