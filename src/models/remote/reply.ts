import { z } from "zod";
import type { Usage } from "../../core/model.js";

export interface Reply {
  /** Without the model's thought. */
  text: string;
  /** `length` if it ran out of tokens, and `broken` if the server filtered or dropped it. */
  finish: "whole" | "length" | "broken";
  /** Whether some of its tokens went on thought, shown or hidden. */
  thought: boolean;
  usage: Usage;
}

const Text = z.string().nullish();
const Tokens = z.int().catch(0);
/** Mistral's reasoning models send a list of parts. */
const Content = z.union([Text, z.array(z.object({ type: z.string(), text: Text }))]);
const Message = z.object({ content: Content.optional(), reasoning: Text, reasoning_content: Text });
const Counts = z.object({
  prompt_tokens: Tokens,
  completion_tokens: Tokens,
  total_tokens: Tokens,
  completion_tokens_details: z.object({ reasoning_tokens: Tokens }).catch({ reasoning_tokens: 0 }),
});

/** Some chat templates open the thought themselves, so that only its end is in the reply. */
const THOUGHT = /^.*?<\/think>|^\s*<think>.*/s;
/** Servers have many names for a natural end, so the others are listed. vLLM says `abort` when it shuts down. */
const BROKEN = /filter|abort|error/;

/** A chat completion's first choice. */
export const Reply: z.ZodType<Reply> = z
  .object({
    choices: z.tuple([z.object({ message: Message.optional(), finish_reason: Text })], z.unknown()),
    usage: Counts.catch(Counts.parse({})),
  })
  .transform(({ choices: [{ message = {}, finish_reason: reason }], usage }) => {
    const { content, reasoning, reasoning_content } = message;
    const parts = Array.isArray(content) ? content : [{ type: "text", text: content }];
    const written = parts.map(({ type, text }) => (type === "text" && text) || "").join("");
    const text = written.replace(THOUGHT, "").trim();
    const finish = reason?.includes("length") ? "length" : BROKEN.test(reason ?? "") ? "broken" : "whole";
    const isShown =
      reasoning || reasoning_content || THOUGHT.test(written) || parts.some(({ type }) => type !== "text");
    // Gemini counts its thought only in the total.
    const generatedTokens = Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens);
    const isCounted = usage.completion_tokens_details.reasoning_tokens > 0 || generatedTokens > usage.completion_tokens;
    return {
      text,
      finish,
      thought: Boolean(isShown) || isCounted || (finish === "length" && text === ""),
      usage: { promptTokens: usage.prompt_tokens, generatedTokens },
    };
  });
