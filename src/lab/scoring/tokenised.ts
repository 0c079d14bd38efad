const isTokenised = (text: string): boolean => / \.$/.test(text.trimEnd());
const isLowerCase = (text: string): boolean => /\p{Ll}/u.test(text) && !/\p{Lu}/u.test(text);

/** A warning if most hypotheses are tokenised or in lower case and most references are not. */
export function formWarning(hypotheses: readonly string[], references: readonly string[][]): string | undefined {
  const mostly = (texts: readonly string[], test: (text: string) => boolean) =>
    texts.filter(test).length * 2 > texts.length;
  const forms = Object.entries({ tokenised: isTokenised, "in lower case": isLowerCase })
    .filter(([, test]) => mostly(hypotheses, test) && !mostly(references.flat(), test))
    .map(([form]) => form);
  if (forms.length === 0) return undefined;
  return `warning: the hypotheses are ${forms.join(" and ")}, and the references are not. sacreBLEU and chrF++ take texts as written, so they will be too low. BLEU, METEOR and ROUGE-L are little affected.`;
}
