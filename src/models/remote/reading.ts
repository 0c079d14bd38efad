import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import type { Candidate, Choice, Exchange, Question, Reading, Usage, WriteOptions } from "../../core/model.js";
import { tryJson } from "../../system/json.js";
import { messagesOf, samplingsOf } from "../chat.js";
import { checkLength } from "../decoding.js";
import type { Completions } from "./completions.js";
import type { Ask } from "./dialect.js";
import type { Reply } from "./reply.js";

/** Room for the JSON round a choice. */
const CHOICE_TOKENS = 24;
const CHOICE_TRIES = 3;
const SEEDS = 2 ** 31;

/** The API has no way to count, so this guesses high for English. */
export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);

/** A served model under some examples. */
export interface Chat {
  completions: Completions;
  examples: readonly Exchange[];
  /** The tokens left after the examples. */
  limit: number;
}

/** The server keeps no state, so each call sends the examples, the source and `written` again. */
export class RemoteReading implements Reading {
  private readonly usage: Usage = { promptTokens: 0, generatedTokens: 0 };

  constructor(
    private readonly chat: Chat,
    private readonly source: string,
    private readonly signal: AbortSignal,
  ) {}

  /** One call for each candidate, since not every server takes `n`. */
  async write(written: string, options: WriteOptions): Promise<Candidate[]> {
    const { maxTokens, stop } = options;
    const candidates = samplingsOf(options).map(async ({ temperature, seed }, index): Promise<Candidate> => {
      const ask = { maxTokens, temperature, seed: Math.abs(Math.trunc(seed) + index) % SEEDS };
      const { text, finish } = await this.ask(written, ask);
      // Here and not on the server, where a line break would stop a model in the middle of its thinking.
      const end = Math.min(...stop.map((mark) => text.indexOf(mark)).filter((place) => place >= 0));
      return { text: text.slice(0, end).trim(), finish: finish === "whole" || end < Infinity ? "stop" : "length" };
    });
    return Promise.all(candidates);
  }

  choose(questions: readonly Question[]): Promise<Choice[]> {
    return Promise.all(questions.map((question) => this.chooseOne(question)));
  }

  async close(): Promise<Usage> {
    return { ...this.usage };
  }

  /** A server may ignore the schema, or have none, so the reply is matched and, failing that, asked for again. */
  private async chooseOne({ written, choices: given }: Question): Promise<Choice> {
    const choices = given.map((choice) => choice.trim());
    if (choices.length === 0 || choices.includes(""))
      throw new GraphtellError("invalid_request", "A question has no choices, or a blank one. Give each some text.");
    const maxTokens = CHOICE_TOKENS + Math.max(...choices.map(estimateTokens));
    for (let seed = 0; seed < CHOICE_TRIES; seed++) {
      const question = seed === 0 ? written : `${written}\nReply with exactly one of: ${choices.join(", ")}`;
      const { text } = await this.ask(question, { maxTokens, choices, seed, temperature: seed > 1 ? 1 : 0 });
      const index = matchChoice(text, choices);
      if (index >= 0) return { index };
    }
    const message = `The served model gave none of the answers on offer in ${CHOICE_TRIES} tries. Use a server that enforces a JSON schema, or mode direct.`;
    throw new GraphtellError("model_unavailable", message);
  }

  private async ask(written: string, ask: Omit<Ask, "messages">): Promise<Reply> {
    const { completions, examples, limit } = this.chat;
    const question = this.source + written;
    checkLength("The text, with what is yet to be written,", estimateTokens(question) + ask.maxTokens, limit);
    const reply = await completions.complete({ ...ask, messages: messagesOf(examples, question) }, this.signal);
    this.usage.promptTokens += reply.usage.promptTokens;
    this.usage.generatedTokens += reply.usage.generatedTokens;
    return reply;
  }
}

/** The choice that the reply's JSON holds, or that the reply opens with. */
function matchChoice(reply: string, choices: readonly string[]): number {
  const answer = z.object({ answer: z.coerce.string() }).safeParse(tryJson(reply)).data?.answer ?? reply;
  const wordsOf = (text: string) => `${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [text]).join(" ")} `;
  if (choices.includes(answer)) return choices.indexOf(answer);
  return choices.findIndex((choice) => wordsOf(answer).startsWith(wordsOf(choice)));
}
