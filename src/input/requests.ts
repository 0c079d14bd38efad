import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { GraphtellError } from "../core/errors.js";
import { parseRequest, quote } from "../core/parse.js";
import { type Facts, LIMITS, type Skipped, type Triple } from "../core/schemas.js";
import { spelt } from "../core/spelling.js";
import { groupBy } from "./formats/keys.js";
import { at, type Source } from "./formats/source.js";
import type { ReadOptions } from "./options.js";
import { type Fill, fromSources, read, type Reading } from "./read.js";

export interface GraphRequest<Request> {
  request: Request;
  /** What reading set aside, which the engine never sees. */
  skipped: Skipped[];
}

/** One request from several sources. A JSON file may hold the request's other fields, and `given` overrides those. */
export async function readRequest<Schema extends z.ZodObject>(
  schema: Schema,
  sources: (string | Source | Fill)[],
  options: ReadOptions,
  given: Pick<Facts, "names" | "glossary">,
): Promise<GraphRequest<z.output<Schema>>> {
  const reading = await read(fromSources(sources), options, { ...given, request: true });
  const { triples, skips } = reading;
  if (triples.length > LIMITS.triples) {
    const [count, limit] = [triples.length, LIMITS.triples].map((number) => number.toLocaleString("en"));
    const next = `Select a part with ${spelt("entity")}, or write a text for each entity by running graphtell text with ${spelt("perEntity")} and ${spelt("out")}.`;
    throw new GraphtellError("input_too_long", `The graph has ${count} triples, and the limit is ${limit}. ${next}`);
  }
  const fields = fieldsOf(reading, schema, given);
  const skipped = skips.list();
  if (triples.length === 0 && skipped.length > 0) {
    const filtered = skipped.find(({ code }) => code === "excluded");
    const { what, why } = filtered ?? skipped[0]!;
    const next = filtered
      ? "Without those flags, the triples command lists the predicates."
      : `The triples command lists it all, and ${spelt("all")} keeps what is only noise.`;
    const message = `Nothing is left to describe: all was set aside, such as ${quote(what)}. ${why} ${next}`;
    throw new GraphtellError("invalid_graph", message, { details: { skipped } });
  }
  return { request: parseRequest(schema, { ...fields, ...given, triples }), skipped };
}

/** The fields of `schema` that the files set and `given` does not. Any others are reported. */
export function fieldsOf({ fields, skips, wiki }: Reading, schema: z.ZodObject, given: object = {}): object {
  const found: Record<string, unknown> = {};
  for (const { file, key, value } of fields) {
    if (!Object.hasOwn(schema.shape, key)) {
      skips.add("other_field", key, () => `${file}: the field ${quote(key)}`);
    } else if (!(key in given)) {
      if (key in found && !isDeepStrictEqual(found[key], value)) {
        const message = `${file} and an earlier file disagree on ${key}. Settle it with ${spelt(key)}.`;
        throw new GraphtellError("invalid_request", message);
      }
      at(file, () => parseRequest(schema.shape[key], value, [key]));
      found[key] = value;
    }
  }
  return { ...(wiki && { names: "wiki" }), ...found };
}

/** A batch's request for each subject, under the subject's id, with what was set aside of it. One with too many triples gets several. */
export function* requestsPerEntity({ triples, skips }: Reading, fields: object): Generator<object, void> {
  const idOf = ({ subject, subjectId }: Triple) => subjectId ?? subject;
  for (const [key, own] of groupBy(triples, idOf)) {
    const [id, skipped] = [idOf(own[0]!), skips.bySubject?.get(key)?.list()];
    for (let part = 0; part * LIMITS.triples < own.length; part++) {
      const slice = own.slice(part * LIMITS.triples, (part + 1) * LIMITS.triples);
      yield {
        id: part === 0 ? id : `${id} (part ${part + 1})`,
        triples: slice,
        ...(part === 0 && skipped && { skipped }),
        ...fields,
      };
    }
  }
}
