import { inspect } from "node:util";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Server } from "../../src/models/remote/index.js";
import { createEngine } from "../../src/index.js";
import { AT_ONCE, completion, json, mockServer } from "./mock-server.js";
import { failure } from "./support.js";

afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

const { signal } = new AbortController();
const unavailable = (message: RegExp) => failure("model_unavailable", message);
const status =
  (code: number, headers = {}, message = "Busy.") =>
  (response) =>
    json(response, code, { error: { message } }, { ...AT_ONCE, ...headers });

/** A reading on a mock server, whose calls so far are forgotten. */
async function connect(options = {}, settings = {}) {
  const server = Object.assign(await mockServer(), settings);
  const reading = await (await new Server({ url: server.url, ...options }).withExamples([])).read("Say:", signal);
  server.calls.length = 0;
  const write = async (change = {}) => (await reading.write(" it.", { maxTokens: 9, stop: ["\n"], ...change }))[0];
  const choose = async (...choices: string[]) => (await reading.choose([{ written: " which?", choices }]))[0].index;
  return { server, write, choose };
}

test("a refusal is quoted in FastAPI's form too, under a time limit that is no whole millisecond", async () => {
  const { server, write } = await connect({ timeout: 30.0005 });
  server.faults.push((response) => json(response, 422, { detail: "No such seed." }));
  await expect(write()).rejects.toMatchObject(unavailable(/HTTP 422 \(No such seed\.\)/));
});

