import { GraphtellError } from "../core/errors.js";
import type { LanguageModel } from "../core/model.js";

/**
 * A model whose replies are whole or absent. A decoder runs on, and a server cuts replies by rules of its own, so half
 * a sentence could otherwise reach a text. With a draft the caller has something to fall back on; without one, the
 * failure makes it ask for less.
 */
export const withWholeReplies = (model: LanguageModel): LanguageModel => ({
  inspect: (text) => model.inspect(text),
  async read(source, signal) {
    const reading = await model.read(source, signal);
    return {
      choose: (questions) => reading.choose(questions),
      close: () => reading.close(),
      async write(written, options) {
        const whole = (await reading.write(written, options)).filter(({ finish }) => finish === "stop");
        if (whole.length > 0 || options.draft !== undefined) return whole;
        throw new GraphtellError("input_too_long", "The model's reply was cut short. Give it fewer facts at once.");
      },
    };
  },
});
