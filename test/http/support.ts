import { once } from "node:events";
import { expect, onTestFinished, vi } from "vitest";
import { startService } from "../../src/http/service.js";
import { fakeEngine } from "../support/engine.js";
import { watchedEngine } from "../support/watched-engine.js";

export const eventually = (check) => vi.waitFor(check, 30_000);

export const triples = [
  ["Ada", "birthPlace", "London"],
  ["London", "river", "Thames"],
];

export async function serve(loadEngine = fakeEngine, options = {}) {
  const log = vi.fn();
  const service = await startService({ host: "127.0.0.1", port: 0, maxQueue: 2, log, loadEngine, ...options });
  onTestFinished(() => service.drain());
  const post = (path, body, { headers = {}, ...init } = {}) =>
    fetch(service.url + path, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: body.constructor === Object ? JSON.stringify(body) : body,
      ...init,
    });
  const status = async (path, init?) => (await fetch(service.url + path, init)).status;
  const logged = () => log.mock.calls.map(([line]) => JSON.parse(line));
  /** The value of one line of /metrics, named without its prefix. */
  const metric = async (name) => {
    const lines = (await (await fetch(`${service.url}/metrics`)).text()).split("\n");
    return Number(lines.find((line) => line.startsWith(`graphtell_${name} `))?.split(" ")[1]);
  };
  return { ...service, logged, post, status, metric };
}

export async function ready(...args: Parameters<typeof serve>) {
  const service = await serve(...args);
  await service.ready;
  return service;
}

/** A service whose requests wait until they are released or aborted. */
export async function held(options = {}) {
  const signals = [];
  const gate = new EventTarget();
  const released = once(gate, "open");
  const service = await ready(
    () =>
      watchedEngine((_request, signal) => {
        signals.push(signal);
        return Promise.race([released, once(signal, "abort")]);
      }),
    options,
  );
  const release = () => gate.dispatchEvent(new Event("open"));
  const running = (count) => eventually(() => expect(signals).toHaveLength(count));
  return { ...service, signals, release, running };
}

export async function eventsOf(response) {
  const matches = (await response.text()).matchAll(/^event: (\w+)\ndata: (.*)$/gm);
  return [...matches].map(([, event, data]) => ({ event, data: JSON.parse(data) }));
}

export const failureOf = async (response) => [response.status, (await response.json()).error.code];
