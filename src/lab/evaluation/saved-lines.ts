import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { GraphtellError } from "../../core/errors.js";

/** Everything that decides the outputs, each part under a name that a message can use. */
export type RunIdentity = Record<string, unknown>;

/** `held` says what the file holds, such as "outputs". */
export function requireSameRun(path: string, held: string, earlier: RunIdentity, run: RunIdentity): void {
  const changes = Object.keys(run)
    .filter((part) => !isDeepStrictEqual(earlier[part], run[part]))
    .map((part) => `${part} ${JSON.stringify(earlier[part])}, now ${JSON.stringify(run[part])}`);
  if (changes.length === 0) return;
  throw new GraphtellError(
    "invalid_request",
    `${path} holds the ${held} of another run (${changes.join("; ")}). Repeat that run, or choose another --out.`,
  );
}

export function parseLine<Shape>(schema: z.ZodType<Shape>, line: string): Shape | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
