import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { LATEST_PROTOCOL_VERSION } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/core/package.js";

const clientInfo = { name: "test", version: "1" };
const describing = (place) => ({ name: "describe_graph", arguments: { triples: [["Ada", "home", place]] } });

test("a model is loaded when a call needs it, and what it prints stays out of the protocol", async () => {
  const args = ["--import", "tsx", packagePath("test/mcp/graphtell-mcp.ts")];
  const transport = new StdioClientTransport({ command: process.execPath, args, stderr: "pipe" });
  let log = "";
  transport.stderr.on("data", (chunk) => (log += chunk));
  const client = Object.assign(new Client(clientInfo), { onerror: vi.fn() });
  onTestFinished(() => client.close());
  await client.connect(transport);
  await client.listTools();

  const story = await client.callTool({ name: "write_story", arguments: { topic: "Mia had a cat.", sentences: 2 } });
  expect(story.structuredContent.sentences).toHaveLength(2);
  expect((await client.callTool({ name: "describe_graph" })).content[0].text).toContain("triples is missing");
  // So nothing before this has tried to load it.
  expect((await client.callTool(describing("London"))).content[0].text).toBe("model_unavailable: The download failed.");
  expect((await client.callTool(describing("London"))).structuredContent.text).toBe("Ada has home London.");

  const cancel = new AbortController();
  const call = client.callTool(describing("Nowhere"), undefined, { signal: cancel.signal });
  await vi.waitFor(() => expect(log).toContain("reading"), 60_000);
  cancel.abort();
  await expect(call).rejects.toThrow();
  await vi.waitFor(() => expect(log).toBe("loading\nloading\nreading\nabandoned\n"), 60_000);
  expect(client.onerror).not.toHaveBeenCalled();
});

test("graphtell mcp answers without a model, outlasts a bad line, and exits when its input closes", async () => {
  const args = ["--import", "tsx", packagePath("src/main.ts"), "mcp", "--model", "./absent.gguf"];
  const child = spawn(process.execPath, args);
  onTestFinished(() => void child.kill("SIGKILL"));
  const params = { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo };
  child.stdin.end(`not JSON\n${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`);

  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  expect(JSON.parse(stdout)).toMatchObject({ id: 1, result: { serverInfo: { name: "graphtell" } } });
  expect(stderr).toContain("a message could not be read");
  expect(status).toBe(0);
});
