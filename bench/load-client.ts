/** Sends one request of `bench/load.ts`, and judges its reply. */
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { allNames, type Planned } from "./load-mix.js";

export interface Outcome {
  kind: string;
  seconds: number;
  /** How often it got 429, and waited as told. */
  retries: number;
  left?: boolean;
  problem?: string;
}

export const namesIn = (text: string): string[] => (text.match(/[A-Z][a-z]+/g) ?? []).filter((w) => allNames.has(w));

export async function send(url: string, planned: Planned): Promise<Outcome> {
  const { kind, path, body, contentType = "application/json", leaveAfterMs } = planned;
  const started = performance.now();
  const signal = leaveAfterMs === undefined ? undefined : AbortSignal.timeout(leaveAfterMs);
  let retries = 0;
  const outcome = (fields: Partial<Outcome>) => ({
    kind,
    retries,
    seconds: (performance.now() - started) / 1000,
    ...fields,
  });
  try {
    for (; ; retries++) {
      // fetch() would give up on a reply after five minutes, which is less than the service allows.
      const sent = request(url + path, { method: "POST", headers: { "content-type": contentType }, signal });
      sent.on("error", () => {}).end(typeof body === "string" ? body : JSON.stringify(body));
      const [response] = (await once(sent, "response")) as [IncomingMessage];
      const reply = await readText(response);
      if (response.statusCode !== 429) return outcome({ problem: problemWith(planned, response, reply) });
      await delay(1000 * Number(response.headers["retry-after"]), undefined, { signal });
    }
  } catch (error) {
    return outcome(signal?.aborted ? { left: true } : { problem: String(error) });
  }
}

function problemWith({ names, mustName, status = 200 }: Planned, response: IncomingMessage, reply: string) {
  if (response.statusCode !== status) return `status ${response.statusCode}, not ${status}: ${reply.slice(0, 200)}`;
  const foreign = namesIn(reply).find((name) => !names.includes(name));
  if (foreign) return `crossed text: ${foreign} belongs to another request`;

  const isStream = response.headers["content-type"] === "text/event-stream";
  const events = [...reply.matchAll(/^event: (\w+)\ndata: (.*)$/gm)].map(([, event, data]) => [
    event,
    JSON.parse(data!),
  ]);
  const [last, result] = isStream ? (events.pop() ?? []) : ["done", JSON.parse(reply)];
  if (last !== "done") return `the stream ended with ${last}: ${JSON.stringify(result)}`;
  const streamed = events.map(([, data]) => data);
  if (isStream && !isDeepStrictEqual(streamed, result.sentences)) return "the streamed sentences are not the result's";
  if (result.text === "") return "the text is empty";
  const missing = mustName && names.find((name) => !(result.text ?? reply).includes(name));
  return missing ? `${missing} is missing from: ${result.text ?? reply}` : undefined;
}
