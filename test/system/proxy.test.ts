import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { readGraph } from "../../src/input/index.js";
import { Server } from "../../src/models/remote/index.js";
import { resolveModel } from "../../src/models/store/index.js";
import { mockHub } from "../models/store/mock-hub.js";

afterEach(() => void vi.unstubAllEnvs());

/** A proxy that records each tunnel that it is asked for, and opens none. */
async function proxy() {
  const tunnels: string[] = [];
  const server = createServer().on("connect", ({ url, headers }, socket) => {
    tunnels.push(`${url} ${headers["proxy-authorization"]}`);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://ada:sesame@127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const name of ["https_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, undefined);
  vi.stubEnv("HTTPS_PROXY", url).stubEnv("HTTP_PROXY", url);
  return tunnels;
}

const download = (url: string) => (vi.stubEnv("HF_ENDPOINT", url), resolveModel("hf:acme/tiny"));

test.each([
  ["the hub", download],
  ["a served model", (url: string) => new Server({ url }).describe()],
  ["a SPARQL endpoint", (sparql: string) => readGraph({ sparql }, { entity: "Danube" })],
])("%s is reached through HTTPS_PROXY, whose refusal is told without its password", async (_, reach) => {
  const { host } = new URL((await mockHub()).url);
  const tunnels = await proxy();
  await expect(reach(`https://${host}`)).rejects.toThrow(/^(?!.*sesame).*Proxy response \(403\)/);
  expect(new Set(tunnels)).toEqual(new Set([`${host} Basic ${btoa("ada:sesame")}`]));
});

test("plain http, and a host in NO_PROXY, go direct", async () => {
  const { url } = await mockHub();
  const tunnels = await proxy();
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  await expect(download(url.replace("http", "https"))).rejects.toThrow(/SSL/);
  vi.stubEnv("NO_PROXY", undefined);
  await download(url);
  expect(tunnels).toEqual([]);
});

test("a malformed HTTPS_PROXY is named and not quoted", async () => {
  const { url } = await mockHub();
  vi.stubEnv("https_proxy", undefined).stubEnv("HTTPS_PROXY", "ada:sesame@127.0.0.1");
  await expect(download(url)).rejects.toThrow(/^HTTPS_PROXY is not a URL(?!.*sesame)/);
});
