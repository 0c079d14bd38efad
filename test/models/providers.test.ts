// Each mock follows what that provider is known to refuse and to send.
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Dialect, fieldsOf, learnDialect } from "../../src/models/remote/dialect.js";
import { Server } from "../../src/models/remote/index.js";
import { Refusal } from "../../src/models/remote/refusals.js";
import { AT_ONCE, completion, json, mockServer } from "./mock-server.js";
import { failure } from "./support.js";

const { signal } = new AbortController();
const THOUGHT_TOKENS = 200;
const unknownField = (body, known: string[]) =>
  Object.keys(body).find((field) => !["model", "messages", "response_format", ...known].includes(field));
const FINE = { text: "Fine.", finish: "stop" };

async function connect(provider, models: object[] = [{ id: "m" }]) {
  const mock = Object.assign(await mockServer(), { provider, models });
  const server = new Server({ url: `${mock.url}#m` });
  const reading = await (await server.withExamples([])).read("Say:", signal);
  const sampling = { temperature: 0.5, seed: 7 };
  const write = async () => (await reading.write(" it.", { maxTokens: 9, stop: ["\n"], sampling }))[0];
  return { mock, reading, write, served: await server.describe(), sent: () => mock.calls.at(-1) };
}

test.each([
  ["an empty reply", (response) => json(response, 200, completion("", "length"))],
  [
    "HTTP 400",
    (response) => {
      const message = "Could not finish the message because max_tokens or model output limit was reached.";
      json(response, 400, { error: { message } });
    },
  ],
])("OpenAI's reasoning models, which answer a budget spent on thought with %s", async (_, spent) => {
  const { write, sent } = await connect((response, body) => {
    const param = unknownField(body, ["max_completion_tokens", "reasoning_effort", "seed"]);
    if (param || body.reasoning_effort === "none")
      return json(response, 400, { error: { message: "Not supported with this model.", param } });
    if (body.max_completion_tokens < THOUGHT_TOKENS) return spent(response);
    json(response, 200, completion("Fine."));
  });
  expect(await write()).toEqual(FINE);
  expect(sent()).toMatchObject({ reasoning_effort: "minimal", seed: 7 });
});

test("Gemini, which refuses a seed, prefixes its names, and counts thought only in the total", async () => {
  const gemini = (response, body) => {
    const field = unknownField(body, ["max_tokens", "temperature"]);
    if (field) return json(response, 400, [{ error: { code: 400, message: `Unknown name "${field}"` } }]);
    const reply = body.max_tokens < THOUGHT_TOKENS ? completion("Fi", "length") : completion("Fine.");
    json(response, 200, { ...reply, usage: { prompt_tokens: 1000, completion_tokens: 3, total_tokens: 1203 } });
  };
  const { write, sent, reading } = await connect(gemini, [{ id: "models/m" }, { id: "models/n" }]);
  expect(await write()).toEqual(FINE);
  expect(sent()).toMatchObject({ model: "models/m", temperature: 0.5 });
  expect(await reading.close()).toEqual({ promptTokens: 1000, generatedTokens: 203 });
});

test("Mistral, which has its own name for a seed, and sends thought as a part", async () => {
  const mistral = (response, body) => {
    const field = unknownField(body, ["max_tokens", "temperature", "random_seed"]);
    const detail = [{ type: "extra_forbidden", loc: ["body", field], msg: "Extra inputs are not permitted" }];
    if (field) return json(response, 422, { object: "error", message: { detail } });
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "Hm." }] };
    json(response, 200, completion(null, "stop", { content: [thinking, { type: "text", text: "Fine." }] }));
  };
  const { write, sent, served } = await connect(mistral, [{ id: "m", max_context_length: 32_768 }]);
  expect(await write()).toEqual(FINE);
  expect([sent().random_seed, served.window]).toEqual([7, 32_768]);
});

const openRouter = (response, { max_tokens: budget }) =>
  budget < 16
    ? json(response, 400, { error: { code: 400, message: "Provider returned error" } })
    : json(response, 200, completion("Fine."));

test("OpenRouter, which refuses fewer than 16 tokens, is asked three times at the start", async () => {
  const { write, mock } = await connect(openRouter);
  expect(mock.calls).toHaveLength(3);
  expect(await write()).toEqual(FINE);
});

test.each([
  [{ context_length: 131_072, top_provider: { context_length: 8192 } }, 8192],
  [{ context_length: 131_072, top_provider: { context_length: null } }, 131_072],
  [{ context_window: 8192 }, 8192],
])("the context is read from %j", async (listed, window) => {
  expect((await connect(openRouter, [{ id: "m", ...listed }])).served.window).toBe(window);
});

test("an error inside a 200 is retried or reported as its code says, and is never a text", async () => {
  const { write, mock } = await connect(openRouter);
  const inside = (body: object) => (response) => json(response, 200, body, AT_ONCE);
  const error = { code: 502, message: "Provider returned error", metadata: { raw: "Overloaded." } };
  const midway = inside({ choices: [{ message: { content: "Half.\nA" }, finish_reason: "error", error }] });
  mock.faults.push(inside({ error }), midway, inside({ error: "Busy." }));
  expect(await write()).toEqual(FINE);

  mock.faults.push(...Array(4).fill(midway));
  await expect(write()).rejects.toMatchObject(failure("model_unavailable", /HTTP 502 \(Overloaded\.\)/));
  mock.faults.push(inside({ error: { code: 402, message: "No credit." } }));
  await expect(write()).rejects.toMatchObject(failure("model_unavailable", /HTTP 402 \(No credit\.\)/));
});

test("a thought that the template opened gets room, and stays out of the text even when it is cut", async () => {
  const cut = (response) => json(response, 200, completion("Okay, the user wants a sentence.\nLet me", "length"));
  const { write, mock } = await connect((response, { max_tokens: budget }) =>
    budget < THOUGHT_TOKENS ? cut(response) : json(response, 200, completion("Okay.\n</think>\n\nFine.")),
  );
  expect(await write()).toEqual(FINE);
  mock.faults.push(cut);
  expect(await write()).toEqual({ text: "", finish: "length" });
});

test("a server that refuses every call is quoted", async () => {
  const refuse = (response) => json(response, 400, [{ error: { message: "API key not valid." } }]);
  await expect(connect(refuse)).rejects.toMatchObject(failure("model_unavailable", /400 \(API key not valid\.\)/));
});

test("whichever optional fields a server refuses, it is sent exactly the others", async () => {
  const optional = ["reasoning_effort", "chat_template_kwargs", "temperature", "response_format"];
  const ask = { messages: [], maxTokens: 20, temperature: 0, seed: 0, choices: ["a"] };
  const namesIn = (dialect: Dialect) => Object.keys(fieldsOf(dialect, ask)).sort();
  const property = fc.asyncProperty(fc.subarray(optional), async (refused) => {
    const dialect = await learnDialect(async (tried) => {
      if (namesIn(tried).some((name) => refused.includes(name))) throw new Refusal(400, "No.", 0);
    });
    const others = optional.filter((name) => !refused.includes(name));
    expect(namesIn(dialect)).toEqual(["max_tokens", "seed", ...others].sort());
  });
  await fc.assert(property, { seed: 1 });
});
