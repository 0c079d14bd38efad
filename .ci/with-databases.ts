// Runs a command while Oxigraph and Neo4j serve the examples, with their addresses in SPARQL_URL and NEO4J_URL.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { NEO4J_PASSWORD, noNeo4j, noOxigraph, startNeo4j, startOxigraph } from "../test/support/databases.js";

const missing = noOxigraph ?? noNeo4j;
if (missing) throw new Error(`This check ${missing}.`);

const [oxigraph, neo4j] = await Promise.all([startOxigraph(), startNeo4j()]);
await oxigraph.load(readFileSync(new URL("../examples/rivers.ttl", import.meta.url), "utf8"));

const [command, ...args] = process.argv.slice(2);
const addresses = { SPARQL_URL: oxigraph.url, NEO4J_URL: neo4j.url };
const login = { NEO4J_USERNAME: "neo4j", NEO4J_PASSWORD, NEO4J_DATABASE: "neo4j" };
const child = spawn(command!, args, { stdio: "inherit", env: { ...process.env, ...addresses, ...login } });
const [status] = await once(child, "exit");
await Promise.all([oxigraph.stop(), neo4j.stop()]);
process.exitCode = status ?? 1;
