import { Console } from "node:console";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Engine, Storyteller } from "../core/engine.js";
import { createMcpServer, type Log } from "./server.js";

export interface StdioOptions {
  openEngine(): Promise<Engine>;
  openStoryteller(): Promise<Storyteller>;
  log: Log;
}

/** Serves until standard input closes. A model is loaded by the first call that needs it. */
export async function serveStdio({ openEngine, openStoryteller, log }: StdioOptions): Promise<void> {
  // A library's console.log would corrupt the protocol.
  globalThis.console = new Console(process.stderr);
  const engine = onDemand(openEngine);
  const storyteller = onDemand(openStoryteller);
  const server = createMcpServer(
    {
      kgToText: async (request, options) => (await engine.get()).kgToText(request, options),
      verify: async (request, options) => (await engine.get()).verify(request, options),
      story: async (request, options) => (await storyteller.get()).story(request, options),
    },
    log,
  );
  server.onerror = (error) => log(`warning: a message could not be read or sent: ${error.message}`);
  const closed = new Promise<void>((resolve) => (server.onclose = resolve));
  process.stdin.once("end", () => void server.close());
  await server.connect(new StdioServerTransport());
  await closed;
  await Promise.all([engine.close(), storyteller.close()]);
}

/** Opens once, or again after a failure. `close` does not wait for one that is still opening. */
function onDemand<Opened extends { close(): Promise<void> }>(open: () => Promise<Opened>) {
  let opening: Promise<Opened> | undefined;
  let opened: Opened | undefined;
  return {
    get: () =>
      (opening ??= open().then(
        (value) => (opened = value),
        (error: unknown) => {
          opening = undefined;
          throw error;
        },
      )),
    close: async () => opened?.close(),
  };
}
