import { setMaxListeners } from "node:events";
import { GraphtellError } from "../../core/errors.js";
import type { Exchange, LanguageModel } from "../../core/model.js";
import { checkRoom, messagesOf } from "../chat.js";
import { checkLength } from "../decoding.js";
import { Completions } from "./completions.js";
import { Connection, type ServerOptions } from "./connection.js";
import { estimateTokens, RemoteReading } from "./reading.js";
import { findServed, type Served } from "./served.js";

/** For a server that does not tell its context. */
const LIKELY_WINDOW = 2048;

export const isServerUrl = (name: string): boolean => /^https?:\/\//i.test(name);

/** A model behind an OpenAI-compatible API. Each question is asked once it is needed, and again after a failure. */
export class Server {
  private readonly connection: Connection;
  private readonly closing = new AbortController();
  private served?: Served;
  private completions?: Completions;

  constructor(options: ServerOptions) {
    this.connection = new Connection(options);
    setMaxListeners(0, this.closing.signal);
  }

  get url(): string {
    return this.connection.base;
  }

  async describe(): Promise<Served> {
    return (this.served ??= await findServed(this.connection, this.closing.signal));
  }

  /** Sends the examples once, so that a context too short for them shows now. */
  async withExamples(examples: readonly Exchange[]): Promise<LanguageModel> {
    const { name, window } = await this.describe();
    const completions = (this.completions ??= await this.negotiate(name));
    const messages = messagesOf(examples, "Say yes.");
    const counted = await completions.count(messages, this.closing.signal).catch((error: unknown) => {
      const isTooLong = error instanceof GraphtellError && error.code === "input_too_long";
      throw isTooLong ? new GraphtellError("model_unavailable", error.message) : error;
    });
    const taken = counted || estimateTokens(messages.map(({ content }) => content).join(" "));
    checkRoom(taken, window ?? LIKELY_WINDOW);
    const limit = (window ?? LIKELY_WINDOW) - taken;
    return {
      inspect: async (text) => ({ tokens: estimateTokens(text), limit, unspellable: [] }),
      read: async (source, given) => {
        const signal = AbortSignal.any([given, this.closing.signal]);
        signal.throwIfAborted();
        setMaxListeners(0, signal);
        checkLength("The source", estimateTokens(source), limit);
        return new RemoteReading({ completions, examples, limit }, source, signal);
      },
    };
  }

  async close(): Promise<void> {
    this.closing.abort(new GraphtellError("model_unavailable", "The model was closed. Open it again to use it."));
  }

  private async negotiate(name: string): Promise<Completions> {
    const completions = new Completions(this.connection, name);
    await completions.negotiate(this.closing.signal);
    return completions;
  }
}
