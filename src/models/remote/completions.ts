import { GraphtellError } from "../../core/errors.js";
import type { Message } from "../chat.js";
import type { Connection } from "./connection.js";
import { type Ask, type Dialect, fieldsOf, LEAST_TOKENS, learnDialect } from "./dialect.js";
import { Refusal } from "./refusals.js";
import { Reply } from "./reply.js";

/** Added to each call's budget once a model has been seen to think all the same. */
const THINKING_TOKENS = 2048;
/** Enough for the thought before a one-word answer. */
const TRIAL_THINKING_TOKENS = 768;
const TRIAL: Ask = {
  messages: [{ role: "user", content: "Say yes." }],
  maxTokens: LEAST_TOKENS,
  temperature: 0,
  seed: 0,
};
/** OpenAI may answer a budget that went wholly on thought with HTTP 400. */
const ALL_THOUGHT = /output limit was reached/;

/** A zero-width space. A server finds special tokens such as `<|im_end|>` and `[INST]` in any text, so they are broken. */
const BREAK = "\u200b";
const asText = (text: string): string => text.replace(/[<[](?=[^\s<>[\]]+[>\]])/g, `$&${BREAK}`);

/** One served model's chat completions. */
export class Completions {
  private dialect: Dialect = [];
  private thinks = false;

  constructor(
    private readonly connection: Connection,
    private readonly model: string,
  ) {}

  /** Learns, by short calls, which fields the server takes and whether the model thinks. */
  async negotiate(signal: AbortSignal): Promise<void> {
    this.dialect = await learnDialect((dialect) => this.post({ ...TRIAL, choices: ["yes", "no"] }, signal, dialect));
    let reply = await this.post(TRIAL, signal);
    // A thought that the template opened looks like any text until it ends.
    if (reply.finish === "length" && !reply.thought)
      reply = await this.post({ ...TRIAL, maxTokens: TRIAL_THINKING_TOKENS }, signal);
    this.thinks = reply.thought;
  }

  /** The tokens that the server makes of these messages, or 0 if it does not say. */
  async count(messages: Message[], signal: AbortSignal): Promise<number> {
    return (await this.post({ ...TRIAL, messages }, signal)).usage.promptTokens;
  }

  async complete(ask: Ask, signal: AbortSignal): Promise<Reply> {
    const allowance = this.thinks ? THINKING_TOKENS : 0;
    const reply = await this.post({ ...ask, maxTokens: ask.maxTokens + allowance }, signal);
    this.thinks ||= reply.thought;
    // A budget below the least that servers take was raised.
    if (!this.thinks) return reply.usage.generatedTokens > ask.maxTokens ? { ...reply, finish: "length" } : reply;
    if (reply.finish !== "length") return reply;
    if (allowance === 0) return this.complete(ask, signal);
    // Without a sign of its end, the text may be the thought itself.
    if (reply.text !== "") return reply.thought ? reply : { ...reply, text: "" };
    const message = `${this.model} thought for ${allowance} tokens and wrote nothing. Turn its reasoning off on the server, or serve another model.`;
    throw new GraphtellError("model_unavailable", message);
  }

  private async post(ask: Ask, signal: AbortSignal, dialect = this.dialect): Promise<Reply> {
    const messages = ask.messages.map(({ role, content }) => ({ role, content: asText(content) }));
    const body = { model: this.model, messages, ...fieldsOf(dialect, ask) };
    const reply = await this.connection.call("chat/completions", body, Reply, signal).catch((error: unknown): Reply => {
      if (!(error instanceof Refusal && ALL_THOUGHT.test(error.message))) throw error;
      return { text: "", finish: "length", thought: true, usage: { promptTokens: 0, generatedTokens: 0 } };
    });
    // Ollama cuts a prompt to fit, and says nothing. No tokeniser makes fewer tokens than there are words.
    const read = reply.usage.promptTokens;
    const words = ask.messages.flatMap(({ content }) => content.match(/\p{L}+/gu) ?? []).length;
    if (!read || read >= words) return { ...reply, text: reply.text.replaceAll(BREAK, "").trim() };
    const message = `The server at ${this.connection.base} read ${read} tokens of a prompt of ${words} words, so it cut the prompt. Give it a longer context.`;
    throw new GraphtellError("model_unavailable", message);
  }
}
