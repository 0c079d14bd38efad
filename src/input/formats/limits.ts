import { GraphtellError } from "../../core/errors.js";

export const MEBIBYTE = 2 ** 20;

/** What a graph file may hold. A request's limits are in `core/schemas.ts`. */
export const READ_LIMITS = {
  /** Turtle and its relatives, which are parsed as they arrive. */
  streamedBytes: 1024 * MEBIBYTE,
  /** One statement of those. The parser rereads it as each piece arrives. */
  statementCharacters: 16 * MEBIBYTE,
  textBytes: 256 * MEBIBYTE,
  /** One JSON document, whose tree is several times the size of its text. */
  jsonCharacters: 64 * MEBIBYTE,
  /** A prefix, a base or a namespace. */
  namespaceCharacters: 2000,
  iriCharacters: 512 * MEBIBYTE,
  /** A key in JSON. */
  keyCharacters: 10_000,
  statements: 2_000_000,
  /** Columns times rows, written or not. */
  cells: 20_000_000,
  nesting: 100,
} as const;

export const checkCells = (name: string, count: number): void => check(name, count, READ_LIMITS.cells, "cells");

/** Rows and lines are counted as they are found, since holding them all could exhaust the memory. */
export const checkRecords = (name: string, count: number): void =>
  check(name, count, READ_LIMITS.statements, "records");

export const checkTriples = (count: number): void => check("The graph", count, READ_LIMITS.statements, "triples");

export function checkBytes(name: string, size: number, limit: number = READ_LIMITS.textBytes): void {
  if (size <= limit) return;
  throw new GraphtellError("input_too_long", `${name} is larger than the limit of ${limit / MEBIBYTE} MiB. Split it.`);
}

/** Every name under a prefix costs as much as the prefix is long. */
export function checkNamespace(name: string, { length }: string): void {
  if (length <= READ_LIMITS.namespaceCharacters) return;
  const [size, limit] = [length, READ_LIMITS.namespaceCharacters].map((count) => count.toLocaleString("en"));
  const message = `${name} has a prefix or a base of ${size} characters, and the limit is ${limit}. Shorten it.`;
  throw new GraphtellError("input_too_long", message);
}

function check(name: string, count: number, limit: number, what: string): void {
  if (count <= limit) return;
  const message = `${name} is past the limit of ${limit.toLocaleString("en")} ${what}. Split it.`;
  throw new GraphtellError("input_too_long", message);
}
