import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { writeGguf } from "../../../src/models/ggml/gguf-writer.js";
import { fetchSource, inspectCache, resolveModel } from "../../../src/models/store/index.js";
import { COMMIT, listen, mockHub } from "./mock-hub.js";
import { CONFIG, folderOf, shardedFiles, tinyFiles } from "./tiny-t5.js";

const NAME = "hf:acme/tiny";
const KEY = "acme--tiny@main";
const resolve = (options = {}, name = NAME) => resolveModel(name, options);
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name)
    .sort();
const READY = [`${KEY}.q8_0.v1.gguf`, `${KEY}.q8_0.v1.gguf.json`];
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000 });
const partOf = (hub) => join(hub.cache, "partial", KEY, "model.safetensors.part");
const lockOf = (hub) => join(hub.cache, "partial", `${KEY}.lock`);
const hang = (response, rest) => response.write(rest.subarray(0, 5000));
const hasHung = (hub) => eventually(() => expect(statSync(partOf(hub)).size).toBe(5000));

function startRun(...args: string[]) {
  const child = spawn(process.execPath, [
    "--import",
    "tsx",
    fileURLToPath(new URL("first-run.ts", import.meta.url)),
    ...args,
  ]);
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

describe("a first run", () => {
  test("downloads, reports progress, converts, and keeps only the GGUF and its record", async () => {
    const hub = await mockHub();
    const events = [];
    const model = await resolve({ onProgress: (event) => events.push(event) });

    expect(model).toMatchObject({ name: "acme/tiny", revision: COMMIT, license: "mit" });
    expect(filesIn(hub.cache)).toEqual(READY);
    const size = hub.weights.length;
    expect(events).toContainEqual({ stage: "download", what: "model.safetensors", done: size, total: size });
    expect(events.at(-1)).toMatchObject({ stage: "convert", done: events.at(-1).total });
  });

  test("fetches every shard", async () => {
    await mockHub(shardedFiles());
    expect((await resolve()).fingerprint).toBe((await resolve({}, folderOf(tinyFiles()))).fingerprint);
  });

  test("continues from where the connection dropped", async () => {
    const hub = await mockHub();
    hub.faults.push((response, rest) => (hang(response, rest), hasHung(hub).then(() => response.destroy())));
    await resolve();
    expect(hub.ranges).toEqual([undefined, "bytes=5000-"]);
  });

  test("outlasts any number of drops that each get further", async () => {
    const hub = await mockHub();
    const drop = (response, rest) => {
      const reached = hub.weights.length - rest.length + 100;
      response.write(rest.subarray(0, 100));
      void eventually(() => expect(statSync(partOf(hub)).size).toBe(reached)).then(() => response.destroy());
    };
    hub.faults.push(...Array(5).fill(drop));
    await resolve();
    expect(hub.ranges.slice(1).map((range) => parseInt(range.slice(6)))).toEqual([100, 200, 300, 400, 500]);
  });

  test("starts again if a server that ignores ranges drops the connection", async () => {
    const hub = await mockHub();
    const whole = (response) => response.writeHead(200).end(hub.weights);
    hub.faults.push(
      (response, rest) => (hang(response, rest), hasHung(hub).then(() => response.destroy())),
      whole,
      whole,
    );
    await expect(resolve()).resolves.toMatchObject({ revision: COMMIT });
  });

  test("stops when aborted, and resumes later even if the server ignores ranges", async () => {
    const hub = await mockHub();
    hub.faults.push(hang, (response) => response.writeHead(200).end(hub.weights));
    const controller = new AbortController();
    void hasHung(hub).then(() => controller.abort());
    await expect(resolve({ signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
    expect((await inspectCache()).problems).toEqual([expect.stringContaining("unfinished download")]);

    await resolve();
    expect(hub.ranges).toEqual([undefined, "bytes=5000-"]);
    expect(filesIn(hub.cache)).toEqual(READY);
  });

  test("starts afresh if what an earlier run left is wrong", async () => {
    const hub = await mockHub();
    folderOf({ [`partial/${KEY}/model.safetensors.part`]: "wrong" }, hub.cache);
    await resolve();
    expect(hub.ranges).toEqual(["bytes=5-", undefined]);
  });

  test("discards a download with the wrong hash", async () => {
    const hub = await mockHub();
    hub.faults.push((response, rest) => response.end(rest.fill(0, rest.length - 4)));
    await expect(resolve()).rejects.toThrow(/model.safetensors does not have the expected hash/);
    expect(filesIn(hub.cache)).toEqual(["config.json", "tokenizer.json"]);
    await resolve();
  });

  test("outlasts a brief server error", async () => {
    const hub = await mockHub();
    hub.faults.push((response) => response.writeHead(503).end());
    await expect(resolve()).resolves.toMatchObject({ revision: COMMIT });
  });

  test("waits out a rate limit, and says so", async () => {
    const hub = await mockHub();
    const limited = (headers) => (response) => response.writeHead(429, headers).end();
    hub.faults.push(...Array(5).fill(limited({ "retry-after": "0" })), limited({ ratelimit: '"resolvers";r=0;t=1' }));
    const waits = [];
    await resolve({ onProgress: ({ stage, what }) => stage === "pause" && waits.push(parseInt(what)) });
    expect(waits).toEqual([0, 0, 0, 0, 0, 1]);
  });

  test("can be stopped in a long wait, and gives up on a limit that never lifts", async () => {
    const hub = await mockHub();
    const limited = (seconds) => (response) => response.writeHead(429, { "retry-after": seconds }).end();
    hub.faults.push(limited(200), ...Array(20).fill(limited(0)));
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === "pause" && setImmediate(() => controller.abort());
    await expect(resolve({ onProgress, signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
    await expect(resolve()).rejects.toThrow(/HTTP 429.*run again/);
  });

  test("on a full disk says so, and keeps the download for the next run", async () => {
    const hub = await mockHub();
    const full = async (path: string) => {
      writeFileSync(path, "GGUF");
      throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: "write" });
    };
    await expect(resolve({ writeGguf: full })).rejects.toThrow(/is full.*GRAPHTELL_CACHE/);
    expect(filesIn(hub.cache)).toEqual(["config.json", "model.safetensors", "tokenizer.json"]);
    await resolve();
    expect(hub.ranges).toHaveLength(1);
  });

  test("names a cache that cannot be written", async () => {
    await mockHub();
    vi.stubEnv("GRAPHTELL_CACHE", join(folderOf({ file: "" }), "file"));
    await expect(resolve()).rejects.toThrow(/Set GRAPHTELL_CACHE to a folder that you can write to/);
    expect(await inspectCache()).toMatchObject({
      writable: false,
      problems: [expect.stringContaining("cannot be written")],
    });
  });

  test("refuses another kind of model before fetching its weights", async () => {
    const hub = await mockHub({ ...tinyFiles(), "config.json": JSON.stringify({ ...CONFIG, model_type: "llama" }) });
    await expect(resolve()).rejects.toThrow(/hf:acme\/tiny: model_type.*Only Flan-T5/);
    expect([hub.ranges, filesIn(hub.cache)]).toEqual([[], []]);
  });
});

describe("the hub", () => {
  test.each(["hf:acme/other", "hf:acme/tiny@v9", "base"])("lacks %s", async (name) => {
    await mockHub();
    await expect(resolve({}, name)).rejects.toMatchObject({
      code: "model_unavailable",
      message: expect.stringMatching(/404.*name and revision/),
    });
  });

  test("cannot be reached", async () => {
    (await mockHub()).close();
    await expect(resolve()).rejects.toThrow(/ECONNREFUSED.*Check the connection/);
  });

  test("is not asked when HF_HUB_OFFLINE is set", async () => {
    const hub = await mockHub();
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    await expect(resolve()).rejects.toThrow(/HF_HUB_OFFLINE/);
    expect(hub.requests).toEqual([]);
  });

  test("lists its files in pages", async () => {
    Object.assign(await mockHub(shardedFiles()), { pageSize: 2 });
    await expect(resolve()).resolves.toMatchObject({ revision: COMMIT });
  });

  test("gets the token that Hugging Face's tools saved, unless that is turned off", async () => {
    const hub = Object.assign(await mockHub(), { token: "hf_example" });
    folderOf({ token: "hf_example\n" }, hub.home);
    vi.stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
    await expect(resolve()).rejects.toThrow(/401.*set HF_TOKEN/);
    vi.stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "");
    await expect(resolve()).resolves.toMatchObject({ revision: COMMIT });
  });

  test("gives a public model although the saved token has lapsed", async () => {
    folderOf({ token: "hf_expired" }, (await mockHub()).home);
    await expect(resolve()).resolves.toMatchObject({ revision: COMMIT });
  });

  test("gets the token, and the host that it redirects to does not", async () => {
    const hub = await mockHub();
    hub.token = "hf_example";
    await expect(resolve()).rejects.toThrow(/401.*set HF_TOKEN/);
    vi.stubEnv("HF_TOKEN", "hf_expired");
    await expect(resolve()).rejects.toThrow(/401.*HF_TOKEN is valid/);

    const seen = [];
    const storage = await listen(
      ({ headers }, response) => (seen.push(headers.authorization), response.end(hub.weights)),
    );
    hub.faults.push((response) => response.writeHead(302, { location: storage.url }).end());
    vi.stubEnv("HF_TOKEN", "hf_example\n");
    await resolve();
    expect(seen).toEqual([undefined]);
  });
});

describe("Hugging Face's cache", () => {
  const fill = (hub, files = tinyFiles()) => {
    const repo = folderOf({ "refs/main": COMMIT }, join(hub.home, "hub", "models--acme--tiny"));
    return folderOf(files, join(repo, "snapshots", COMMIT));
  };

  test("saves the download, and is left as it was", async () => {
    const hub = await mockHub();
    const snapshot = fill(hub);
    await resolve();
    expect(await fetchSource(NAME)).toBe(snapshot);
    expect(hub.requests.filter((url) => url.includes("/resolve/"))).toEqual([]);
    expect(filesIn(snapshot)).toEqual(Object.keys(tinyFiles()).sort());
  });

  test("serves without a network, at HF_HUB_CACHE too", async () => {
    const hub = await mockHub();
    fill(hub);
    hub.close();
    vi.stubEnv("HF_HOME", folderOf());
    vi.stubEnv("HF_HUB_CACHE", join(hub.home, "hub"));
    await expect(resolve()).resolves.toMatchObject({ name: "acme/tiny", revision: COMMIT });
  });

  test("is passed over where a file is damaged", async () => {
    const hub = await mockHub();
    fill(hub, { ...tinyFiles(), "model.safetensors": Buffer.alloc(hub.weights.length) });
    const folder = await fetchSource(NAME);
    expect(filesIn(folder)).toEqual(Object.keys(tinyFiles()).sort());
    expect(readFileSync(join(folder, "model.safetensors")).equals(hub.weights)).toBe(true);
  });
});

describe("simultaneous and killed runs", () => {
  test("two processes share one download and one result", async () => {
    const hub = await mockHub();
    let finish;
    hub.faults.push((response, rest) => (finish = () => response.end(rest)));
    const first = text(startRun().stdout);
    await eventually(() => expect(finish).toBeDefined());
    const converter = vi.fn(writeGguf);
    const second = await resolve({ writeGguf: converter, onProgress: vi.fn().mockImplementationOnce(finish) });

    expect(JSON.parse(await first).path).toBe(second.path);
    expect(converter).not.toHaveBeenCalled();
    expect(hub.ranges).toHaveLength(1);
  });

  test("a run killed while downloading is resumed once its lock lapses", async () => {
    const hub = await mockHub();
    hub.faults.push(hang);
    const child = startRun();
    await hasHung(hub);
    expect((await inspectCache()).problems).toEqual([]);
    child.kill("SIGKILL");
    await once(child, "exit");

    const elevenSecondsAgo = new Date(Date.now() - 11_000);
    utimesSync(lockOf(hub), elevenSecondsAgo, elevenSecondsAgo);
    await resolve();
    expect(hub.ranges).toEqual([undefined, "bytes=5000-"]);
  });

  test("a converter renews its lock, and if killed leaves nothing in use", async () => {
    const hub = await mockHub();
    const child = startRun("stall");
    await once(child.stdout, "data");
    const renewed = statSync(lockOf(hub)).mtimeMs;
    await eventually(() => expect(statSync(lockOf(hub)).mtimeMs).not.toBe(renewed));
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(filesIn(join(hub.cache, "models"))).toEqual([]);

    utimesSync(lockOf(hub), 0, 0);
    await resolve();
    expect(filesIn(hub.cache)).toEqual(READY);
    expect(hub.ranges).toHaveLength(1);
  });

  test("a run that loses its lock takes it again and finishes", async () => {
    const hub = await mockHub();
    hub.faults.push(hang);
    const run = resolve();
    await hasHung(hub);
    rmSync(lockOf(hub), { recursive: true });
    await run;
    expect(hub.ranges).toEqual([undefined, "bytes=5000-"]);
  });
});

describe("a warm cache", () => {
  test("needs no network, no native code and no writing", async () => {
    const hub = await mockHub();
    const { path } = await resolve();
    hub.close();
    rmSync(join(hub.cache, "partial"), { recursive: true });
    expect(JSON.parse(await text(startRun().stdout))).toEqual({ path, native: [] });
    expect(readdirSync(hub.cache)).toEqual(["models"]);
  });

  test("rebuilds a GGUF that was cut short", async () => {
    await mockHub();
    const { path } = await resolve();
    const whole = readFileSync(path);
    truncateSync(path, whole.length - 1);
    await resolve();
    expect(readFileSync(path).equals(whole)).toBe(true);
  });

  test("is inspected, down to one changed byte", async () => {
    const hub = await mockHub();
    const { path } = await resolve();
    const bytes = statSync(path).size;
    expect(await inspectCache()).toEqual({
      folder: hub.cache,
      writable: true,
      freeBytes: expect.any(Number),
      models: [{ name: "acme/tiny", revision: COMMIT, architecture: "t5", path, bytes }],
      sources: [],
      problems: [],
    });
    const last = readFileSync(path).at(-1)!;
    truncateSync(path, bytes - 1);
    appendFileSync(path, Uint8Array.of(last ^ 1));
    expect(await inspectCache()).toMatchObject({
      models: [],
      problems: [expect.stringContaining(`${path} is damaged`)],
    });
  });

  test("keeps the trainer's source, and converts from it", async () => {
    const hub = await mockHub();
    const folder = await fetchSource(NAME);
    await resolve();
    expect(hub.ranges).toHaveLength(1);
    rmSync(join(folder, "tokenizer.json"));
    await fetchSource(NAME);
    hub.close();
    expect(await fetchSource(NAME)).toBe(folder);
    expect(Object.keys(tinyFiles()).every((name) => existsSync(join(folder, name)))).toBe(true);
  });
});
