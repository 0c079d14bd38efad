import type { Inspection, LanguageModel, Reading, Usage } from "../core/model.js";

/** One request's use of a model: it carries the signal, closes each reading and adds up the tokens. */
export class Metered {
  readonly usage: Usage = { promptTokens: 0, generatedTokens: 0 };

  constructor(
    private readonly model: LanguageModel,
    readonly signal: AbortSignal,
  ) {}

  inspect(text: string): Promise<Inspection> {
    this.signal.throwIfAborted();
    return this.model.inspect(text);
  }

  async reading<Result>(source: string, use: (reading: Reading) => Promise<Result>): Promise<Result> {
    const reading = await this.model.read(source, this.signal);
    try {
      return await use(reading);
    } finally {
      const { promptTokens, generatedTokens } = await reading.close();
      this.usage.promptTokens += promptTokens;
      this.usage.generatedTokens += generatedTokens;
    }
  }
}
