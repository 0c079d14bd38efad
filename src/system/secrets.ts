import { GraphtellError } from "../core/errors.js";

/** A key that is to go in a header. Left to `fetch`, a stray character gets a message that quotes the key. */
export function checkedKey(text: string | undefined, where: string): string | undefined {
  const key = text?.trim();
  if (key && /[^ -~]/.test(key))
    throw new GraphtellError("invalid_request", `${where} holds a character that no key has. Copy it again.`);
  return key || undefined;
}

const QUOTED_LENGTH = 300;

/** What a server said, fit for a message. Some servers quote the key that they refuse. */
export const quotable = (said: string, key: string | undefined): string =>
  (key ? said.replaceAll(key, "[key]") : said).replace(/\s+/g, " ").trim().slice(0, QUOTED_LENGTH);
