/** Lower is better. */
export const LANGUAGE_RANK = { preferred: 0, dialect: 1, neutral: 2, english: 3, foreign: 4 } as const;

const primary = (tag: string) => tag.split("-", 1)[0];

/** How well a language tag serves a reader who prefers `lang`, which is in lower case. */
export function languageRank(tag: string | undefined, lang: string): number {
  if (!tag || tag === "mul" || tag === "und" || tag === "zxx") return LANGUAGE_RANK.neutral;
  const lower = tag.toLowerCase();
  if (lower === lang) return LANGUAGE_RANK.preferred;
  if (primary(lower) === primary(lang)) return LANGUAGE_RANK.dialect;
  return primary(lower) === "en" ? LANGUAGE_RANK.english : LANGUAGE_RANK.foreign;
}
