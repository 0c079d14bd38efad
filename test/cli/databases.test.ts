import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { run } from "../../src/cli/program.js";
import { packagePath } from "../../src/core/package.js";
import { ready } from "../http/support.js";
import { listen } from "../models/store/mock-hub.js";
import { noOxigraph, startOxigraph } from "../support/databases.js";
import { fakeEngine } from "../support/engine.js";
import { tempFile } from "../support/temp-file.js";

const RIVERS = packagePath("examples/rivers.ttl");
const QUERY = "SELECT ?river ?mouth { ?river <http://example.org/mouth> ?mouth } ORDER BY ?mouth";

async function graphtell(...args: string[]) {
  const outcome = { status: 0, stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((outcome[name] += text)));
  await run(args, () => fakeEngine());
  vi.restoreAllMocks();
  outcome.status = Number(process.exitCode ?? 0);
  process.exitCode = undefined;
  return outcome;
}

test("the commands that read a graph read an endpoint, by entity or by a query or its file", async ({ skip }) => {
  skip(noOxigraph !== null, noOxigraph ?? "");
  const { url, load, stop } = await startOxigraph();
  onTestFinished(stop);
  await load(readFileSync(RIVERS, "utf8"));

  const mouths = "Danube | mouth | Black Sea\nRhine | mouth | North Sea\n";
  for (const query of [QUERY, tempFile("mouths.rq", QUERY)])
    expect(await graphtell("triples", "--sparql", url, "--query", query)).toMatchObject({ status: 0, stdout: mouths });
  const rhine = ["--sparql", url, "--entity", "Rhine"];
  expect((await graphtell("glossary", ...rhine)).stdout).toContain("{subject} flows through {object}");
  const { stdout: text } = await graphtell("text", ...rhine);
  for (const place of ["North Sea", "Basel", "Cologne"]) expect(text).toContain(place);
  expect(await graphtell("verify", ...rhine, "--text", text)).toMatchObject({ status: 0 });
  expect(await graphtell("verify", ...rhine, "--text", "The Rhine is long.")).toMatchObject({ status: 3 });
});

test("a wrong mix of sources is refused before any is asked, and a failing database exits with 1", async () => {
  const asked = vi.fn((_, response) => response.writeHead(404).end());
  const { url } = await listen(asked);
  for (const [args, message] of [
    [[], /no graph.*--sparql/],
    [[RIVERS, "--query", QUERY], /--query is for a database/],
    [[RIVERS, "--sparql", url, "--entity", "Rhine"], /in place of files/],
    [["--sparql", url, "--neo4j", url], /cannot be used with/],
  ] as const)
    expect(await graphtell("text", ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(asked).not.toHaveBeenCalled();
  expect(await graphtell("text", "--sparql", url, "--query", QUERY)).toMatchObject({ status: 1 });
});

test("the service reads no database that a request names", async () => {
  const asked = vi.fn((_, response) => response.end());
  const { url } = await listen(asked);
  const { post } = await ready();
  for (const source of [{ sparql: url }, { neo4j: url.replace("http", "bolt") }]) {
    const fields = { ...source, entity: "Rhine" };
    const inQuery = await post(`/kg-to-text?${new URLSearchParams(fields)}`, readFileSync(RIVERS, "utf8"), {
      headers: { "content-type": "text/turtle" },
    });
    const inBody = await post("/kg-to-text", fields);
    expect([inQuery.status, inBody.status]).toEqual([400, 400]);
  }
  expect(asked).not.toHaveBeenCalled();
});
