import { randomUUID } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CancelledNotificationSchema, isInitializeRequest, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import { createMcpServer, type Log } from "./server.js";
import type { ToolEngine } from "./tools.js";

/**
 * A client cancels in a request of its own, by an id that other clients use too. So each is given a session id, which
 * is never stored or required, and serves only to find its calls under way here.
 */
const SESSION = "mcp-session-id";
const underWay = new Map<string, () => void>();

/** Answers one request of MCP's Streamable HTTP transport: as JSON, or as a stream if it asks for progress. */
export async function handleMcp(
  request: Request,
  engine: ToolEngine,
  parsedBody?: unknown,
  log: Log = console.error,
): Promise<Response> {
  if (request.method !== "POST") {
    const error = { code: -32000, message: "This server keeps no stream or session open. Send each message by POST." };
    return Response.json({ jsonrpc: "2.0", error, id: null }, { status: 405, headers: { Allow: "POST" } });
  }
  const wantsProgress = [parsedBody]
    .flat()
    .some((message) => isJSONRPCRequest(message) && message.params?._meta?.progressToken !== undefined);
  const server = createMcpServer(engine, log);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: !wantsProgress });
  const stop = (): void => void server.close();
  const stopped = new Promise<null>((resolve) => (server.onclose = () => resolve(null)));

  const session = request.headers.get(SESSION);
  const keyOf = (id: unknown): string => JSON.stringify([session, id]);
  const keys: string[] = [];
  let initializes = false;
  transport.onmessage = (message) => {
    initializes ||= isInitializeRequest(message);
    if (session === null) return;
    const cancellation = CancelledNotificationSchema.safeParse(message).data;
    if (cancellation) underWay.get(keyOf(cancellation.params.requestId))?.();
    if (!isJSONRPCRequest(message)) return;
    keys.push(keyOf(message.id));
    underWay.set(keyOf(message.id), stop);
  };

  await server.connect(transport);
  request.signal.addEventListener("abort", stop);
  if (request.signal.aborted) stop();
  void stopped.then(() => {
    for (const key of keys) underWay.delete(key);
    request.signal.removeEventListener("abort", stop);
  });
  let isStreaming = false;
  try {
    const response = await Promise.race([stopped, transport.handleRequest(request, { parsedBody })]);
    // A cancelled call is owed no answer.
    if (!response) return new Response("", { headers: { "Content-Type": "text/event-stream" } });
    if (initializes) response.headers.set(SESSION, randomUUID());
    isStreaming = wantsProgress && response.ok;
    if (!isStreaming) return response;
    const { readable, writable } = new TransformStream();
    response.body!.pipeTo(writable).then(stop, stop);
    return new Response(readable, response);
  } finally {
    if (!isStreaming) stop();
  }
}
