/** Free text, as against a name: it is put in quotation marks so that it cannot be read as the text's own words. */
export const isProse = (value: string): boolean => (value.match(/\s\p{Ll}/gu)?.length ?? 0) >= 6 || /\n/.test(value);
