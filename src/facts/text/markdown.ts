import type { Range } from "./mentions.js";

/** A paragraph, a heading, or an item: a line of a list, a labelled line or a table's row. */
export interface Block extends Range {
  kind: "prose" | "heading" | "item";
  /** An item belongs to the last block of less depth. */
  depth: number;
}

/** A text as it is read aloud. */
export interface Layout {
  text: string;
  blocks: Block[];
}

export const asProse = (text: string): Block => ({ kind: "prose", depth: 1, start: 0, end: text.length });

export interface Unmarked extends Layout {
  /** Where a range of `text` stood in the Markdown. */
  sourceOf(range: Range): Range;
}

const LINE = /[^\r\n]*(?:\r\n?|\n|$)/g;
const OPENING = /^(?:[ \t]*>)*([ \t]*)(?:(#{1,6})[ \t]+|([-*+•]|\d{1,3}[.)])[ \t]+)?/;
const RULE = /^(?:[-*_=|: \t]*|(?:```|~~~)\w*)$/;
const LABEL = /^(\*\*|__)[^*_]{1,60}(?::\1|\1:) +\S/;
const ALL_BOLD = /^(\*\*|__)[^*_]{1,100}(?<![.:!?])\1$/;
/** An image, emphasis, code, a link's brackets, a footnote's mark, a line break, an escape. A link's address is kept, to be checked. */
const MARK =
  /!\[[^\][]{0,300}\]\([^()[\]]*\)|(?<![\d*])\*{1,3}|\*{1,3}(?![\d*])|`+|(?<![\p{L}\p{N}])_{1,3}|_{1,3}(?![\p{L}\p{N}])|\[(?=[^\][]{0,300}\]\()|\](?=\()|(?<= |\.)\[\^?\d{1,3}\]|<br ?\/?>|\\(?=\p{P})/gu;
/** A table's heading is repeated in each row. */
const LONGEST_HEADING = 60;

/** Takes the marks off a text, except within `kept`, where they belong to a value. A row gets its columns' names. */
export function unmarked(source: string, kept: Iterable<Range> = []): Unmarked {
  const isKept = new Uint8Array(source.length);
  for (const { start, end } of kept) isKept.fill(1, start, end);
  const [blocks, offsets]: [Block[], number[]] = [[], []];
  let text = "";
  const put = (words: string, at: number, step = 1): void => {
    text += words;
    for (let index = 0; index < words.length; index++) offsets.push(at + index * step);
  };
  const copy = (line: string, at: number): void => {
    let from = 0;
    for (const { 0: mark, index } of line.matchAll(MARK)) {
      if (isKept[at + index] && isKept[at + index + mark.length - 1]) continue;
      put(line.slice(from, index), at + from);
      if (mark === "]" || mark.startsWith("<")) put(" ", at + index);
      from = index + mark.length;
    }
    put(line.slice(from), at + from);
  };

  let open: Block | undefined;
  let columns: string[] | undefined;
  const lines = [...source.matchAll(LINE)];
  for (const [number, { 0: whole, index }] of lines.entries()) {
    const inValue = isKept[index - 1] === 1 && open !== undefined;
    const [opening = "", indent = "", hashes, bullet] = inValue ? [] : (OPENING.exec(whole) ?? []);
    const skipped = isKept[index + indent.length] && (hashes || bullet) ? indent.length : opening.length;
    const [line, at] = [whole.slice(skipped).trimEnd(), index + skipped];
    const next = lines[number + 1]?.[0].trim() ?? "";
    const opensTable = line.includes("|") && next.includes("|") && RULE.test(next);
    if (opensTable) columns = cellsOf(line).map((cell) => cell.text.slice(0, LONGEST_HEADING).replace(MARK, ""));
    else if (!line.includes("|")) columns = undefined;
    if (!inValue && (opensTable || RULE.test(line))) {
      open = undefined;
      continue;
    }

    const isHeading = Boolean(hashes) || (!bullet && !open && ALL_BOLD.test(line));
    const kind = inValue ? "prose" : isHeading ? "heading" : bullet || columns || LABEL.test(line) ? "item" : "prose";
    if (open && kind === "prose" && (inValue || open.kind === "prose" || indent)) put(inValue ? "\n" : " ", index - 1);
    else {
      if (text) put("\n\n", index - 1, 0);
      const depth = { heading: 0, prose: 1, item: bullet ? 3 + indent.length : 2 }[kind];
      blocks.push((open = { kind, depth, start: text.length, end: text.length }));
    }
    if (!columns) copy(line, at);
    for (const [column, cell] of columns ? cellsOf(line).entries() : []) {
      if (!cell.text) continue;
      put(`${text.length > open.start ? "; " : ""}${columns?.[column] ? `${columns[column]}: ` : ""}`, at + cell.at, 0);
      copy(cell.text, at + cell.at);
    }
    open.end = text.length;
    if (kind === "heading") open = undefined;
  }
  const sourceOf = ({ start, end }: Range): Range => ({
    start: offsets[start] ?? 0,
    end: (offsets[end - 1] ?? -1) + 1,
  });
  return { text, blocks, sourceOf };
}

const cellsOf = (row: string): { text: string; at: number }[] =>
  [...row.matchAll(/(?:\\\||[^|])+/g)].map(({ 0: cell, index }) => ({
    text: cell.trim(),
    at: index + cell.length - cell.trimStart().length,
  }));

/** Whether a value has something that would be taken for a mark. */
export const looksMarked = (value: string): boolean => /[*`\n\r[\\<]|^[#>+•-]|\b_|_\b|^\d+[.)] /.test(value);
