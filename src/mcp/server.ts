import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { quote } from "../core/parse.js";
import { packageInfo } from "../system/package-info.js";
import { type ToolEngine, TOOLS } from "./tools.js";

const { name, version } = packageInfo();

/** Well within the minute for which clients wait by default. */
const PROGRESS_MS = 5000;

export type Log = (message: string) => void;

/** The SDK's `McpServer` would check arguments itself, and answer with zod's messages instead of ours. */
export function createMcpServer(engine: ToolEngine, log: Log): Server {
  const server = new Server({ name, version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS.map(({ listing }) => listing) }));
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }): Promise<CallToolResult> => {
      const tool = TOOLS.find(({ listing }) => listing.name === params.name);
      if (!tool) {
        const names = TOOLS.map(({ listing }) => listing.name).join(", ");
        throw new McpError(ErrorCode.InvalidParams, `There is no tool ${quote(params.name)}. The tools are ${names}.`);
      }
      const progressToken = params._meta?.progressToken;
      let seconds = 0;
      const timer = setInterval(() => {
        if (progressToken === undefined) return;
        const progress = (seconds += PROGRESS_MS / 1000);
        const params = { progressToken, progress, message: `Working, for ${progress} seconds so far.` };
        sendNotification({ method: "notifications/progress", params }).catch(() => {});
      }, PROGRESS_MS);
      try {
        const result = await tool.call(engine, params.arguments ?? {}, { signal });
        return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
      } catch (error) {
        signal.throwIfAborted();
        return { content: [{ type: "text", text: explain(error, log) }], isError: true };
      } finally {
        clearInterval(timer);
      }
    },
  );
  return server;
}

/** A fault of ours is logged, and the client learns only that there was one. */
function explain(error: unknown, log: Log): string {
  // The engine's errors and the service's refusals have lower-case codes, and Node's have not.
  if (error instanceof Error && "code" in error && /^[a-z_]+$/.test(String(error.code))) {
    return `${error.code}: ${error.message}`;
  }
  log(error instanceof Error ? (error.stack ?? error.message) : String(error));
  return "internal: The server failed. Its log has the cause.";
}
