import neo4j, { Neo4jError, type Node, type Relationship, type Session } from "neo4j-driver-lite";
import { GraphtellError } from "../../../core/errors.js";
import { quotable } from "../../../system/secrets.js";
import type { Draft } from "../../formats/draft.js";
import { checkedUrl, checkNeighbourhood, type DatabaseOptions, foundNothing, NEIGHBOURHOOD_LIMIT } from "../common.js";
import { findNode } from "./entity.js";
import { RecordReader } from "./records.js";

/** The names that Neo4j's own tools read. */
const VARIABLES = "NEO4J_USERNAME and NEO4J_PASSWORD";
const RECORDS_IN_A_PAGE = 1000;

/** Reads a query's records from a server, or without a query the entities' neighbourhood. */
export async function readNeo4j(
  url: string,
  query: string | undefined,
  draft: Draft,
  options: DatabaseOptions,
): Promise<void> {
  const { protocol, host, search } = checkedUrl(
    url,
    /^(neo4j|bolt)(\+s|\+ssc)?:$/,
    "neo4j://localhost:7687",
    VARIABLES,
  );
  const name = `${protocol}//${host}`;
  const { NEO4J_USERNAME: user, NEO4J_PASSWORD: password, NEO4J_DATABASE: database } = process.env;
  const credentials = password ? neo4j.auth.basic(user || "neo4j", password) : { scheme: "none", credentials: "" };
  // Parameters are a routing context, which a direct connection has no use for.
  const driver = neo4j.driver(protocol.startsWith("neo4j") ? name + search : name, credentials, {
    userAgent: "graphtell",
    telemetryDisabled: true,
  });
  // The server itself refuses a write in such a session.
  const session = driver.session({ defaultAccessMode: neo4j.session.READ, fetchSize: RECORDS_IN_A_PAGE, database });
  const reader = new RecordReader(name);
  try {
    if (query === undefined) {
      const entities: Node[] = [];
      for (const entity of [options.entity ?? []].flat())
        entities.push(await findNode(session, entity, name, options.labelColumn));
      draft.entities = entities.map(({ elementId }) => elementId);
      await fetchNeighbourhood(session, entities, options.depth ?? 1, reader);
    } else {
      for await (const record of session.run(query)) reader.add(record);
      if (reader.count === 0) throw foundNothing(name, "Check its labels, and NEO4J_DATABASE.");
    }
  } catch (error) {
    throw error instanceof Neo4jError ? explained(error, name) : error;
  } finally {
    await driver.close();
  }
  await reader.finish(draft, options);
}

async function fetchNeighbourhood(session: Session, entities: Node[], depth: number, reader: RecordReader) {
  const query = `MATCH (n)-[link]-${depth === 0 ? ">" : ""}(other) WHERE elementId(n) IN $frontier
    RETURN link, other LIMIT ${NEIGHBOURHOOD_LIMIT + 1}`;
  for (const entity of entities) reader.addElement(entity);
  const reached = new Set(entities.map(({ elementId }) => elementId));
  let frontier = [...reached];
  let links = 0;
  for (let step = 0; step < Math.max(1, depth) && frontier.length > 0; step++) {
    const records = session.run<{ link: Relationship; other: Node }>(query, { frontier });
    frontier = [];
    for await (const record of records) {
      checkNeighbourhood(++links);
      reader.add(record);
      const { elementId } = record.get("other");
      if (!reached.has(elementId)) frontier.push(elementId);
      reached.add(elementId);
    }
  }
}

function explained({ code, message }: Neo4jError, name: string): GraphtellError {
  const said = quotable(message.replace(/^Failed to connect.*Caused by: /, ""), undefined);
  if (code === "Neo.ClientError.Statement.AccessMode")
    return new GraphtellError("invalid_request", "The query writes, and graphtell only reads. Give one that does not.");
  if (code.startsWith("Neo.ClientError.Statement") || code.startsWith("Neo.ClientError.Procedure"))
    return new GraphtellError("invalid_request", `${name} refused the query (${said}). Correct it.`);
  const next = code.includes(".Security.")
    ? `Check ${VARIABLES}.`
    : code.includes(".Database.")
      ? "Check NEO4J_DATABASE."
      : "Check that it runs, and the URL: TLS needs neo4j+s://, and a forwarded port may need bolt://.";
  return new GraphtellError("database_unavailable", `Cannot read from ${name} (${said}). ${next}`);
}
