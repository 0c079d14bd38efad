import { GraphtellError } from "../../core/errors.js";
import { parseRequest } from "../../core/parse.js";
import { ScoreRequest } from "../../core/scores.js";

export interface Entries {
  hypotheses: string[];
  against?: string[];
  /** At least one for each entry, and none blank. */
  references: string[][];
}

const invalid = (message: string): GraphtellError => new GraphtellError("invalid_request", message);

export function readEntries(request: ScoreRequest): Entries {
  const { hypotheses, against, references: given } = parseRequest(ScoreRequest, request);
  const references = given.map((texts) => texts.filter((text): text is string => !!text?.trim()));

  for (const [name, outputs] of Object.entries({ hypotheses, "hypotheses to compare against": against })) {
    if (!outputs || outputs.length === references.length) continue;
    throw invalid(
      `The number of ${name} is ${outputs.length}, but the number of entries with references is ${references.length}. Give one hypothesis for each entry, even if it is empty.`,
    );
  }
  if (references.length === 0) throw invalid("There is nothing to score. Give a hypothesis and its references.");
  const bare = references.findIndex((texts) => texts.length === 0);
  if (bare >= 0) {
    throw invalid(`Entry ${bare + 1} (references[${bare}]) has no reference. Give it one, or leave the entry out.`);
  }
  return { hypotheses, against, references };
}
