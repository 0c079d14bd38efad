export type Json = Record<string, unknown>;
export type Attributes = [name: string, value: unknown][];

/** Undefined for null, a list or an object. */
export const scalarText = (value: unknown): string | undefined => {
  if (typeof value === "string") return value;
  if (value instanceof Date) return value.toJSON()?.replace("T00:00:00.000Z", "") ?? "";
  return ["number", "boolean", "bigint"].includes(typeof value) ? String(value) : undefined;
};

/** What databases, spreadsheets and pandas write for an empty or failed cell. NA may be Namibia, and None an answer. */
export const isPlaceholder = (text: string): boolean =>
  /^(#(REF!|DIV\/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|ERROR!)|#?N\/A|n\/a|NULL|null|\\N|NaN|nan|NaT|<NA>|[-–—])$/.test(
    text,
  );

export const isNumber = (text: string): boolean => /^[-+−]?\.?\d[\d.,]*(e[-+]?\d+)?$/i.test(text);

/** A number, a sum of money, a share or a date in figures. */
export const isAmount = (text: string): boolean => /^[-+−$€£¥]?\.?\d[\d.,:/ TZ+-]*[%$€£]?$/.test(text);

/** More numbers than this in one attribute are an embedding. */
const LONGEST_SERIES = 16;

export const isVector = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.length > LONGEST_SERIES && value.every((item) => Number.isFinite(Number(item)));

const QUOTED_ITEM = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/y;

/**
 * The list that a text spells in JSON or in Python, or else the value as it is. `[1900]` may be a cataloguer's guess,
 * so a short list of numbers is one only where the source is known to write lists so.
 */
export function unlisted(value: unknown, takesNumbers = false): unknown {
  if (typeof value !== "string" || !value.startsWith("[") || !value.endsWith("]")) return value;
  const inner = value.slice(1, -1).trim();
  if (/^[-\d]|^(true|false)/.test(inner)) {
    const items = inner.split(/[\s,]+/);
    const arePlain = items.every((item) => isNumber(item) || /^(true|false)$/.test(item));
    return arePlain && (takesNumbers || isVector(items)) ? items : value;
  }
  const items: string[] = [];
  for (let start = 0; start < inner.length;) {
    QUOTED_ITEM.lastIndex = start;
    const [quoted] = QUOTED_ITEM.exec(inner) ?? [];
    if (quoted === undefined) return value;
    items.push(unquoted(quoted));
    for (start += quoted.length; /[\s,]/.test(inner[start] ?? "");) start++;
  }
  return items;
}

/** A string in either kind of quotes, with its escapes. */
export function unquoted(quoted: string): string {
  try {
    return JSON.parse(quoted);
  } catch {
    return quoted.startsWith("'") ? quoted.slice(1, -1).replace(/\\(['\\])/g, "$1") : quoted.slice(1, -1);
  }
}
