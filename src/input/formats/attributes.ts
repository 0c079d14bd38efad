import { isRecord } from "../../core/parse.js";
import { isBlank } from "../../core/triple-input.js";
import { type Draft, type Statement, Thing } from "./draft.js";
import { READ_LIMITS } from "./limits.js";
import { takeName } from "./node-names.js";
import { type Role, roleOf } from "../../core/language/roles.js";
import { type Attributes, isPlaceholder, isVector, scalarText, unlisted } from "./scalars.js";
import type { Reason } from "./skips.js";
import { badFile } from "./source.js";

/** Keys under which a record keeps its attributes. */
export const ATTRIBUTE_HOLDERS = ["attributes", "properties", "metadata", "qualifiers"];

const isNested = (value: unknown): value is Record<string, unknown> => isRecord(value) && !(value instanceof Date);

function checkDepth(key: string, depth: number): void {
  if (depth <= READ_LIMITS.nesting) return;
  throw badFile(`The attribute ${key}`, `it is nested past the limit of ${READ_LIMITS.nesting} levels. Flatten it.`);
}

interface Stating {
  noiseOf?: (key: string, value: unknown) => Reason | undefined;
  /** What the record says of all its facts. */
  notes?: Statement[];
}

/** A list gives a triple for each item, and a nested object is a blank node. */
export function addAttributes(thing: Thing, attributes: Attributes, draft: Draft, how: Stating = {}, depth = 0): void {
  const { noiseOf, notes } = how;
  for (const [key, value] of attributes) {
    checkDepth(key, depth);
    const [predicate, noise] = [draft.attribute(key), noiseOf?.(key, value)];
    if (isVector(value)) {
      draft.state(thing, { predicate, object: { value: value.join(", ") }, noise: "machine_data" });
    } else if (Array.isArray(value)) {
      const items: Attributes = value.map((item) => [key, item]);
      addAttributes(thing, items, draft, how, depth + 1);
    } else if (isNested(value)) {
      const part = new Thing("blank", key);
      const [label, rest] = takeName(Object.entries(value));
      part.label = label;
      draft.state(thing, { predicate, object: part, noise, notes });
      addAttributes(part, rest, draft, {}, depth + 1);
    } else {
      draft.state(thing, { predicate, object: { value: scalarText(value) ?? "" }, noise, notes });
    }
  }
}

/** One of an edge's attributes as notes on its fact: none if it is empty, and one for each part if it is nested. */
export function notesOf(key: string, given: unknown, draft: Draft, role?: Role, depth = 0): Statement[] {
  checkDepth(key, depth);
  const [predicate, value] = [draft.attribute(key), unlisted(given)];
  if (isVector(value)) return [{ predicate, object: { value: "a vector" }, noise: "machine_data" }];
  const items: unknown[] = Array.isArray(value) ? value.flat(READ_LIMITS.nesting) : [value];
  const texts = items.map((item) => scalarText(item) ?? "").filter((text) => !isBlank(text) && !isAbsent(key, text));
  const joined = texts.join(texts.every((text) => text.endsWith(".")) ? " " : ", ");
  const notes: Statement[] = joined ? [{ predicate, object: { value: joined }, role }] : [];
  for (const [name, part] of items.filter(isNested).flatMap(Object.entries)) {
    const partKey = ATTRIBUTE_HOLDERS.includes(key) ? name : `${key} ${name}`;
    const partRole = role ?? (roleOf(key) === "citation" ? "citation" : undefined);
    for (const note of notesOf(partKey, part, draft, partRole, depth + 1)) notes.push(note);
  }
  return notes;
}

/** A dash is a minus under `polarity`, and a failed formula may stand where a date or a denial should. */
const isAbsent = (key: string, text: string): boolean =>
  isPlaceholder(text) && !(text === "-" && roleOf(key) === "truth") && !/^#.*[!?]$/.test(text);
