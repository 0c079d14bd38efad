import { isLosslessNumber, parse } from "lossless-json";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { MEBIBYTE, READ_LIMITS } from "./limits.js";
import { readText } from "./source.js";
import { nameOf } from "./text.js";

export const MAX_JSON_BYTES = 32 * MEBIBYTE;

/**
 * Parses JSON, keeping numbers that are facts or ids as they were typed: 89.90 and 9007199254740993 become strings.
 * `name` and `firstLine` place a syntax error.
 */
export const parseJson = (text: string, name: string, firstLine = 1): unknown =>
  checked(text, name, firstLine, () => parse(text, reviveNumber));

/** The same, with every number as the string that was typed. */
export const parseJsonAsTyped = (text: string, name: string, firstLine = 1): unknown =>
  checked(text, name, firstLine, () => parse(text, null, String));

function checked(text: string, name: string, firstLine: number, parseText: () => unknown): unknown {
  if (text.trim() === "") throw new GraphtellError("invalid_file", `${name} is empty. Give it JSON.`);
  const faultAt = (position: number, problem: string, cause?: unknown) => {
    const lines = text.slice(0, position).split(/\r\n?|\n/);
    const details = { line: firstLine + lines.length - 1, column: lines.at(-1)!.length + 1 };
    const message = `${name}, line ${details.line}, column ${details.column}: ${problem}`;
    return new GraphtellError("invalid_file", message, { cause, details });
  };
  const excess = pastLimitAt(text);
  if (text[excess] === ":") {
    throw faultAt(
      excess,
      `a key is past the limit of ${READ_LIMITS.keyCharacters.toLocaleString("en")} characters. Shorten it.`,
    );
  }
  if (excess >= 0) {
    throw faultAt(excess, `it is nested too deeply, past the limit of ${READ_LIMITS.nesting} levels. Flatten it.`);
  }
  try {
    return parseText();
  } catch (cause) {
    const [, what = messageOf(cause), position = "0"] = /^(.*) at position (\d+)$/s.exec(messageOf(cause)) ?? [];
    throw faultAt(Number(position), `${what}. Correct the JSON there.`, cause);
  }
}

/** The position of the first bracket or colon past a limit, or -1. The parser recurses, and long keys collide. */
function pastLimitAt(text: string): number {
  let depth = 0;
  let inString = false;
  let stringStart = 0;
  for (let position = 0; position < text.length; position++) {
    const character = text[position];
    if (character === '"') {
      if ((inString = !inString)) stringStart = position;
    } else if (inString) position += Number(character === "\\");
    else if (character === ":" && position - stringStart > READ_LIMITS.keyCharacters) return position;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > READ_LIMITS.nesting) return position;
  }
  return -1;
}

/** A labels file or a glossary. `encoding` is the graph's, and would garble these. */
export async function readJson(file: string): Promise<unknown> {
  return parseJson(await readText(file, { maxBytes: MAX_JSON_BYTES, advice: "Save it as UTF-8." }), nameOf(file));
}

function reviveNumber(key: string, value: unknown): unknown {
  if (!isLosslessNumber(value)) return value;
  const number = Number(value.value);
  // A triple's object is its third item or its `object`. Elsewhere a number is a setting, and 2.0 means 2.
  const asTyped = key === "2" || key === "object" || (key === "id" && String(number) !== value.value);
  return asTyped ? value.value : number;
}
