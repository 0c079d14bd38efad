import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { parseRequest } from "../../core/parse.js";
import { spelt } from "../../core/spelling.js";
import type { Fill } from "../read.js";
import type { DatabaseOptions } from "./common.js";

const Query = z.string().regex(/\S/, "it is blank. Give a query.").optional();
const Sparql = z.strictObject({ sparql: z.string(), query: Query });
const Neo4j = z.strictObject({ neo4j: z.string(), query: Query });

/** A SPARQL endpoint's or a Neo4j server's URL. Without a query, the option `entity` says what to fetch. */
export type Database = z.infer<typeof Sparql> | z.infer<typeof Neo4j>;

/** An address is a source and never a reading option, since a request to the service may set any of those. */
export function fromDatabase(given: Database): Fill {
  return async (draft, options: DatabaseOptions) => {
    const database = "sparql" in given ? parseRequest(Sparql, given) : parseRequest(Neo4j, given);
    if (database.query === undefined && [options.entity ?? []].flat().length === 0) {
      const message = `A database is not read whole. Name a thing with ${spelt("entity")}, or give a query with ${spelt("query")}.`;
      throw new GraphtellError("invalid_request", message);
    }
    if ("sparql" in database)
      return (await import("./sparql/index.js")).readSparql(database.sparql, database.query, draft, options);
    return (await import("./neo4j/index.js")).readNeo4j(database.neo4j, database.query, draft, options);
  };
}
