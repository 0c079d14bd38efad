import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";

/** Reading options that may mend an error. */
export interface Fix {
  /** For a button. */
  label: string;
  options: Record<string, string>;
}

export const AS_TABLE: Fix = { label: "Read it as a table", options: { format: "table" } };
export const AS_EDGES: Fix = { label: "Read every row as a fact", options: { format: "edges" } };

/** Adds advice to an error. Its details have the `problem` apart, for a client that offers the `fixes` in place of advice. */
export function withFixes(error: GraphtellError, advice: string, fixes: Fix[]): GraphtellError {
  const details = { ...(error.details as object | undefined), problem: error.message, fixes };
  return new GraphtellError(error.code, `${error.message} ${advice}`, { cause: error.cause, details });
}

/** Each way is a case, such as "If it is an edge", and its fix. One that is false does not apply. */
export function withWays(error: GraphtellError, ...given: ([when: string, fix: Fix] | false)[]): GraphtellError {
  const ways = given.filter((way) => way !== false);
  const advice = ways.map(([when, { options }]) => `${when}, add ${spelt(options)}.`);
  const fixes = ways.map(([, fix]) => fix);
  return withFixes(error, advice.join(" "), fixes);
}
