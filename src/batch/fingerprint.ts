// A fingerprint is the output's format, a hash of the work, and the version of the checks: "v1-", 32 digits, 4 digits.
// A story's has no version, and neither has any that version 0.1.0 wrote.
import { hash } from "node:crypto";
import { CHECKS_VERSION } from "../core/checks-version.js";
import type { JobResultLine, TaskName } from "../core/jobs.js";
import { isRecord } from "../core/parse.js";

/** It opens each fingerprint, so that no line needs a header to be understood. */
export const OUTPUT_FORMAT = "v1";
const NOTES_END = "v1-".length + 8;
const WORK_END = "v1-".length + 32;
const CHECKS = CHECKS_VERSION.toString(16).padStart(4, "0");

export function fingerprintOf(task: TaskName, digest: string | null, content: unknown): string {
  const digits = hash("sha256", JSON.stringify([task, digest, content], sortKeys));
  return `${OUTPUT_FORMAT}-${digits}`.slice(0, WORK_END) + (task === "story" ? "" : CHECKS);
}

/** The part that says which request, options and model. */
export const workOf = (fingerprint: string): string => fingerprint.slice(NOTES_END, WORK_END);

/** For a line that also holds notes, on which its text does not depend. They take the first digits of the hash. */
export const withNotes = (fingerprint: string, notes: string): string =>
  `${OUTPUT_FORMAT}-${hash("sha256", notes)}`.slice(0, NOTES_END) + fingerprint.slice(NOTES_END);

export const notesOf = (fingerprint: string): number => parseInt(fingerprint.slice("v1-".length, NOTES_END), 16);

/** Whether it is a text or a verdict that other checks than today's have passed. */
export const isOutdated = (line: JobResultLine): boolean =>
  "verified" in line && line.fingerprint.slice(WORK_END) !== CHECKS;

export const formatOfLine = (line: JobResultLine | undefined): string | undefined =>
  /^(v\d+)-[0-9a-f]+$/.exec(String(line?.fingerprint))?.[1];

const sortKeys = (_key: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
