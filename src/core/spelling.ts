// A message names a setting as the library does, such as `labelColumn`. The program that shows it chooses the spelling.

/** How a surface writes settings. It is plain data, so that a child process can be given its parent's. */
export interface Spelling {
  /** What stands before the first setting, before each further one, and before a value. */
  opening: string;
  joint: string;
  equals: string;
  /** How a value that is more than one plain word is kept whole. */
  values: "quoted" | "percent-encoded";
  /** The settings that this surface takes, if not all. */
  only?: string[];
  /** Those whose name here is not the library's with hyphens. */
  renamed?: Record<string, string>;
}

const VALUE_SHOWN = 60;

let inUse: readonly Spelling[] = [];

/** This process's spellings. The first that takes a setting spells it. Without one, it is the library's option. */
export const spellings = (): readonly Spelling[] => inUse;

export function useSpellings(chosen: readonly Spelling[]): void {
  inUse = chosen;
}

export const hyphenated = (name: string): string => name.replace(/[A-Z]/g, "-$&").toLowerCase();

/** A setting, or several with their values, as the message's reader gives them. Call it when the message is made. */
export function spelt(settings: string | Record<string, string>): string {
  const entries: [string, string?][] = typeof settings === "string" ? [[settings]] : Object.entries(settings);
  const spelling = inUse.find(({ only }) => !only || entries.every(([name]) => only.includes(name)));
  const each = (nameOf: (name: string) => string, valueOf: (value: string) => string) =>
    entries.map(([name, value]) => nameOf(name) + (value === undefined ? "" : valueOf(shortened(value))));
  if (!spelling) return `\`${each(String, (value) => `: ${JSON.stringify(value)}`).join(", ")}\``;

  const { opening, joint, equals, values, renamed } = spelling;
  const written = each(
    (name) => renamed?.[name] ?? hyphenated(name),
    (value) => equals + (/^\w+$/.test(value) ? value : ESCAPES[values](value)),
  );
  return opening + written.join(joint);
}

const shortened = (value: string): string => (value.length > VALUE_SHOWN ? `${value.slice(0, VALUE_SHOWN)}…` : value);

const ESCAPES: Record<Spelling["values"], (value: string) => string> = {
  quoted: (value) => JSON.stringify(value),
  // Unlike encodeURIComponent, this takes half a surrogate pair.
  "percent-encoded": (value) => new URLSearchParams({ "": value }).toString().slice(1),
};
