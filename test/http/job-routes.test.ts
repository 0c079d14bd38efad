import { expect, onTestFinished, test } from "vitest";
import { jobRoutes } from "../../src/http/job-routes.js";
import { startService } from "../../src/http/service.js";
import { openJobs } from "../../src/jobs/queue.js";
import { names, notingEngine, parseLines, requests, until, untilAborted } from "../jobs/support.js";
import { tempFile } from "../support/temp-file.js";

async function serve({ before = undefined, folder = tempFile("jobs"), replaced = {} } = {}) {
  const loadEngine = () => notingEngine([], before);
  const jobs = await openJobs({ folder, engine: loadEngine, onFault: () => {} });
  const routes = jobRoutes({ ...jobs, ...replaced });
  const service = await startService({ host: "127.0.0.1", port: 0, log() {}, loadEngine, jobRoutes: routes });
  onTestFinished(() => service.drain(() => jobs.close()));
  const call = (path, init?) => fetch(service.url + path, init);
  const post = (body, headers = {}) =>
    call("/jobs", {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  return { jobs, call, post };
}

const failureOf = async (reply) => [reply.status, (await reply.json()).error.code];

test("a job is accepted, and its results come as JSON Lines in order, with numbers as typed", async () => {
  const { call, post } = await serve();
  const accepted = await post(
    `{"requests": [{"triples": [["Tea", "price", 89.90]]}, ${JSON.stringify(requests(70)).slice(1)}}`,
  );
  const { id } = await accepted.json();
  expect([accepted.status, accepted.headers.get("location")]).toEqual([202, `/jobs/${id}`]);

  const results = await call(`/jobs/${id}/results`);
  expect(results.headers.get("content-type")).toContain("application/x-ndjson");
  const lines = parseLines(await results.text());
  expect(lines.map(({ id }) => id)).toEqual([1, ...names(70)]);
  expect(lines[0].text).toContain("89.90");
  expect(await (await call(`/jobs/${id}`)).json()).toMatchObject({ state: "done", total: 71, done: 71, failed: 0 });
  expect(await (await call(`/jobs/${id}`, { method: "DELETE" })).json()).toMatchObject({ state: "done" });
});

test("results stream before the job is done; cancelling ends them, and a failure breaks them", async () => {
  const { call, post, jobs } = await serve({ before: (name, signal) => name !== "Shop0" && untilAborted(signal) });
  const follow = async () => {
    const { id } = await (await post({ requests: requests(2) })).json();
    const reader = (await call(`/jobs/${id}/results`)).body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await reader.read()).value).toMatch(/^\{"id":"Shop0"/);
    return { id, reader };
  };
  const cancelled = await follow();
  expect(await (await call(`/jobs/${cancelled.id}`, { method: "DELETE" })).json()).toMatchObject({
    state: "cancelled",
  });
  expect((await cancelled.reader.read()).done).toBe(true);

  const broken = await follow();
  await jobs.close();
  await expect(broken.reader.read()).rejects.toThrow();
});

test("a client that leaves stops being sent results", async () => {
  let signal;
  async function* results(_id, given) {
    yield "{}\n";
    await untilAborted((signal = given));
  }
  const { call, post } = await serve({ replaced: { results } });
  const { id } = await (await post({ requests: [0] })).json();
  await (await call(`/jobs/${id}/results`)).body.cancel();
  await until(() => expect(signal.aborted).toBe(true));
});

test("an Idempotency-Key gives the same job for the same body, and an error for another", async () => {
  const { post } = await serve();
  const idOf = async (headers) => (await (await post({ requests: requests(1) }, headers)).json()).id;
  const key = { "idempotency-key": "night-1" };
  const first = await idOf(key);
  expect(await idOf(key)).toBe(first);
  expect(await idOf({})).not.toBe(first);
  expect(await failureOf(await post({ requests: requests(2) }, key))).toEqual([422, "key_reused"]);
});

test("each refusal has its status", async () => {
  const { call, post } = await serve({ folder: `${tempFile("file", "")}/jobs` });
  const one = { requests: requests(1) };
  for (const [reply, ...failure] of [
    [post("{oops"), 400, "invalid_file"],
    [post({ requests: [] }), 400, "invalid_request"],
    [post({ ...one, task: "poem" }), 400, "invalid_request"],
    [post(one, { "idempotency-key": "k".repeat(256) }), 400, "invalid_request"],
    [post(one, { "content-type": "text/plain" }), 415, "unsupported_media_type"],
    [post({ requests: Array(10_001).fill(0) }), 422, "input_too_long"],
    [post(one), 503, "jobs_unavailable"],
    [call("/jobs/%00"), 404, "not_found"],
    [call(`/jobs/${crypto.randomUUID()}/results`), 404, "not_found"],
    [call(`/jobs/${crypto.randomUUID()}`, { method: "DELETE" }), 404, "not_found"],
  ]) {
    expect(await failureOf(await reply)).toEqual(failure);
  }
  const full = await (await serve({ replaced: { submit: async () => "backlog_full" } })).post(one);
  expect([full.status, full.headers.has("retry-after")]).toEqual([429, true]);
});
