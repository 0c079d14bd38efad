import type { Skips } from "./skips.js";

const FENCE = /^ {0,3}(```|~~~)[^`\r\n]*$/m;

/** What a Markdown text holds in its fences, on the same lines. Any other text is left as it is. */
export function unfenced(text: string, name: string, skips: Skips): string {
  const start = text.slice(0, 20_000).search(FENCE);
  // A quoted cell or a long literal may itself hold a fence.
  if (start < 0 || text.slice(0, start).split('"').length % 2 === 0) return text;
  let isInside = false;
  const lines = text.split(/\r\n?|\n/).map((line, index) => {
    if (FENCE.test(line)) isInside = !isInside;
    else if (isInside) return line;
    else if (line.trim()) skips.add("not_a_row", name, () => `${name}, line ${index + 1}: ${line}`);
    return "";
  });
  return lines.join("\n");
}
