import { Template } from "@huggingface/jinja";
import { GraphtellError, messageOf } from "../../core/errors.js";
import type { Exchange } from "../../core/model.js";
import { spelt } from "../../core/spelling.js";
import { messagesOf } from "../chat.js";
import type { Tokenizer } from "./tokenizer.js";

/** How a reading's text becomes a prompt. */
export interface Frame {
  /** The prompt's tokens, then those of the reply's start. */
  encode(text: string, reply?: string): number[];
}

/** For a model that has no chat template. */
const TRANSCRIPT = "{% for m in messages %}{{ m.role | title }}: {{ m.content }}\n\n{% endfor %}";
const [QUESTION, ANSWER] = ["GRAPHTELL-QUESTION", "GRAPHTELL-ANSWER"];

/** The text as it stands, for the model to continue. */
export const bareFrame = (tokenizer: Tokenizer): Frame => ({
  encode: (text, reply = "") => tokenizer.opened(tokenizer.encodeText(text + reply)),
});

/** The text as the user's next turn, after the examples, under the model's own template. */
export function chatFrame(tokenizer: Tokenizer, examples: readonly Exchange[]): Frame {
  const [head, tail] = render(tokenizer, examples);
  // A token brings its own leading space, so a prompt must not end with one.
  const closing = tail.replace(/ +$/, "");
  return {
    encode(text, reply = "") {
      const after = reply ? tail + reply : closing;
      // A token may span a join, so the prompt is tokenised whole unless that would make markup of the text.
      const tokens = tokenizer.holdsMarkup(text)
        ? [...tokenizer.encodeMarkup(head), ...tokenizer.encodeText(text), ...tokenizer.encodeMarkup(after)]
        : tokenizer.encodeMarkup(head + text + after);
      return tokenizer.opened(tokens);
    },
  };
}

/**
 * What stands before and after the question. The reply is opened as the template opens a finished one, which takes a
 * reasoning model past its thinking.
 */
function render({ chatTemplate, bosText, eosText }: Tokenizer, examples: readonly Exchange[]): [string, string] {
  try {
    const whole = new Template(chatTemplate ?? TRANSCRIPT).render({
      messages: [...messagesOf(examples, QUESTION), { role: "assistant", content: ANSWER }],
      bos_token: bosText,
      eos_token: eosText,
      add_generation_prompt: false,
      enable_thinking: false,
    });
    const [question, answer] = [whole.indexOf(QUESTION), whole.indexOf(ANSWER)];
    if (question < 0 || answer < question) throw new Error("it leaves out a message");
    return [whole.slice(0, question), whole.slice(question + QUESTION.length, answer)];
  } catch (cause) {
    const message = `The model's chat template cannot be used (${messageOf(cause)}). Run the model in llama-server, and give its URL as ${spelt("model")}.`;
    throw new GraphtellError("model_unavailable", message, { cause });
  }
}
