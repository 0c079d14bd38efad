import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { z } from "zod";
import type { FetchProgress } from "../../core/engine.js";
import { type ErrorCode, GraphtellError, messageOf } from "../../core/errors.js";

export interface FetchOptions {
  onProgress?: (progress: FetchProgress) => void;
  signal?: AbortSignal;
}

export const systemCodeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export async function readJson<T>(path: string, schema: z.ZodType<T>, code: ErrorCode, advice: string): Promise<T> {
  try {
    const bytes = await readFile(path);
    return schema.parse(JSON.parse(new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes)));
  } catch (cause) {
    throw new GraphtellError(code, `Cannot use ${path}: ${reasonOf(cause)}. ${advice}`, { cause });
  }
}

/** Null for a file that is absent or damaged. */
export const readJsonIfValid = <T>(path: string, schema: z.ZodType<T>): Promise<T | null> =>
  readJson(path, schema, "model_unavailable", "").catch(() => null);

function reasonOf(error: unknown): string {
  if (systemCodeOf(error) === "ENOENT") return "there is no such file";
  if (!(error instanceof z.ZodError)) return messageOf(error);
  const problems = error.issues.slice(0, 3).map(({ path, message }) => `${path.join(".") || "top level"}: ${message}`);
  return problems.join("; ");
}

export const sizeOf = async (path: string): Promise<number | undefined> => (await stat(path).catch(() => null))?.size;

export async function hashFile(
  path: string,
  hash = createHash("sha256"),
  onBytes?: (done: number) => void,
): Promise<string> {
  let done = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
    hash.update(chunk);
    done += chunk.length;
    onBytes?.(done);
  }
  return hash.digest("hex");
}

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
