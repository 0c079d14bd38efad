// Servers spell a call's settings differently, and many refuse a field that they do not know.
import type { Message } from "../chat.js";
import { Refusal } from "./refusals.js";

export interface Ask {
  messages: Message[];
  maxTokens: number;
  temperature: number;
  seed: number;
  /** The reply is held to one of these, as JSON, where the server can do that. */
  choices?: readonly string[];
}

/** One setting's fields in a call's body. */
type Spelling = (ask: Ask) => object;
/** The spellings that a server takes. */
export type Dialect = readonly Spelling[];

/** OpenRouter refuses less. */
export const LEAST_TOKENS = 16;
/** The old name is first, since a server that does not know the new one may ignore it and write on. */
const BUDGET = ["max_tokens", "max_completion_tokens"].map((name): Spelling => ({ maxTokens }) => ({
  [name]: Math.max(maxTokens, LEAST_TOKENS),
}));
/** Each setting's spellings, best first. Effort comes early, since OpenAI takes a temperature only with no reasoning. */
const OPTIONAL: Spelling[][] = [
  ["none", "minimal", "low"].map((effort) => () => ({ reasoning_effort: effort })),
  [() => ({ chat_template_kwargs: { enable_thinking: false } })],
  [({ temperature }) => ({ temperature })],
  [({ seed }) => ({ seed }), ({ seed }) => ({ random_seed: seed })],
  [({ choices }) => (choices ? { response_format: formatOf(choices) } : {})],
];

export const fieldsOf = (dialect: Dialect, ask: Ask): object =>
  Object.assign({}, ...dialect.map((spell) => spell(ask)));

/** Tries every setting at once, and failing that adds them one by one. It reads no error's words, which vary. */
export async function learnDialect(trial: (dialect: Dialect) => Promise<unknown>): Promise<Dialect> {
  let refusal: Refusal | undefined;
  const firstTaken = async (dialects: Dialect[]): Promise<Dialect | undefined> => {
    for (const dialect of dialects) {
      try {
        await trial(dialect);
        return dialect;
      } catch (error) {
        if (!(error instanceof Refusal && [400, 422, 501].includes(error.status))) throw error;
        refusal = error;
      }
    }
    return undefined;
  };

  const everything = await firstTaken([[BUDGET, ...OPTIONAL].map(([best]) => best!)]);
  if (everything) return everything;
  const least = await firstTaken(BUDGET.map((spelling) => [spelling]));
  if (!least) throw refusal!;
  let dialect = least;
  for (const spellings of OPTIONAL)
    dialect = (await firstTaken(spellings.map((spelling) => [...dialect, spelling]))) ?? dialect;
  return dialect;
}

function formatOf(choices: readonly string[]): object {
  const properties = { answer: { type: "string", enum: choices } };
  const schema = { type: "object", properties, required: ["answer"], additionalProperties: false };
  return { type: "json_schema", json_schema: { name: "choice", strict: true, schema } };
}
