import { z } from "zod";
import { GraphtellError } from "../core/errors.js";
import { parseRequest, quote } from "../core/parse.js";
import { KgToTextRequest } from "../core/schemas.js";
import type { Spelling } from "../core/spelling.js";
import { parseJson } from "../input/formats/json.js";
import { ReadOptions } from "../input/options.js";

/** A string would be a path, and a request never names a file. */
const Reading = ReadOptions.extend({ labels: z.record(z.string(), z.string()).optional() });
const Fields = KgToTextRequest.omit({ triples: true, skipped: true });
const Hint = z.object({ filename: z.string().optional() });
export const Query = z.object({ ...Reading.shape, ...Hint.shape, ...Fields.shape });
const KEYS = Object.keys(Query.shape);

export interface QueryOptions {
  reading: z.infer<typeof Reading>;
  fields: z.infer<typeof Fields>;
  /** Its extension is looked at, and messages use it. */
  filename?: string;
}

/** `label-column`, as the flag is spelt, is `labelColumn`. */
const keyOf = (name: string) => name.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());

export const hasOptions = (query: Record<string, string[]>): boolean =>
  Object.keys(query).some((name) => KEYS.includes(keyOf(name)));

/** The options for reading a graph are the client's to give. Every other setting is the operator's. */
export const AS_QUERY: Spelling = {
  ...{ opening: "?", joint: "&", equals: "=", values: "percent-encoded" },
  only: Object.keys(Reading.shape),
};

export function queryOptions(query: Record<string, string[]>): QueryOptions {
  const entries = Object.entries(query).map(([name, values]) => {
    if (KEYS.includes(keyOf(name))) return [keyOf(name), valueOf(keyOf(name), values)] as const;
    throw new GraphtellError(
      "invalid_request",
      `The query has an unknown option, ${quote(name)}. Its options are ${KEYS.join(", ")}.`,
    );
  });
  const part = <Schema extends z.ZodObject>(schema: Schema) =>
    parseRequest(schema, Object.fromEntries(entries.filter(([key]) => key in schema.shape)));
  return { reading: part(Reading), fields: part(Fields), ...part(Hint) };
}

function valueOf(key: string, values: string[]): unknown {
  const text = values.at(-1)!;
  switch (key) {
    case "entity":
      return values;
    case "qualifierColumns":
    case "citationColumns":
    case "include":
    case "exclude":
      return values.flatMap((list) => list.split(",")).map((item) => item.trim());
    case "depth":
    case "beams":
      return /^\d+$/.test(text) ? Number(text) : text;
    case "all":
    case "directed":
    case "free":
    case "check":
    case "strict":
    case "stream":
      return /^(true|1|)$/i.test(text) ? true : /^(false|0)$/i.test(text) ? false : text;
    case "labels":
    case "glossary":
      if (text.trimStart().startsWith("{")) return parseJson(text, `The query's ${key}`);
      throw new GraphtellError(
        "invalid_request",
        `The query's ${key} cannot name a file. Give the JSON object itself.`,
      );
    default:
      return text;
  }
}
