/** Latin letters and marks that Unicode does not decompose into ASCII. */
const PLAIN: Record<string, string> = {
  ...{ ł: "l", Ł: "L", ø: "o", Ø: "O", đ: "d", Đ: "D", ð: "d", Ð: "D", þ: "th", Þ: "Th", ı: "i", ß: "ss" },
  ...{ æ: "ae", Æ: "Ae", œ: "oe", Œ: "Oe", "’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "−": "-" },
};
const UNDECOMPOSED = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

/** Takes the accents off Latin letters. Other scripts keep their marks, which are letters to them. */
export const fold = (text: string): string =>
  /^[ -~]*$/.test(text)
    ? text
    : text
        .normalize("NFD")
        .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
        .normalize("NFC")
        .replace(UNDECOMPOSED, (letter) => PLAIN[letter] ?? letter);

const JOINED = /^[\p{L}\p{N}]{2}$/u;

/** Replaces the words wherever they stand whole. */
export function replaceWords(
  text: string,
  words: string,
  replacement: string,
  casing: "any" | "exact" = "any",
): string {
  const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), casing === "any" ? "gi" : "g");
  return text.replace(pattern, (found, at: number) => {
    const edges = [at, at + found.length].map((edge) => text.charAt(edge - 1) + text.charAt(edge));
    return edges.some((edge) => JOINED.test(edge)) ? found : replacement;
  });
}

export const holdsWords = (text: string, words: string): boolean => replaceWords(text, words, "") !== text;

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
