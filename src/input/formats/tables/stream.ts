// A table in CSV, TSV or JSON Lines, read a block at a time so that no limit on size applies.
import { GraphtellError } from "../../../core/errors.js";
import { isRecord } from "../../../core/parse.js";
import { Spool } from "../../../system/spool.js";
import { Draft, type LoneTable, type ParseOptions, type TableRow } from "../draft.js";
import { unfenced } from "../fences.js";
import { isJsonLines } from "../json/index.js";
import { areRows } from "../json/shapes.js";
import { MAX_JSON_BYTES, parseJsonAsTyped } from "../json.js";
import { checkCells, MEBIBYTE } from "../limits.js";
import { filledLines } from "../lines.js";
import { badFile } from "../source.js";
import { layoutOf } from "./header.js";
import { delimiterFor, skipRow, tooWide } from "./index.js";
import { cellsOf, KeyOrder } from "./record-keys.js";
import {
  BAD_QUOTE,
  BAR,
  HINT,
  lastRowEnd,
  parse,
  Quoting,
  type Row,
  SAMPLE_LENGTH,
  SAMPLE_ROWS,
  splitRows,
  widthOf,
  withoutFrame,
} from "./rows.js";

/** The start of a text, which shows what it is, and the rest. */
export interface Opened {
  name: string;
  start: string;
  rest: AsyncGenerator<string, void>;
}

const CELLS_FOR_A_VALUE = 50;
const BLOCK_LENGTH = 2 ** 16;
/** A quote that is still open after this much was never meant to open a cell. */
const LONGEST_CELL = 4 * MEBIBYTE;

const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");
const lastLineEnd = (text: string) => text.lastIndexOf("\n") + 1;

/** Undefined if the start is not that of a plain table. Then none of the rest has been read. */
export async function streamTable(
  opened: Opened,
  syntax: string,
  draft: Draft,
  options: ParseOptions,
): Promise<LoneTable | undefined> {
  try {
    if (syntax === "rows") return streamRows(opened, draft, options);
    return syntax === "json" ? await streamRecords(opened, options) : undefined;
  } catch (error) {
    await opened.rest.return();
    throw error;
  }
}

function streamRows(opened: Opened, draft: Draft, options: ParseOptions): LoneTable | undefined {
  const { name } = opened;
  const [start, trial] = [withLineFeeds(opened.start).slice(0, SAMPLE_LENGTH), new Draft()];
  if (unfenced(start, name, trial.skips) !== start || withoutFrame(start) !== start) return undefined;
  const { rows, delimiter } = splitRows(start, name, trial.faults, delimiterFor(options), SAMPLE_ROWS);
  if (rows.length === 0 || delimiter === BAR) return undefined;
  const layout = layoutOf(rows, name, options);
  if (layout.kind !== "table") return undefined;
  const header = rows[layout.start]!;

  function checked(row: Row, hasBadQuote: boolean): TableRow<string> | undefined {
    const { cells, line } = row;
    if (line === header.line) return undefined;
    if (line < header.line || cells.every((cell, index) => cell === header.cells[index])) {
      return void skipRow(row, name, draft);
    }
    if (hasBadQuote) return { cells: cells.join(delimiter).split("\n", 1), line, fault: BAD_QUOTE };
    const width = header.cells.length;
    if (widthOf(row) <= width) return row;
    const squeezed = [...cells.slice(0, width - 1), cells.slice(width - 1).join(delimiter)];
    return { cells: squeezed, line, fault: tooWide(row, width, delimiter) };
  }
  async function* body() {
    const unhinted = { ...opened, start: opened.start.replace(HINT, "") };
    let blocks = blocksOf(unhinted, (text) => lastRowEnd(text, delimiter));
    // Whether a quote means anything in TSV is a matter of the whole file.
    const quoting = delimiter === "\t" ? new Quoting() : undefined;
    if (quoting) blocks = await surveyed(blocks, ({ text }) => quoting.see(text));
    for await (const { text, line } of blocks) {
      const found: TableRow<string>[] = [];
      const take = (row: Row, hasBadQuote: boolean) => {
        const kept = checked(row, hasBadQuote);
        if (kept) found.push(kept);
        return true;
      };
      parse(text, delimiter, take, { line, isQuoted: quoting?.isUsed });
      yield found;
    }
  }
  return { name, header, delimiter, blocks: body() };
}

/** The header of JSON Lines is all the keys that its records have. */
async function streamRecords(opened: Opened, options: ParseOptions): Promise<LoneTable | undefined> {
  const { name, start } = opened;
  if (!isJsonLines(start)) return undefined;
  const recordsIn = (block: Block) =>
    [...filledLines(block.text)].map(({ text, line }) => recordOf(text, name, block.line + line - 1));
  const sample = recordsIn({ text: start, line: 1 }).slice(0, SAMPLE_ROWS);
  const items = sample.flatMap(({ value, line }) => (value ? { value, line } : []));
  if (items.length * 2 <= sample.length || !(await areRows(items, name, options))) return undefined;

  const order = new KeyOrder();
  const blocks = await surveyed(blocksOf(opened, lastLineEnd), (block) => {
    for (const { value } of recordsIn(block)) if (value) order.see(value);
    // Records that share few keys would make a table many times their own size.
    checkCells(name, order.cells - CELLS_FOR_A_VALUE * order.values);
  });
  const header = order.keys();
  async function* body() {
    for await (const block of blocks)
      yield recordsIn(block).map(({ value = {}, line, fault }) => ({ cells: cellsOf(value, header), line, fault }));
  }
  return { name, header: { cells: header }, blocks: body() };
}

function recordOf(text: string, name: string, line: number) {
  try {
    const value = parseJsonAsTyped(text, name, line);
    if (isRecord(value)) return { value, line };
  } catch (error) {
    if (!(error instanceof GraphtellError)) throw error;
  }
  return { line, fault: "it is not a JSON object, as the other lines are. Make it one." };
}

interface Block {
  text: string;
  /** That of its first row. */
  line: number;
}

/** Whole rows. `endOf` gives the offset after the last whole row of a text, or 0. */
async function* blocksOf({ name, start, rest }: Opened, endOf: (text: string) => number): AsyncGenerator<Block, void> {
  let [pending, line, enough] = [start, 1, BLOCK_LENGTH];
  for await (const piece of rest) {
    pending += piece;
    // The next piece may begin with this return's line feed.
    if (pending.length < enough || pending.endsWith("\r")) continue;
    pending = withLineFeeds(pending);
    const end = endOf(pending) || (pending.length > LONGEST_CELL ? pending.indexOf("\n") + 1 : 0);
    if (end === 0 && pending.length > MAX_JSON_BYTES) {
      throw badFile(name, `the row is longer than ${MAX_JSON_BYTES / MEBIBYTE} MiB. Put one row on each line.`, line);
    }
    const text = pending.slice(0, end);
    if (text) yield { text, line };
    [pending, line] = [pending.slice(end), line + text.split("\n").length - 1];
    enough = end === 0 ? pending.length * 2 : BLOCK_LENGTH;
  }
  yield { text: withLineFeeds(pending), line };
}

/** Shows `see` every block, and then gives them all again. */
async function surveyed(blocks: AsyncIterable<Block>, see: (block: Block) => void) {
  const spool = new Spool<Block>();
  async function* again(): AsyncGenerator<Block, void> {
    try {
      yield* spool;
    } finally {
      spool.close();
    }
  }
  try {
    for await (const block of blocks) {
      see(block);
      spool.add(block);
    }
    return again();
  } catch (error) {
    spool.close();
    throw error;
  }
}