describe("retries", () => {
  test("outlast a dropped connection, a body cut short and an overload", async () => {
    const { server, write } = await connect();
    const half = (response) => response.writeHead(200).write('{"choices": [', () => response.destroy());
    server.faults.push((response) => response.destroy(), half, status(503));
    expect(await write()).toEqual({ text: "Fine.", finish: "stop" });
  });

  test("end after four tries", async () => {
    const { server, write } = await connect();
    server.faults.push(...Array(9).fill(status(500, {}, "Out of memory.")));
    await expect(write()).rejects.toMatchObject(unavailable(/HTTP 500 \(Out of memory\.\)/));
    expect(server.calls).toHaveLength(4);
  });

  test.each(["3600", "Tue, 01 Jan 2030 01:00:00 GMT"])("pass a wait of %s on to the caller", async (wait) => {
    const { server, write } = await connect();
    vi.spyOn(Date, "now").mockReturnValue(Date.UTC(2030, 0, 1));
    server.faults.push(status(429, { "retry-after": wait }));
    await expect(write()).rejects.toMatchObject({ code: "model_unavailable", details: { retryAfterSeconds: 3600 } });
    expect(server.calls).toHaveLength(1);
  });

  test.each([
    ["a refusal", status(404), unavailable(/HTTP 404.*\/v1/)],
    ["a redirect", status(307, { location: "/v1/chat/completions" }), unavailable(/Redirects are not followed/)],
    ["a web page", (response) => response.end("<html>"), unavailable(/not the OpenAI API's/)],
    ["no choices", (response) => json(response, 200, { choices: [] }), unavailable(/not the OpenAI API's/)],
    ["a full context, called a fault", status(500, {}, "context size"), failure("input_too_long", /context/)],
    ["a full context", status(400, {}, "exceeds the available context size"), failure("input_too_long", /context/)],
  ])("are not spent on %s", async (_, fault, expected) => {
    const { server, write } = await connect();
    server.faults.push(fault);
    await expect(write()).rejects.toMatchObject(expected);
    expect(server.calls).toHaveLength(1);
  });
});

test.for([
  ["is silent", () => {}],
  ["stalls in its answer", (response) => response.writeHead(200).write("{")],
] as const)("a server that %s meets the time limit", async ([, fault], { onTestFinished }) => {
  const { server, write } = await connect({ timeout: 9 });
  const deadline = new AbortController();
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(deadline.signal);
  onTestFinished(() => timeout.mockRestore());
  server.faults.push((response) => (fault(response), setTimeout(() => deadline.abort(), 20)));
  await expect(write()).rejects.toMatchObject(unavailable(/no whole answer in 9 s.*--model-timeout/));
  expect([timeout.mock.calls, server.calls.length]).toEqual([[[9000]], 1]);
});

test("no more calls are under way than the limit", async () => {
  const { server, write } = await connect({ concurrency: 2 });
  const open = { now: 0, most: 0 };
  const slow = (response) => {
    open.most = Math.max(open.most, ++open.now);
    setTimeout(() => (open.now--, json(response, 200, completion("Fine."))), 20);
  };
  server.faults.push(...Array(6).fill(slow));
  await write({ candidates: 6 });
  expect([server.calls.length, open.most <= 2]).toEqual([6, true]);
});

describe("the key", () => {
  test("comes from the environment, and is in no error, though the server quotes it", async () => {
    vi.stubEnv("GRAPHTELL_MODEL_KEY", "sk-secret\n");
    const { server, write } = await connect();
    server.faults.push(status(401, {}, "Wrong key sk-secret."));
    const error = await write().catch((thrown) => thrown);
    expect(server.calls[0].authorization).toBe("Bearer sk-secret");
    expect(error).toMatchObject(unavailable(/Wrong key \[key].*Check GRAPHTELL_MODEL_KEY/));
    expect(inspect(error)).not.toContain("secret");
  });

  test("and the other settings meant for OpenAI's own client reach no server", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "secret");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-gateway-key: secret");
    const { server, write } = await connect();
    await write();
    expect(server.calls[0].authorization).toBeUndefined();
    expect(JSON.stringify(server.calls)).not.toContain("secret");
  });

  test("is refused, unquoted, in the URL or with a stray character", async () => {
    const { url } = await mockServer();
    const refused = failure("invalid_request", /^(?!.*secret).*GRAPHTELL_MODEL_KEY/);
    for (const model of [url.replace("//", "//me:secret@"), `${url}/v1?key=secret`])
      await expect(createEngine({ model })).rejects.toMatchObject(refused);
    vi.stubEnv("GRAPHTELL_MODEL_KEY", "sk-\nsecret");
    await expect(createEngine({ model: url })).rejects.toMatchObject(refused);
  });
});

describe("a reply", () => {
  test.each([
    ["length", "Half a", { text: "Half a", finish: "length" }],
    ["content_filter", "Half a", { text: "Half a", finish: "length" }],
    ["abort", "Half a", { text: "Half a", finish: "length" }],
    ["error", "Half a", { text: "Half a", finish: "length" }],
    ["eos_token", "Whole.", { text: "Whole.", finish: "stop" }],
    ["length", "One line.\nAnd a", { text: "One line.", finish: "stop" }],
    ["stop", "<think>\nHm.\n</think>\nDone.", { text: "Done.", finish: "stop" }],
    ["stop", "Hm.\n</think>\nDone.", { text: "Done.", finish: "stop" }],
  ])("that ends by %s with %j is read as %j", async (finish, content, expected) => {
    const { server, write } = await connect();
    server.reply = () => completion(content, finish);
    expect(await write()).toEqual(expected);
  });

  test("that was all thought is asked for again with more room, once", async () => {
    const { server, write } = await connect();
    server.reply = () => completion(null, "length", { reasoning_content: "Hm." });
    await expect(write()).rejects.toMatchObject(unavailable(/thought for 2048 tokens/));
    expect(server.calls.map((call) => call.max_tokens)).toEqual([16, 9 + 2048]);
  });

  test("to a prompt that the server cut is refused", async () => {
    const { server, write } = await connect();
    server.reply = () => ({ ...completion("Fine."), usage: { prompt_tokens: 1, completion_tokens: 1 } });
    await expect(write()).rejects.toMatchObject(unavailable(/cut the prompt/));
  });
});

describe("a choice", () => {
  test("is held to the offers by a schema", async () => {
    const { server, choose } = await connect();
    server.reply = () => completion('{"answer": "12"}');
    expect(await choose("1", "12")).toBe(1);
    expect(server.calls[0].response_format.json_schema.schema.properties.answer.enum).toEqual(["1", "12"]);
  });

  test("on a server that takes no optional field is matched, asked for again, and at last given up", async () => {
    const refuses = ["response_format", "reasoning_effort", "chat_template_kwargs"];
    const { server, choose } = await connect({}, { refuses });
    server.reply = (question) => completion(question.includes("exactly one of") ? "None." : "12");
    expect(await choose("1", "none")).toBe(1);
    expect(server.calls).toHaveLength(2);
    await expect(choose("3", "4")).rejects.toMatchObject(unavailable(/none of the answers on offer in 3 tries/));
  });
});

test("the URL names one of several models, and a short context shows at the start", async () => {
  const server = await mockServer();
  server.models = [{ id: "a:latest" }, { id: "b", meta: { n_ctx: 1024 } }];
  const at = (rest: string) => new Server({ url: server.url + rest });
  expect(await at("/v1/chat/completions#a").describe()).toMatchObject({ name: "a:latest", window: null });
  await expect(at("").describe()).rejects.toMatchObject(failure("invalid_request", /several.*a:latest, b\.$/));
  await expect(at("/v1/#c").describe()).rejects.toMatchObject(failure("invalid_request", /no model "c"/));
  await expect(at("#b").withExamples([])).rejects.toMatchObject(unavailable(/1024 tokens at most/));
});

describe("an engine on a server", () => {
  const triples: [string, string, string][] = [
    ["Ada", "birthPlace", "London"],
    ["Ada", "father", "Byron"],
  ];
  /** It takes every fact into one sentence, which `sentence` writes. */
  async function engineOn({ onTestFinished }, sentence: (readings: string[]) => object) {
    const server = await mockServer();
    server.reply = (question, { response_format: format }) => {
      if (format) return completion(format.json_schema.schema.properties.answer.enum[0]);
      const facts = question.startsWith("Join into") ? question.split("\n").slice(1) : [];
      return facts.length > 0 ? sentence(facts) : completion("Cut", "length");
    };
    const engine = await createEngine({ model: server.url, verifier: "none" });
    onTestFinished(() => engine.close());
    return { server, engine };
  }
  const plainly = ([reading]: string[]) => completion(`${reading}, too.`);

  test.for(["bdmg", "direct"] as const)(
    "keeps a cut reply out of an unchecked text in mode %s",
    async (mode, context) => {
      const { engine } = await engineOn(context, (facts) =>
        facts.length > 1 ? completion("Ada was born in London to Byron and", "length") : plainly(facts),
      );
      const { text } = await engine.kgToText({ triples, mode, check: false });
      expect(text).toBe("Ada was born in London, too. The father of Ada is Byron, too.");
    },
  );

  test("repairs an invention, and says that only the plain checks ran", async (context) => {
    const { engine } = await engineOn(context, (facts) =>
      facts.length > 1 ? completion("Ada was born in London to Byron in 1815.") : plainly(facts),
    );
    expect(await engine.kgToText({ triples })).toMatchObject({
      text: "Ada was born in London, too. The father of Ada is Byron, too.",
      model: { base: "mock", adapter: null, verifier: null },
      warnings: [{ code: "plain_checks_only" }],
    });
  });

  test("fails when the server does, and does not fall back on templates", async (context) => {
    const { server, engine } = await engineOn(context, plainly);
    server.faults.push(...Array(9).fill(status(503)));
    await expect(engine.kgToText({ triples })).rejects.toMatchObject(unavailable(/HTTP 503/));
  });

  test("writes a story along the domain's paths, after the examples", async (context) => {
    const { server, engine } = await engineOn(context, plainly);
    const targetOf = (question: string) => /with: (\w+)/.exec(question)?.[1];
    server.reply = (question) => completion(`Then she saw the ${targetOf(question)}.`);
    const { sentences, model } = await engine.story({ topic: "Maya wanted to bake a cake.", sentences: 1, seed: 1 });
    const { messages } = server.calls.at(-1);
    expect(messages[1]).toMatchObject({ role: "assistant" });
    expect(messages.at(-1).content).toContain("Maya wanted to bake a cake.");
    const questions = server.calls.map((call) => call.messages.at(-1).content);
    const asked = questions.filter((question) => question.includes("Maya")).map(targetOf);
    expect(asked).not.toContain(undefined);
    const used = sentences[0].paths.filter((path) => path.used).map(({ concepts }) => concepts.at(-1));
    expect(used).toHaveLength(1);
    expect(asked).toContain(used[0]);
    expect(model).toMatchObject({ base: "mock", adapter: null });
  });

  test("takes no adapter", async () => {
    const { url } = await mockServer();
    await expect(createEngine({ model: url, adapter: "webnlg" })).rejects.toMatchObject({ code: "invalid_adapter" });
  });
});
