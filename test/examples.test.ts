import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../src/core/package.js";
import { createEngine } from "../src/index.js";
import { ready } from "./http/support.js";
import { fakeEngine } from "./support/engine.js";
import { needPython } from "./support/python.js";

// A first run prepares the models, which takes longer than a test may.
beforeAll(async () => (await createEngine()).close());

test("rag.mjs, on the real model, backs a true answer and finds the invention in a false one", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const argv = vi.spyOn(process, "argv", "get").mockReturnValue(["node", "rag.mjs"]);
  onTestFinished(() => [log, argv].forEach((spy) => spy.mockRestore()));
  await import("../examples/rag.mjs");

  const [retrieved, right, wrong] = log.mock.calls.join("\n").split(/\n(?=\S)/);
  expect(retrieved).toMatch(/^Retrieved: .*Rhine.*/);
  expect(right).toMatch(
    /^Supported: .*\n {2}cites Rhine \| flows through \| Basel \(\S+\)\n {2}cites .*Cologne \(\S+\)$/,
  );
  expect(wrong).toMatch(/^Not supported: .*\n.*Vienna/s);
});

test("rag.py writes a document for each entity through the service, and checks an answer", async (context) => {
  const python = needPython(context);
  const { url } = await ready(() => fakeEngine({ entails: (_, claim) => Number(!claim.includes("Vienna")) }), {
    apiKey: "sesame",
  });
  const run = async (answer: string, key = "sesame") => {
    const args = [packagePath("examples/rag.py"), packagePath("examples/rivers.ttl"), answer];
    const env = { ...process.env, GRAPHTELL_URL: url, GRAPHTELL_API_KEY: key };
    const { stdout } = await promisify(execFile)(python, args, { env });
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  };

  const [danube, rhine, verdict] = await run("The Rhine flows through Basel.");
  expect(danube).toMatchObject({ page_content: expect.stringContaining("Black Sea"), metadata: { verified: true } });
  expect(JSON.parse(rhine.metadata.triples).map(({ object }) => object)).toEqual(["North Sea", "Basel", "Cologne"]);
  expect(verdict).toEqual({ supported: true, faults: [] });
  expect((await run("The Rhine flows through Vienna.")).at(-1)).toMatchObject({ supported: false });
  await expect(run("Any.", "wrong")).rejects.toMatchObject({ code: 1, stderr: expect.stringMatching(/^[^\n]*key/i) });
});
