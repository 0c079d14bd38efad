// Real database servers on loopback ports, for the tests and for .ci/installed.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const oxigraph = process.env.GRAPHTELL_OXIGRAPH || "oxigraph";
const jars = process.env.GRAPHTELL_NEO4J_JARS;

/** Why each server's tests are skipped, or null if they can run. */
export const noOxigraph = spawnSync(oxigraph, ["--version"]).error
  ? "needs Oxigraph: pip install oxigraph, and put it on PATH or set GRAPHTELL_OXIGRAPH"
  : null;
export const noNeo4j = jars
  ? null
  : "needs Java 17, and GRAPHTELL_NEO4J_JARS set to a folder of the jars that test/support/neo4j/pom.xml names";

export const NEO4J_PASSWORD = "lamp-oil-1894";

/** The first group of `ready`, once the server has printed it. */
function started(server: ChildProcess, ready: RegExp): Promise<string> {
  process.once("exit", () => server.kill("SIGKILL"));
  let log = "";
  return new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr])
      stream.on("data", (text) => ready.test((log += text)) && resolve(ready.exec(log)[1]));
    server.on("error", reject).on("exit", () => reject(new Error(`The server stopped: ${log}`)));
  });
}

const kill = async (server: ChildProcess) => void (server.kill("SIGKILL") && (await once(server, "exit")));

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** An Oxigraph in memory, which would take updates. `load` replaces a graph, by default the default one. */
export async function startOxigraph() {
  const server = spawn(oxigraph, ["serve", "--bind", `127.0.0.1:${await freePort()}`]);
  const base = await started(server, /(http:\/\/127\.0\.0\.1:\d+)\s/);
  async function load(turtle: string, graph?: string) {
    const target = graph ? `graph=${encodeURIComponent(graph)}` : "default";
    const headers = { "content-type": "text/turtle" };
    const response = await fetch(`${base}/store?${target}`, { method: "PUT", headers, body: turtle });
    if (!response.ok) throw new Error(await response.text());
  }
  return { url: `${base}/query`, load, stop: () => kill(server) };
}

/** A Neo4j that holds fixtures/databases/lighthouse.cypher. It is slow to start, so share it. */
export async function startNeo4j() {
  const folder = mkdtempSync(join(tmpdir(), "graphtell-neo4j-"));
  const java = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m", "-cp", join(jars, "*")];
  const settings = [folder, NEO4J_PASSWORD, here("../fixtures/databases/lighthouse.cypher")];
  const server = spawn("java", [...java, here("neo4j/Server.java"), ...settings]);
  const url = await started(server, /Listening on (bolt:\/\/127\.0\.0\.1:\d+)\//);
  return { url, stop: () => kill(server).then(() => rmSync(folder, { recursive: true, force: true })) };
}
