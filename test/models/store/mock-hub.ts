import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, vi } from "vitest";
import { type Files, folderOf, tinyFiles } from "./tiny-t5.js";

export const COMMIT = "0123456789abcdef0123456789abcdef01234567";
export const sha256 = (data: Buffer | string) => createHash("sha256").update(data).digest("hex");

/** Points the store at empty caches, and at no real hub. */
export function isolate() {
  const [cache, home] = [folderOf(), folderOf()];
  const env = {
    GRAPHTELL_CACHE: cache,
    HF_HOME: home,
    HF_HUB_CACHE: "",
    HF_TOKEN: "",
    HF_TOKEN_PATH: "",
    HF_HUB_DISABLE_IMPLICIT_TOKEN: "",
    HF_HUB_OFFLINE: "1",
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { cache, home };
}

export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

/** Serves `acme/tiny` as the hub does. Each of `faults` answers one request for the weights in its place. */
export async function mockHub(files: Files = tinyFiles()) {
  const tree = Object.entries(files).map(([path, contents]) => {
    const size = Buffer.byteLength(contents);
    const oid = createHash("sha1").update(`blob ${size}\0`).update(contents).digest("hex");
    return {
      type: "file",
      path,
      size,
      oid,
      ...(/\.(safetensors|gguf)$/.test(path) && { lfs: { oid: sha256(contents) } }),
    };
  });
  const hub = {
    ...isolate(),
    weights: files["model.safetensors"] as Buffer,
    token: "",
    /** Files in one page of a listing. */
    pageSize: 1000,
    faults: [] as ((response: ServerResponse, rest: Buffer) => void)[],
    requests: [] as string[],
    /** The Range header of each request for the weights. */
    ranges: [] as (string | undefined)[],
    ...(await listen(({ url = "", headers }, response) => {
      hub.requests.push(url);
      if (headers.authorization === "Bearer hf_expired") return response.writeHead(401).end();
      if (hub.token && headers.authorization !== `Bearer ${hub.token}`) return response.writeHead(401).end();
      if (["main", COMMIT].some((revision) => url === `/api/models/acme/tiny/revision/${revision}`)) {
        return response.end(JSON.stringify({ sha: COMMIT, cardData: { license: "mit" } }));
      }
      const { pathname, searchParams: query } = new URL(url, hub.url);
      if (pathname === `/api/models/acme/tiny/tree/${COMMIT}`) {
        const listed = tree.filter(({ path }) => query.has("recursive") || !path.includes("/"));
        const start = Number(query.get("cursor"));
        query.set("cursor", String(start + hub.pageSize));
        if (start + hub.pageSize < listed.length)
          response.setHeader("link", `<${hub.url}${pathname}?${query}>; rel="next"`);
        return response.end(JSON.stringify(listed.slice(start, start + hub.pageSize)));
      }
      const name = url.replace(`/acme/tiny/resolve/${COMMIT}/`, "");
      if (!(name in files)) return response.writeHead(404).end();

      const [whole, from] = [Buffer.from(files[name]), Number(/\d+/.exec(headers.range ?? "0")![0])];
      const rest = whole.subarray(from);
      if (headers.range) response.setHeader("content-range", `bytes ${from}-${whole.length - 1}/${whole.length}`);
      response.statusCode = headers.range ? 206 : 200;
      if (name !== "model.safetensors") return response.end(rest);
      hub.ranges.push(headers.range);
      (hub.faults.shift() ?? (() => response.end(rest)))(response, rest);
    })),
  };
  vi.stubEnv("HF_ENDPOINT", `${hub.url}/`);
  vi.stubEnv("HF_HUB_OFFLINE", "");
  return hub;
}
