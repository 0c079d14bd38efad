const LETTERS = String.raw`a-zA-ZÀ-ÖØ-öø-ž\u0400-\u0527\u1d00-\u1d7f\ua640-\ua66e\ua67e-\ua697`;
const LETTER = new RegExp(`[${LETTERS}]`);

const SPACINGS: readonly [RegExp, string][] = [
  [new RegExp(`[^0-9${LETTERS} .'\`,‘’-]`, "gu"), " $& "],
  [/\.{2,}/g, " $& "],
  [/(\D),(\D)/g, "$1 , $2"],
  [/(\d),(\D)/g, "$1 , $2"],
  [/(\D),(\d)/g, "$1 , $2"],
  [/[`‘’]/g, "'"],
  [/[“”]|''/g, ' " '],
  [/–/g, "-"],
  [/--/g, "-"],
  [new RegExp(`([0-9${LETTERS}.])-([0-9${LETTERS}])`, "g"), "$1 $2"],
  [new RegExp(`([^${LETTERS}])'([^${LETTERS}])`, "g"), "$1 ' $2"],
  [new RegExp(`([^0-9${LETTERS}])'([${LETTERS}])`, "g"), "$1 ' $2"],
  [new RegExp(`([${LETTERS}])'([^${LETTERS}])`, "g"), "$1 ' $2"],
  [new RegExp(`([${LETTERS}])'([${LETTERS}])`, "g"), "$1 '$2"],
  [/(\d)'s/g, "$1 's"],
];

/** The words that METEOR's `-norm` makes of lower-cased, PTB-tokenised text. */
export function normalise(text: string): string[] {
  const spaced = SPACINGS.reduce((result, [pattern, spacing]) => result.replace(pattern, spacing), ` ${text} `);
  const words = spaced.match(/\S+/g) ?? [];
  return words.flatMap((word, i) => (word.endsWith(".") ? settleStop(word, words[i + 1] ?? "") : word));
}

/** An acronym loses its stops, an abbreviation keeps its own, and a sentence's becomes a word. */
function settleStop(word: string, next: string): string[] {
  if (/^\.+$/.test(word)) return [word];
  const body = word.slice(0, -1);
  if (body.includes(".") && LETTER.test(body)) return [body.replaceAll(".", "")];
  const abbreviates = ["v", "vs", "rev"].includes(body) || /^[a-z]/.test(next) || (body === "pp" && /^\d/.test(next));
  return abbreviates ? [word] : [body, "."];
}
