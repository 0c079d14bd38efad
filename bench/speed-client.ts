/** Times requests to the service, for `bench/speed.ts`. */
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import PQueue from "p-queue";
import type { KgToTextRequest, KgToTextResult } from "../src/index.js";

export interface Timed {
  milliseconds: number;
  /** Until the first bytes of a sentence, or of the whole reply if it is not a stream. */
  firstSentence: number;
  usage: KgToTextResult["usage"];
}

export async function timeRequest(url: string, body: KgToTextRequest): Promise<Timed> {
  const started = performance.now();
  const sent = request(`${url}/kg-to-text`, { method: "POST", headers: { "content-type": "application/json" } });
  const [response] = (await once(sent.end(JSON.stringify(body)), "response")) as [IncomingMessage];
  let [reply, firstSentence] = ["", 0];
  for await (const chunk of response.setEncoding("utf8")) {
    reply += chunk;
    if (!firstSentence && reply.includes('"writer"')) firstSentence = performance.now() - started;
  }
  const milliseconds = performance.now() - started;
  const { usage } = JSON.parse(body.stream ? (/^event: done\ndata: (.*)$/m.exec(reply)?.[1] ?? "{}") : reply);
  if (!usage) throw new Error(`The service answered ${response.statusCode}: ${reply.slice(-300)}`);
  return { milliseconds, firstSentence, usage };
}

export async function timeAll(url: string, bodies: KgToTextRequest[], concurrency: number) {
  const started = performance.now();
  const each = await new PQueue({ concurrency }).addAll(bodies.map((body) => () => timeRequest(url, body)));
  return { milliseconds: performance.now() - started, each };
}
