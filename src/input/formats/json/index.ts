import { GraphtellError } from "../../../core/errors.js";
import { isRecord } from "../../../core/parse.js";
import { Skipped } from "../../../core/schemas.js";
import type { Draft, ParseOptions } from "../draft.js";
import { parseJson, parseJsonAsTyped } from "../json.js";
import { checkRecords, MEBIBYTE, READ_LIMITS } from "../limits.js";
import { filledLines } from "../lines.js";
import { addTripleRecords, asItems } from "./triple-records.js";

/** JSON or JSON Lines. Plain triples are read without loading the readers of other shapes. */
export async function readJsonGraph(text: string, name: string, draft: Draft, options: ParseOptions): Promise<void> {
  const parse = (json: string, line?: number) => {
    if (json.length <= READ_LIMITS.jsonCharacters) return parseJsonAsTyped(json, name, line);
    const message = `${name} is larger than the limit of ${READ_LIMITS.jsonCharacters / MEBIBYTE} MiB for one JSON document. Split it, or save it as JSON Lines.`;
    throw new GraphtellError("input_too_long", message);
  };
  if (isJsonLines(text) || (options.format === "jsonl" && endsInWholeLine(text))) {
    const lines = [];
    for (const line of filledLines(text)) checkRecords(name, lines.push(line));
    const items = lines.flatMap(
      ({ text: json, line }) => draft.faults.try(() => ({ value: parse(json, line), line })) ?? [],
    );
    return (await import("./shapes.js")).addItems(items, name, draft, options);
  }

  const document = parse(text);
  const keepFieldsBeside = (listKey: string) => {
    if (!isRecord(document) || Object.keys(document).length === 1) return;
    // Beside the triples a number is a setting, and not a value to keep as typed.
    for (const [key, value] of Object.entries(parseJson(text, name) as object)) {
      // A graph that was read before brings its report along.
      const skipped = key === "skipped" ? Skipped.array().safeParse(value).data : undefined;
      if (skipped) draft.skips.addWorded(skipped);
      else if (key !== listKey) draft.fields.push({ file: name, key, value });
    }
  };
  const list = isRecord(document) && !("@context" in document) ? document.triples : document;
  if (!Array.isArray(list) || !isPlainTriple(list[0]) || options.format === "table") {
    return (await import("./shapes.js")).addDocument(document, name, draft, options, keepFieldsBeside);
  }
  keepFieldsBeside("triples");
  addTripleRecords(asItems(list), name, draft, options);
}

const isPlainTriple = (item: unknown): boolean =>
  Array.isArray(item)
    ? typeof item[0] === "string"
    : isRecord(item) && ["subject", "predicate", "object"].every((key) => key in item) && !("subjectLabel" in item);

/** Neo4j, for one, saves JSON Lines as `.json`. A document's first line is never a whole value with more after it. */
export function isJsonLines(text: string): boolean {
  const [, first] = /^([^\r\n]+)[\r\n]\s*\S/.exec(text.trimStart()) ?? [];
  return isWhole(first);
}

/** Then a fault in the first line is that line's, and not the start of a longer document. */
function endsInWholeLine(text: string): boolean {
  const trimmed = text.trim();
  return trimmed.includes("\n") && isWhole(trimmed.slice(trimmed.lastIndexOf("\n")));
}

function isWhole(line = ""): boolean {
  try {
    return typeof JSON.parse(line) === "object";
  } catch {
    return false;
  }
}
