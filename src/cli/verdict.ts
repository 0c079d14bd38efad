import type { Skipped, Triple, Verdict, Warning } from "../core/schemas.js";
import { inline, tell } from "./print.js";

export function tripleLine({ subject, predicate, object, qualifiers = [] }: Triple): string {
  const asides = qualifiers.map((qualifier) => ` (${qualifier.predicate}: ${qualifier.object})`);
  return inline(`${subject} | ${predicate} | ${object}${asides.join("")}`);
}

/** Why a text is not verified, a line for each fault. */
export const faults = (verdict: Verdict): string[] =>
  verdict.faults.map(({ kind, message, start }) => {
    const place = start === undefined ? "" : ` at offset ${start}`;
    return `  ${kind.replace("_", " ")}${place}: ${inline(message)}`;
  });

const TOLD_IN_FULL = 5;

/** Past a few, one example of each reason, so that a noisy record does not bury its text. */
export function tellSkipped(skipped: Skipped[], inFull = TOLD_IN_FULL): void {
  const isFirst = ({ code }: Skipped, index: number) => skipped.findIndex((other) => other.code === code) === index;
  const told = skipped.length <= inFull ? skipped : skipped.filter(isFirst);
  for (const { what, why } of told) tell(inline(`skipped: ${what}: ${why}`));
  if (told.length < skipped.length) tell("skipped: more for the same reasons, which --json lists.");
}

export function tellCaveats({ skipped = [], warnings }: { skipped?: Skipped[]; warnings: Warning[] }): void {
  tellSkipped(skipped);
  for (const { message } of warnings) tell(inline(`warning: ${message}`));
}
