import { JsonLdParser } from "jsonld-streaming-parser";
import { GraphtellError, messageOf } from "../../../core/errors.js";
import { isRecord, quote } from "../../../core/parse.js";
import { type Draft, Thing } from "../draft.js";
import { badFile, shortened } from "../source.js";
import { RELATIVE, SCHEMA } from "./iri.js";
import { parseQuads } from "./stream.js";

const SCHEMA_ADDRESS = /^https?:\/\/(www\.)?schema\.org(\/(docs\/jsonldcontext\.json(ld)?)?)?#?$/;
/** Every schema.org term is in one namespace, so this much of its context reads a document. */
const SCHEMA_CONTEXT = { "@vocab": SCHEMA, schema: SCHEMA, id: "@id", type: "@type" };
const LEADING_KEYS = ["@context", "@type", "type", "@id", "id"];

/** `document` has its numbers as strings, so that they stay as typed. */
export async function readJsonLd(document: unknown, name: string, draft: Draft): Promise<void> {
  let remote: string | undefined;
  const load = async (url: string) => {
    if (SCHEMA_ADDRESS.test(url)) return { "@context": SCHEMA_CONTEXT };
    remote = url;
    throw new Error("Nothing is fetched");
  };
  const parser = new JsonLdParser({
    baseIRI: RELATIVE,
    documentLoader: { load },
    // Otherwise a key that no context defines, or a malformed id, is dropped without a word.
    context: { "@vocab": `${RELATIVE}#` },
    strictValues: true,
    // Otherwise the time grows with the square of the number of typed nodes.
    streamingProfile: true,
    streamingProfileAllowOutOfOrderPlainType: true,
  });
  try {
    const start = draft.entries.length;
    await parseQuads(JSON.stringify(document, inStreamingOrder), parser, draft);
    // The parser ends inner nodes first, but a text opens with the outer one.
    const isInner = (entry: unknown) => Number(entry instanceof Thing && entry.isObject);
    for (const entry of draft.entries.splice(start).sort((a, b) => isInner(a) - isInner(b))) draft.entries.push(entry);
  } catch (error) {
    if (error instanceof GraphtellError) throw error;
    if (remote === undefined) {
      throw badFile(name, `${shortened(messageOf(error).replaceAll(RELATIVE, ""), 200)}. Correct the JSON-LD.`);
    }
    const address = quote(remote.replace(RELATIVE, ""));
    throw badFile(name, `its context ${address} is never fetched. Put that context's contents under "@context".`);
  }
}

function inStreamingOrder(key: string, value: unknown): unknown {
  if (key === "@version") return Number(value);
  if (!isRecord(value)) return value;
  const leading = LEADING_KEYS.filter((name) => Object.hasOwn(value, name)).map((name) => [name, value[name]]);
  return { ...Object.fromEntries(leading), ...value };
}
