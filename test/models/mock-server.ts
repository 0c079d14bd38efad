import type { ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "./store/mock-hub.js";

export const completion = (content: string | null, finish = "stop", extra = {}) => ({
  choices: [{ message: { content, ...extra }, finish_reason: finish }],
  usage: { prompt_tokens: 1000, completion_tokens: 3 },
});

/** Spares a test the wait before a retry. */
export const AT_ONCE = { "retry-after-ms": "1" };

export const json = (response: ServerResponse, status: number, body: unknown, headers = {}) =>
  void response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

/** An OpenAI-compatible server. Each of `faults` answers one call for a completion, in place of `reply`. */
export async function mockServer() {
  const server = {
    models: [{ id: "mock", max_model_len: 4096 }] as object[],
    faults: [] as ((response: ServerResponse, body) => void)[],
    reply: (() => completion("Fine.")) as (question: string, body) => object,
    /** Fields that it answers with 400. */
    refuses: [] as string[],
    /** Answers every call for a completion, as one provider would. */
    provider: null as ((response: ServerResponse, body) => void) | null,
    calls: [],
    ...(await listen(async (request, response) => {
      if (request.url === "/v1/models") return json(response, 200, { data: server.models });
      if (request.url !== "/v1/chat/completions") return json(response, 404, { error: "No such route." });
      const body = JSON.parse(await text(request));
      server.calls.push({ ...body, authorization: request.headers.authorization, headers: request.headers });
      if (server.refuses.some((field) => field in body)) return json(response, 400, { error: "Unknown field." });
      const fault = server.faults.shift() ?? server.provider;
      if (fault) return fault(response, body);
      json(response, 200, server.reply(body.messages.at(-1).content, body));
    })),
  };
  return server;
}
