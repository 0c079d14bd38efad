/** The terms that all apply, as one SPDX expression, each once. Null if there are none. */
export function joinLicenses(licenses: readonly (string | null | undefined)[]): string | null {
  const terms = licenses.flatMap((license) => (license ? termsOf(license) : []));
  // Hugging Face writes a licence's id in lower case.
  const ids = terms.map((term) => term.toLowerCase());
  return terms.filter((term, index) => ids.indexOf(term.toLowerCase()) === index).join(" AND ") || null;
}

/** The terms of several parts, as one SPDX expression. A part whose terms are not known is not left out. */
export function allLicenses(...licenses: (string | null)[]): string | null {
  if (licenses.every((license) => license === null)) return null;
  return joinLicenses(licenses.map((license) => license ?? "LicenseRef-unknown"));
}

/** AND binds tighter than OR, so a choice without brackets would offer a way round the other terms. */
function termsOf(license: string): string[] {
  const outside = license.replace(/\([^()]*\)/g, "");
  if (outside.includes(" OR ") || outside.includes("(")) return [`(${license})`];
  return license.split(/ AND (?![^(]*\))/);
}

export const barsCommerce = (license: string | null | undefined): boolean => /-NC\b/i.test(license ?? "");
