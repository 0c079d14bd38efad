import { z } from "zod";
import { GraphtellError } from "../core/errors.js";
import { parseRequest } from "../core/parse.js";
import { spelt } from "../core/spelling.js";
import type { ColumnChoices } from "./formats/draft.js";
import { readJson } from "./formats/json.js";
import { at } from "./formats/source.js";
import { nameOf } from "./formats/text.js";

export interface ReadOptions extends ColumnChoices {
  /** Overrides the extension: `turtle`, `csv`, `table` and so on. */
  format?: string;
  /** A WHATWG label such as `windows-1252`. Default UTF-8. A byte-order mark overrides it. */
  encoding?: string;
  /** The preferred language of labels and values. Default `en`. */
  lang?: string;
  /** From id to label, or the path of a JSON file that holds that. It overrides the graph's own labels. */
  labels?: string | Record<string, string>;
  /** What separates a row's cells. Default: whichever of comma, semicolon, tab and bar fits. */
  delimiter?: string;
  /** What separates the values in one cell of a table. Default: a cell is one value. */
  separator?: string;
  /** The sheet of a workbook to read. Default: all that are not hidden. */
  sheet?: string;
  /** Keeps only these things, by id or name, and their neighbourhood. */
  entity?: string | string[];
  /** How many links the neighbourhood reaches. 0 is an entity's own triples. Default 1. */
  depth?: number;
  /** Keeps only these predicates, by id or words, even those that are noise by default. */
  include?: string[];
  exclude?: string[];
  /** Keeps the noise too. */
  all?: boolean;
}

const Labels = z.record(z.string(), z.string());
const Name = z.string().min(1);

export const ReadOptions = z
  .strictObject({
    format: Name,
    encoding: Name,
    lang: z.string().regex(/^[a-z]{2,8}(-[a-z\d]+)*$/i, "give a language tag such as en or pt-BR."),
    labels: z.union([Name, Labels]),
    delimiter: Name,
    subjectColumn: Name,
    predicateColumn: Name,
    objectColumn: Name,
    labelColumn: Name,
    idColumn: Name,
    qualifierColumns: z.array(Name),
    citationColumns: z.array(Name),
    separator: Name,
    sheet: Name,
    directed: z.boolean(),
    entity: z.union([Name, z.array(Name)]),
    depth: z.int().min(0),
    include: z.array(Name),
    exclude: z.array(Name),
    all: z.boolean(),
  })
  .partial() satisfies z.ZodType<ReadOptions>;

export function checkOptions(given: ReadOptions): ReadOptions {
  const options = parseRequest(ReadOptions, given);
  if (options.depth !== undefined && options.entity === undefined) {
    throw new GraphtellError(
      "invalid_request",
      `${spelt("depth")} is measured from an entity. Name one with ${spelt("entity")}.`,
    );
  }
  return options;
}

export async function labelsFrom(labels: ReadOptions["labels"] = {}): Promise<Record<string, string>> {
  if (typeof labels !== "string") return labels;
  if (/\.[ct]sv$/i.test(labels)) {
    throw new GraphtellError(
      "invalid_file",
      `${spelt("labels")} takes JSON, not ${labels}. Write it as {"P31": "instance of"}.`,
    );
  }
  const document = await readJson(labels);
  return at(nameOf(labels), () => parseRequest(Labels, document, ["labels"]));
}
