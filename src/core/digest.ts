import { createHash } from "node:crypto";

/** One hash of all that decides a result. */
export const digestOf = (deciding: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(deciding)).digest("hex");
