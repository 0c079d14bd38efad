// What every back end promises, each on a real model.
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { openDecoder } from "../../src/models/llama/index.js";
import { Server } from "../../src/models/remote/index.js";
import { openT5 } from "../../src/models/t5/index.js";
import type { LanguageModel, Reading } from "../../src/core/model.js";
import { createEngine } from "../../src/index.js";
import { noLlamaServer, startLlamaServer } from "../support/llama-server.js";
import { SMALL_LLAMA, smallLlama, smallModel } from "../support/models.js";

const { signal } = new AbortController();
const ON_CPU = { threads: 1, gpu: "off" } as const;
const EXAMPLES = [{ user: "Ben lives in Rome. Where does Ben live?", assistant: "Rome" }];
const QUESTION = "Anna lives in Oslo. Where does Anna live?";

interface Opened {
  model: LanguageModel;
  /** As `--model` names it. */
  name: string;
  close(): Promise<unknown>;
}

const BACK_ENDS: Record<string, () => Promise<Opened>> = {
  async "Flan-T5"() {
    const { withAdapter, close } = await openT5({ path: await smallModel(), ...ON_CPU });
    return { model: await withAdapter(null), name: "base", close };
  },
  async "a decoder"() {
    const { withAdapter, close } = await openDecoder({ path: await smallLlama(), ...ON_CPU });
    return { model: await withAdapter(null, EXAMPLES), name: SMALL_LLAMA, close };
  },
  async "llama-server"() {
    vi.stubEnv("GRAPHTELL_MODEL_KEY", "test-key");
    const { url, stop } = await startLlamaServer(await smallLlama(), "test-key");
    return { model: await new Server({ url, timeout: 300 }).withExamples(EXAMPLES), name: url, close: stop };
  },
};

for (const [title, open] of Object.entries(BACK_ENDS)) {
  describe(title, () => {
    const absent = title === "llama-server" ? noLlamaServer : null;
    let opened: Opened;
    beforeAll(async () => void (absent || (opened = await open())));
    beforeEach(({ skip }) => skip(absent !== null, absent ?? ""));
    afterAll(() => opened?.close());

    async function using<Value>(source: string, use: (reading: Reading) => Promise<Value>) {
      const reading = await opened.model.read(source, signal);
      return { value: await use(reading), usage: await reading.close() };
    }
    const write = (options, source = QUESTION) =>
      using(source, (reading) => reading.write("", { maxTokens: 16, stop: ["\n"], ...options }));

    test("writes an answer, the same each time, and counts its tokens", async () => {
      const { value, usage } = await write({});
      expect(value).toMatchObject([{ text: expect.stringContaining("Oslo"), finish: "stop" }]);
      expect(usage.promptTokens).toBeGreaterThanOrEqual(QUESTION.split(" ").length);
      expect(usage.generatedTokens).toBeGreaterThan(0);
      expect((await write({})).value[0].text).toBe(value[0].text);
    });

    test("ends before a stop string, and says when the budget cut a reply", async () => {
      const [stopped] = (await write({ stop: ["slo"] })).value;
      expect(stopped).toMatchObject({ text: expect.stringMatching(/O$/), finish: "stop" });
      expect((await write({ maxTokens: 1 })).value).toMatchObject([{ finish: "length" }]);
    });

    test("gives as many candidates as are asked for", async () => {
      expect((await write({ candidates: 2, maxTokens: 2 })).value).toHaveLength(2);
    });

    test("chooses by meaning, and only among what is on offer", async () => {
      const offers = [
        ["Paris", "Oslo"],
        ["Oslo", "Paris"],
        ["7", "8"],
      ];
      const { value } = await using(QUESTION, (reading) =>
        reading.choose(offers.map((choices) => ({ written: "", choices }))),
      );
      expect(value.map(({ index }) => index)).toEqual([1, 0, expect.toBeOneOf([0, 1])]);
    });

    test("reads a special token in the input as text", async () => {
      const mark = title === "Flan-T5" ? "<extra_id_0>" : "<|im_end|>";
      const tokensOf = async (source: string) => (await write({ maxTokens: 1 }, source)).usage.promptTokens;
      expect(await tokensOf(QUESTION + mark)).toBeGreaterThan((await tokensOf(QUESTION)) + 3);
    });

    test("refuses input that is too long, and goes on", async () => {
      const { limit } = await opened.model.inspect("");
      const long = "word ".repeat(2 * limit + 50).trim();
      const tooLong = { code: "input_too_long" };
      await expect(opened.model.read(long, signal)).rejects.toMatchObject(tooLong);
      await using(QUESTION, async (reading) => {
        await expect(reading.write(long, { maxTokens: 1, stop: [] })).rejects.toMatchObject(tooLong);
        await expect(reading.choose([{ written: long, choices: [" a", " b"] }])).rejects.toMatchObject(tooLong);
        await expect(reading.choose([{ written: "", choices: [] }])).rejects.toMatchObject({ code: "invalid_request" });
        expect(await reading.write("", { maxTokens: 1, stop: [] })).toHaveLength(1);
      });
    });

    test("an abort rejects a call with its reason", async () => {
      const leaving = new AbortController();
      const reading = await opened.model.read(QUESTION, leaving.signal);
      const call = reading.write("", { maxTokens: 16, stop: [] });
      leaving.abort(new Error("The client left."));
      await expect(call).rejects.toThrow("The client left.");
      await expect(opened.model.read(QUESTION, leaving.signal)).rejects.toThrow("The client left.");
    });

    test("as an engine, it writes a traced text, which the default model checks", async ({ onTestFinished }) => {
      const engine = await createEngine({ model: opened.name, modelTimeout: 300, ...ON_CPU });
      onTestFinished(() => engine.close());
      const triples: [string, string, string][] = [
        ["Mira Holt", "birthPlace", "Bergen"],
        ["Bergen", "country", "Norway"],
      ];
      const { text, sentences, ...result } = await engine.kgToText({ triples });
      expect(result).toMatchObject({ verified: true, warnings: [], model: { verifier: "checker" } });
      for (const [index, [, , object]] of triples.entries()) {
        const citing = sentences.filter((sentence) => sentence.triples.includes(index));
        expect(citing.map(({ start, end }) => text.slice(start, end))).toEqual([expect.stringContaining(object)]);
      }
      const wrong = await engine.verify({ triples: [triples[0]], text: "Mira Holt died in Bergen." });
      expect(wrong.verified).toBe(false);
    }, 300_000);
  });
}
