import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { createEngineApart } from "../../src/engine/apart.js";
import { fakeEngine } from "../support/engine.js";
import { eventually, triples } from "../http/support.js";

const about = (subject) => ({ triples: [[subject, "colour", "red"]] });
const told = [];
let engine;

beforeAll(async () => {
  engine = await createEngineApart(
    { onProgress: ({ what }) => told.push(what) },
    { script: new URL("fake-child.ts", import.meta.url) },
  );
});
afterAll(() => engine.close());

test("it answers as an engine in this process does", async () => {
  const outcomes = async (engine) => {
    const story = { topic: "The dog ran.", seed: 1 };
    const all = [engine.model, await engine.storyDigest({}), await engine.verify({ triples, text: "Ada is here." })];
    all.push(await engine.kgToText({ triples }), await engine.story(story));
    for await (const event of engine.streamKgToText({ triples })) all.push(event);
    for await (const event of engine.streamStory(story)) all.push(event);
    return JSON.stringify(all, (key, value) => (key === "milliseconds" ? 0 : value));
  };
  expect(await outcomes(engine)).toBe(await outcomes(await fakeEngine()));
});

test("its own warnings are passed on, and no others", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await engine.kgToText(about("Warn"));
  await eventually(() => expect(warn.mock.calls[0]).toEqual(["It runs on the CPU.", "GraphtellWarning"]));
  expect(JSON.stringify(warn.mock.calls)).not.toContain("colour");
});

test("errors keep their codes and details, and faults their codes and stacks", async () => {
  await expect(engine.kgToText({ triples: [["a"]] })).rejects.toMatchObject({
    code: "invalid_request",
    details: { path: "triples[0]" },
  });
  await expect(engine.kgToText(about("Fail"))).rejects.toMatchObject({
    code: "EMFILE",
    stack: expect.stringMatching(/^RangeError.*fake-child/s),
  });
});

test("an abort reaches the work", async () => {
  const client = new AbortController();
  const result = engine.kgToText(about("Wait"), { signal: client.signal });
  await eventually(() => expect(told).toEqual(["waiting"]));
  client.abort("left");
  await expect(result).rejects.toBe("left");
  await eventually(() => expect(told).toEqual(["waiting", "aborted"]));
});

test("when the process dies, its requests fail clearly, and the next one starts another", async () => {
  const failures = ["Wait", "Die"].map((subject) => engine.kgToText(about(subject)).catch((error) => error));
  const failure = { code: "model_unavailable", message: expect.stringContaining("SIGKILL") };
  expect(await Promise.all(failures)).toMatchObject([failure, failure]);
  expect((await engine.kgToText(about("Oslo"))).text).toBe("Oslo has colour red.");
});
