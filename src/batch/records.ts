import type { Engine } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import type { TaskName } from "../core/jobs.js";
import { isRecord, parseRequest, quote } from "../core/parse.js";
import type { KgToTextResult, Warning } from "../core/schemas.js";
import { parseJson } from "../input/formats/json.js";
import { fingerprintOf, workOf } from "./fingerprint.js";
import { TASKS } from "./tasks.js";

export const IGNORED_FIELD = "ignored_field";

type Id = string | number;

/** A line of a batch's input or a request of a job, as it is stored and sent. */
export interface Entry {
  line: number;
  text: string;
  /** The earlier line that has the same id. */
  repeats?: number;
  /** Its text as an earlier version wrote it, which is kept if it passes today's checks. */
  earlier?: KgToTextResult;
}

/** An entry once read: a request, or why it is not one. */
export interface BatchRecord extends Entry {
  id: Id;
  /** Equal fingerprints mean equal requests, options, model and checks. */
  fingerprint: string;
  /** The `workOf` any version's result for it. */
  works: string[];
  /** Its id is only its line's number. */
  isNumbered: boolean;
  /** Not even its id is known. */
  isUnreadable?: boolean;
  request: object | GraphtellError;
  warnings: Warning[];
  /** An earlier run's try ended in a passing failure. */
  failedBefore?: boolean;
  /** Adds what its text does not depend on, whether that is new or an old one. */
  annotate?(result: KgToTextResult): KgToTextResult;
}

/** All that a fingerprint needs of an engine. */
export type Digests = Pick<Engine, "storyDigest"> & { model: Pick<Engine["model"], "digest" | "releasedDigest"> };

export interface RecordSettings {
  task: TaskName;
  /** For the fields that a request leaves out. */
  defaults: object;
  digests: Digests;
  /** What messages call the input. */
  name: string;
}

/** One record for each line that is not blank. */
export async function* readRecords(
  lines: AsyncIterable<string>,
  settings: RecordSettings,
): AsyncGenerator<BatchRecord, void> {
  const earlierLineOf = idRegister();
  let line = 0;
  for await (const text of lines) {
    line++;
    if (text.trim() !== "") yield await recordOf({ line, text }, settings, earlierLineOf);
  }
}

/** A job's requests as lines. Only their ids are read now, since the rest needs no other request. */
export function entriesOf(requests: readonly unknown[]): Entry[] {
  const earlierLineOf = idRegister();
  return requests.map((request, index) => {
    const line = index + 1;
    const id = isRecord(request) ? request.id : undefined;
    return { line, text: JSON.stringify(request), repeats: isId(id) ? earlierLineOf(id, line) : undefined };
  });
}

/** Throws only `model_unavailable`, if a story's domain cannot be fetched. */
export async function recordOf(
  { line, text, repeats, earlier }: Entry,
  { task, defaults, digests, name }: RecordSettings,
  earlierLineOf: (id: Id, line: number) => number | undefined = () => repeats,
): Promise<BatchRecord> {
  const { schema } = TASKS[task];
  const isField = (key: string) => Object.hasOwn(schema.shape, key);
  const textDigest = task === "story" ? null : digests.model.digest;
  let [id, isNumbered, isUnreadable]: [Id, boolean, boolean] = [line, true, true];
  try {
    const { id: own, ...fields } = parseLine(text, name, line);
    [id, isNumbered, isUnreadable] = [own ?? line, !isId(own), false];
    // A line's number is no claim on an id.
    const first = isId(own) ? earlierLineOf(own, line) : undefined;
    if (first !== undefined) {
      const message = `Line ${line} repeats the id ${quote(String(id))} of line ${first}. Give each request its own id.`;
      throw new GraphtellError("invalid_request", message);
    }
    const given = Object.entries({ ...defaults, ...fields }).filter(([key]) => isField(key));
    const request = parseRequest(schema, Object.fromEntries(given));
    const digest = textDigest ?? (await digests.storyDigest(request));
    const fingerprint = fingerprintOf(task, digest, request);
    const releasedDigest = task === "story" ? /^(.+)\+/.exec(digest)?.[1] : digests.model.releasedDigest;
    const others = Object.keys(fields).filter((key) => !isField(key));
    // The released version put no `skipped` in the requests that it made for each entity.
    const withoutSkipped = { ...request, skipped: undefined };
    const works = [fingerprint, ...(releasedDigest ? [fingerprintOf(task, releasedDigest, withoutSkipped)] : [])].map(
      workOf,
    );
    return { id, isNumbered, line, text, earlier, fingerprint, works, request, warnings: others.map(ignoredField) };
  } catch (error) {
    if (!(error instanceof GraphtellError) || ["model_unavailable", "jobs_unavailable"].includes(error.code))
      throw error;
    const fingerprint = fingerprintOf(task, textDigest, [line, error.code, text]);
    return { id, isNumbered, line, text, fingerprint, works: [], isUnreadable, request: error, warnings: [] };
  }
}

/** Notes an id's line, or gives the line that had it first. */
function idRegister(): (id: Id, line: number) => number | undefined {
  const firstLines = new Map<string, number>();
  return (id, line) => firstLines.get(String(id)) ?? void firstLines.set(String(id), line);
}

const isId = (value: unknown): value is Id => typeof value === "string" || typeof value === "number";

function parseLine(text: string, name: string, line: number): { id?: Id | null } {
  // A lone bracket opens a JSON document that is spread over many lines.
  const value = /^\s*[[{]\s*$/.test(text) ? undefined : parseJson(text, name, line);
  if (!isRecord(value)) {
    const message = `Line ${line} is not a request. Give one JSON object on each line, such as {"triples": [...]}.`;
    throw new GraphtellError("invalid_request", message);
  }
  if (value.id != null && !isId(value.id)) {
    throw new GraphtellError("invalid_request", `The id on line ${line} should be a string or a number.`);
  }
  return value;
}

const ignoredField = (key: string): Warning => ({
  code: IGNORED_FIELD,
  message: `The field ${quote(key)} is not part of a request, and was ignored.`,
});
