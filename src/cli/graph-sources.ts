import { type Command, Option } from "commander";
import { GraphtellError } from "../core/errors.js";
import type { Fill } from "../input/read.js";
import { addOptions } from "./options.js";

export interface SourceFlags {
  sparql?: string;
  neo4j?: string;
  query?: string;
}

const QUERY_FILE = /^[^\n{}()]+\.(rq|sparql|cypher|cql)$/i;

/** Where a command's graph is: in files, or in a database. */
export function addGraphSources(command: Command): Command {
  const options = [
    new Option("--sparql <url>", "read from this SPARQL endpoint, by --entity or --query").conflicts("neo4j"),
    new Option("--neo4j <url>", "read from this Neo4j server, by --entity or --query"),
    new Option("--query <query>", "SPARQL or Cypher, or a file of it that ends in .rq, .sparql, .cypher or .cql"),
  ];
  addOptions(command, options, "Input:");
  return command.argument("[file...]", "graph files, which make one graph; - is standard input");
}

export async function graphSources(files: string[], { sparql, neo4j, query }: SourceFlags): Promise<(string | Fill)[]> {
  const address = sparql !== undefined ? { sparql } : neo4j !== undefined ? { neo4j } : undefined;
  const refusal = (message: string) => new GraphtellError("invalid_request", message);
  if (!address) {
    if (query !== undefined) throw refusal("--query is for a database. Name one with --sparql or --neo4j.");
    if (files.length > 0) return files;
    throw refusal("There is no graph. Give a file, - for standard input, --sparql or --neo4j.");
  }
  if (files.length > 0) throw refusal(`A database is read in place of files. Drop ${files[0]}, or the database.`);
  const { fromDatabase } = await import("../input/database/index.js");
  const { readText } = await import("../input/formats/source.js");
  const isFile = query !== undefined && QUERY_FILE.test(query);
  return [fromDatabase({ ...address, query: isFile ? await readText(query) : query })];
}
