import {
  type FileMetaData,
  parquetMetadata,
  parquetReadObjects,
  parquetSchema,
  type RowGroup,
  type SchemaElement,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { GraphtellError, messageOf } from "../../../core/errors.js";
import { isRecord } from "../../../core/parse.js";
import type { Draft, ParseOptions } from "../draft.js";
import { addItems, areRows } from "../json/shapes.js";
import { asItems } from "../json/triple-records.js";
import { checkBytes, checkCells, checkRecords } from "../limits.js";
import { type Json, scalarText } from "../scalars.js";
import { badFile } from "../source.js";
import { cellsOf } from "./record-keys.js";
import { SAMPLE_ROWS } from "./rows.js";

/** Reads a Parquet file's rows as JSON's records are read. A lone table is unpacked one group of rows at a time. */
export async function readParquet(bytes: Uint8Array, name: string, draft: Draft, options: ParseOptions): Promise<void> {
  const file = new Uint8Array(bytes).buffer;
  async function opening<Result>(open: () => Result): Promise<Awaited<Result>> {
    try {
      return await open();
    } catch (error) {
      if (error instanceof GraphtellError) throw error;
      throw badFile(name, `it does not open as Parquet (${messageOf(error)}). Export it again.`);
    }
  }
  const metadata = await opening(() => parquetMetadata(file));
  const groups = metadata.row_groups;
  const read = (some: RowGroup[]) => opening(() => recordsOf(file, metadata, some, name));

  const mayStream = draft.settings.keepsTable && !options.amongOthers && groups.length > 1;
  const sample = mayStream ? (await read(groups.slice(0, 1))).slice(0, SAMPLE_ROWS) : [];
  if (sample.length < 2 || !(await areRows(asItems(sample), name, options)))
    return addItems(asItems(await read(groups)), name, draft, options);
  const header = Object.keys(sample[0]!);
  async function* blocks() {
    for (const group of groups) yield (await read([group])).map((record) => ({ cells: cellsOf(record, header) }));
  }
  draft.table = { name, header: { cells: header }, blocks: blocks() };
}

async function recordsOf(file: ArrayBuffer, whole: FileMetaData, groups: RowGroup[], name: string): Promise<Json[]> {
  const metadata = { ...whole, row_groups: groups, num_rows: groups.reduce((sum, it) => sum + it.num_rows, 0n) };
  // pandas saves its index as a column.
  const fields = parquetSchema(metadata)
    .children.map(({ element }) => element)
    .filter((field) => !/^__index_level_\d+__$/.test(field.name));
  const chunks = metadata.row_groups.flatMap(({ columns }) => columns.flatMap((column) => column.meta_data ?? []));
  const total = (key: "num_values" | "total_uncompressed_size") =>
    chunks.reduce((sum, chunk) => sum + Number(chunk[key]), 0);
  checkRecords(name, Number(metadata.num_rows));
  checkCells(name, total("num_values"));
  checkBytes(`${name}, unpacked,`, total("total_uncompressed_size"));
  const rows = await parquetReadObjects({ file, metadata, compressors, columns: fields.map((field) => field.name) });
  return rows.map((row) => Object.fromEntries(fields.map((field) => [field.name, asTyped(row[field.name], field)])));
}

/** With its numbers as texts, and none of the digits that binary fractions add. */
function asTyped(value: unknown, field?: SchemaElement): unknown {
  if (Array.isArray(value)) return value.map((item) => asTyped(item));
  if (value instanceof Uint8Array) return null;
  if (typeof value === "number" && Number.isFinite(value)) {
    if (field?.scale) return value.toFixed(field.scale);
    if (field?.type === "FLOAT") {
      const spellings = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
      return String(spellings.find((spelling) => Math.fround(spelling) === value));
    }
  }
  if (!isRecord(value) || value instanceof Date)
    return typeof value === "boolean" ? value : (scalarText(value) ?? null);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, asTyped(part)]));
}
