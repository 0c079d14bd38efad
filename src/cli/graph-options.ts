import { type Command, Option } from "commander";
import type { ReadOptions } from "../input/options.js";
import { addOptions, collect, encodingOption, setting, wholeNumber } from "./options.js";

const FORMATS =
  "turtle, ntriples, nquads, trig, n3, rdfxml, jsonld, sparql, csv, tsv, table, edges, xlsx, parquet, json, jsonl, graphology, graphml, apoc, wikidata, obo or webnlg";

const several = (list: string, earlier: string[] = []) => [...earlier, ...list.split(",").map((item) => item.trim())];

const graphOptionList = (): Option[] => [
  setting("--format <format>", `whatever the extension: ${FORMATS}`),
  encodingOption(),
  setting("--lang <tag>", "the preferred language of labels and values; en by default"),
  setting("--labels <file>", 'JSON from id to label: {"P31": "instance of"}'),
  setting("--delimiter <text>", "what separates a row's cells, if it is not found by itself"),
  setting("--sheet <name>", "the sheet of a workbook; all that are not hidden by default"),
  setting("--subject-column <name>", "the column of subjects, or the variable that a query's results are about"),
  setting("--predicate-column <name>", "the column of predicates, or the attribute that labels an edge"),
  setting("--object-column <name>", "the column of objects"),
  setting("--label-column <name>", "the column of a table, or the attribute of a node, that names it"),
  setting("--id-column <name>", "the column of a table that identifies a row"),
  setting("--separator <text>", "what separates several values in one cell of a table"),
  new Option("--qualifier-columns <names>", "these qualify their row's facts; with commas between").argParser(several),
  new Option("--citation-columns <names>", "these are returned with their row's facts, and not worded").argParser(
    several,
  ),
  new Option("--directed", "read an undirected edge from its source to its target"),
  new Option("--entity <name>", "keep this thing, by id or name, and its neighbourhood; repeatable").argParser(collect),
  new Option("--depth <links>", "how far the neighbourhood reaches; 1 by default").argParser(wholeNumber(0)),
  new Option("--include <predicates>", "keep only these, by id or words, with commas between").argParser(several),
  new Option("--exclude <predicates>", "leave these out").argParser(several),
  new Option("--all", "keep the noise too: every type, links, external ids, ended claims"),
];

export const addGraphOptions = (command: Command): Command => addOptions(command, graphOptionList(), "Input:");

/** Those of a command's flags that say how to read a graph. */
export function readOptions(flags: ReadOptions): ReadOptions {
  const keys = graphOptionList().map((option) => option.attributeName());
  return Object.fromEntries(Object.entries(flags).filter(([key]) => keys.includes(key)));
}
