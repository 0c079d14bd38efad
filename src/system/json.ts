import { writeWhole } from "./whole-file.js";

/** Indented, for a file that people read. */
export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const writeJson = (path: string, value: unknown): Promise<void> => writeWhole(path, asJson(value));

export function tryJson<Value = unknown>(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
