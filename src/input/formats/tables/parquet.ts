import { parquetMetadata, parquetReadObjects, parquetSchema, type SchemaElement } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { GraphtellError, messageOf } from "../../../core/errors.js";
import { isRecord } from "../../../core/parse.js";
import type { Draft, ParseOptions } from "../draft.js";
import { addItems } from "../json/shapes.js";
import { checkBytes, checkCells, checkRecords } from "../limits.js";
import { scalarText } from "../scalars.js";
import { badFile } from "../source.js";

/** Reads a Parquet file's rows as JSON's records are read. */
export async function readParquet(bytes: Uint8Array, name: string, draft: Draft, options: ParseOptions): Promise<void> {
  const records = await recordsOf(new Uint8Array(bytes).buffer, name).catch((error: unknown) => {
    if (error instanceof GraphtellError) throw error;
    throw badFile(name, `it does not open as Parquet (${messageOf(error)}). Export it again.`);
  });
  const items = records.map((value) => ({ value }));
  return addItems(items, name, draft, options);
}

async function recordsOf(file: ArrayBuffer, name: string): Promise<object[]> {
  const metadata = parquetMetadata(file);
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
