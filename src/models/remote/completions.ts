import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import type { Usage } from "../../core/model.js";
import type { Message } from "../chat.js";
import { type Connection, Refusal } from "./connection.js";

export interface Ask {
  messages: Message[];
  maxTokens: number;
  temperature: number;
  seed: number;
  /** The reply is held to one of these, as JSON, where the server can do that. */
  choices?: readonly string[];
}

export interface Reply {
  text: string;
  /** False if the server cut it off or filtered it. */
  whole: boolean;
  usage: Usage;
}

const Text = z.string().nullish();
const Completion = z.object({
  choices: z.tuple(
    [z.object({ message: z.object({ content: Text, reasoning: Text, reasoning_content: Text }), finish_reason: Text })],
    z.unknown(),
  ),
  usage: z.object({ prompt_tokens: z.int().catch(0), completion_tokens: z.int().catch(0) }).nullish(),
});

const TEMPLATE_SWITCH = { chat_template_kwargs: { enable_thinking: false } };
/** Servers differ in how thinking is turned off, and some refuse the others' fields. */
const WITHOUT_THINKING = [{ ...TEMPLATE_SWITCH, reasoning_effort: "none" }, TEMPLATE_SWITCH, {}];
/** Added to each call's budget once a model has been seen to think all the same. */
const THINKING_TOKENS = 2048;
const THOUGHT = /^\s*<think>.*?(<\/think>|$)/s;
/** Servers have many names for a natural end, so the others are listed. vLLM says `abort` when it shuts down. */
const CUT_OFF = /length|filter|abort|error/;
const TRIAL: Ask = { messages: [{ role: "user", content: "Say yes." }], maxTokens: 1, temperature: 0, seed: 0 };

/** A zero-width space. A server finds special tokens such as `<|im_end|>` and `[INST]` in any text, so they are broken. */
const BREAK = "\u200b";
const asText = (text: string): string => text.replace(/[<[](?=[^\s<>[\]]+[>\]])/g, `$&${BREAK}`);

/** One served model's chat completions. */
export class Completions {
  private extras: object = {};
  private takesSchema = true;
  private thinks = false;

  constructor(
    private readonly connection: Connection,
    private readonly model: string,
  ) {}

  /** Learns which optional fields the server takes, by calls for one token. */
  async negotiate(signal: AbortSignal): Promise<void> {
    const takes = (ask: Ask) =>
      this.post(ask, signal).then(Boolean, (error: unknown) => {
        if (error instanceof Refusal && [400, 422, 501].includes(error.status)) return false;
        throw error;
      });
    for (this.extras of WITHOUT_THINKING) if (await takes(TRIAL)) break;
    this.takesSchema = await takes({ ...TRIAL, choices: ["yes", "no"] });
  }

  /** The tokens that the server makes of these messages, or 0 if it does not say. */
  async count(messages: Message[], signal: AbortSignal): Promise<number> {
    return (await this.post({ ...TRIAL, messages }, signal)).usage?.prompt_tokens ?? 0;
  }

  async complete(ask: Ask, signal: AbortSignal): Promise<Reply> {
    const allowance = this.thinks ? THINKING_TOKENS : 0;
    const { choices, usage } = await this.post({ ...ask, maxTokens: ask.maxTokens + allowance }, signal);
    const [{ message, finish_reason: finish }] = choices;
    const content = message.content ?? "";
    const text = content.replace(THOUGHT, "").replaceAll(BREAK, "").trim();
    const whole = !CUT_OFF.test(finish ?? "");
    if (finish === "length" && (message.reasoning || message.reasoning_content || THOUGHT.test(content))) {
      this.thinks = true;
      if (allowance === 0) return this.complete(ask, signal);
      if (text === "") {
        const advice = "Turn its reasoning off on the server, or serve another model.";
        throw new GraphtellError(
          "model_unavailable",
          `${this.model} thought for ${allowance} tokens and wrote nothing. ${advice}`,
        );
      }
    }
    return {
      text,
      whole,
      usage: { promptTokens: usage?.prompt_tokens ?? 0, generatedTokens: usage?.completion_tokens ?? 0 },
    };
  }

  private async post({ messages, maxTokens, temperature, seed, choices }: Ask, signal: AbortSignal) {
    const body = {
      ...{ model: this.model, max_tokens: maxTokens, temperature, seed, ...this.extras },
      messages: messages.map(({ role, content }) => ({ role, content: asText(content) })),
      ...(choices && this.takesSchema && { response_format: formatOf(choices) }),
    };
    const completion = await this.connection.call("chat/completions", body, Completion, signal);
    // Ollama cuts a prompt to fit, and says nothing. No tokeniser makes fewer tokens than there are words.
    const read = completion.usage?.prompt_tokens;
    const words = messages.flatMap(({ content }) => content.match(/\p{L}+/gu) ?? []).length;
    if (!read || read >= words) return completion;
    const message = `The server at ${this.connection.base} read ${read} tokens of a prompt of ${words} words, so it cut the prompt. Give it a longer context.`;
    throw new GraphtellError("model_unavailable", message);
  }
}

function formatOf(choices: readonly string[]): object {
  const properties = { answer: { type: "string", enum: choices } };
  const schema = { type: "object", properties, required: ["answer"], additionalProperties: false };
  return { type: "json_schema", json_schema: { name: "choice", strict: true, schema } };
}
