import type { z } from "zod";
import { GraphtellError } from "../core/errors.js";
import { checkTripleCount, parseRequest } from "../core/parse.js";
import { Facts, KgToTextRequest, VerifyRequest } from "../core/schemas.js";
import { StoryRequest } from "../core/story.js";
import { syntaxOf } from "../input/formats/index.js";
import { parseJson } from "../input/formats/json.js";
import { isJsonLines } from "../input/formats/json/index.js";
import { isGraphFile } from "../input/formats/json/shapes.js";
import { formatOf } from "../input/formats/kinds.js";
import { shortened } from "../input/formats/source.js";
import { decodeText } from "../input/formats/text.js";
import { type Graph, graphOf } from "../input/index.js";
import { fromSources, read } from "../input/read.js";
import { type GraphRequest, readRequest } from "../input/requests.js";
import { Refusal } from "./errors.js";
import { hasOptions, queryOptions } from "./query.js";

/** As much of a request as reading it needs. It may travel to another process. */
export interface Body {
  bytes: Uint8Array;
  contentType: string;
  query: Record<string, string[]>;
}

export const READERS = {
  kgToText: (body: Body): Promise<GraphRequest<KgToTextRequest>> => graphRequest(KgToTextRequest, body),
  glossary: (body: Body): Promise<GraphRequest<Facts>> => graphRequest(Facts, body),
  triples,
  json,
  verify: (body: Body): z.output<typeof VerifyRequest> => requestOf(VerifyRequest, body),
  story: (body: Body): z.output<typeof StoryRequest> => requestOf(StoryRequest, body),
};
export type Reader = keyof typeof READERS;

/** Whether a parser of graph files must read it. Those are many, and some bodies keep one busy for long. */
export const isGraph = (reader: Reader, body: Body): boolean =>
  reader === "triples" || ((reader === "kgToText" || reader === "glossary") && !requestIn(body));

function requestIn(body: Body): { value: unknown } | undefined {
  const { declared, encoding = "utf-8" } = typeOf(body);
  if (declared !== "json" || hasOptions(body.query) || !/^utf-?8$/i.test(encoding)) return undefined;
  const text = textOf(body);
  const value = isJsonLines(text) ? [] : parseJson(text, "The body");
  return isGraphFile(value) ? undefined : { value };
}

const unsupported = () =>
  new Refusal(
    "unsupported_media_type",
    "Send a request with Content-Type: application/json, or a graph file under its own media type, such as text/turtle or text/csv. ?format= overrides it.",
  );

/** A request, or a graph file whose options are in the query. */
async function graphRequest<Schema extends z.ZodObject>(
  schema: Schema,
  body: Body,
): Promise<GraphRequest<z.output<Schema>>> {
  const request = requestIn(body);
  if (request) return { request: parseRequest(schema, request.value), skipped: [] };
  const { bytes, query } = body;
  const { declared } = typeOf(body);
  // fetch() calls any string text/plain, so JSON under that type is a forgotten header.
  const isForgotten = declared === "text" && syntaxOf(new TextDecoder().decode(bytes.subarray(0, 1024))) === "json";
  if ((!declared || isForgotten) && !query.format && !query.filename) throw unsupported();
  const { source, reading, fields } = fileOf(body);
  return readRequest(schema, [source], reading, fields);
}

/** A file's own `glossary` and the like are handed back, so that a client can send them on with the triples. */
async function triples(body: Body): Promise<Graph & { fields?: object }> {
  const { source, reading, fields } = fileOf(body);
  const found = await read(fromSources([source]), reading, fields);
  checkTripleCount(found.triples.length);
  const own = found.fields.filter(({ key }) => Object.hasOwn(KgToTextRequest.shape, key));
  const graph = graphOf({ ...found, fields: found.fields.filter((field) => !own.includes(field)) });
  return own.length > 0 ? { ...graph, fields: Object.fromEntries(own.map(({ key, value }) => [key, value])) } : graph;
}

/** `/kg-to-text` takes fields in its query, so one in another route's is meant, and must not be passed over. */
function requestOf<Schema extends z.ZodObject>(schema: Schema, body: Body): z.output<Schema> {
  const field = Object.keys(schema.shape).find((key) => Object.hasOwn(body.query, key));
  if (field === undefined) return parseRequest(schema, json(body));
  throw new GraphtellError("invalid_request", `This route does not read its query. Put ${field} in the body.`);
}

function json(body: Body): unknown {
  return parseJson(textOf(body), "The body");
}

/** The format is the query's, else the media type's, else the file name's, else detected. */
function fileOf(body: Body) {
  const { declared, encoding } = typeOf(body);
  const { reading, fields, filename = "" } = queryOptions(body.query);
  const extension = /\.(\w+)$/.exec(filename.toLowerCase())?.[1];
  return {
    source: { name: shortened(filename) || "The body", extension, chunks: () => [body.bytes] },
    reading: { format: declared === "text" ? undefined : declared, encoding, ...reading },
    fields,
  };
}

function typeOf({ contentType }: Body) {
  const [mediaType = "", ...parameters] = contentType.split(";").map((part) => part.trim());
  return {
    declared: mediaType.includes("/") ? formatOf(mediaType) : undefined,
    encoding: parameters.map((parameter) => /^charset="?([^"]+)/i.exec(parameter)?.[1]).find(Boolean),
  };
}

function textOf({ bytes }: Body): string {
  try {
    return decodeText(bytes, "The body");
  } catch (cause) {
    const message = "The body is not UTF-8 text. Send it as UTF-8, uncompressed.";
    throw new GraphtellError("invalid_request", message, { cause });
  }
}
