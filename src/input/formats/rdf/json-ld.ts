import { JsonLdParser } from "jsonld-streaming-parser";
import { messageOf } from "../../../core/errors.js";
import { isRecord, quote } from "../../../core/parse.js";
import { type Draft, Thing } from "../draft.js";
import { checkNamespace } from "../limits.js";
import { badFile, shortened } from "../source.js";
import { RELATIVE, SCHEMA } from "./iri.js";
import { QuadReader, type RdfQuad } from "./quads.js";
import { parseQuads } from "./stream.js";

const SCHEMA_ADDRESS = /^https?:\/\/(www\.)?schema\.org(\/(docs\/jsonldcontext\.json(ld)?)?)?#?$/;
/** Every schema.org term is in one namespace, so this much of its context reads a document. */
const SCHEMA_CONTEXT = { "@vocab": SCHEMA, schema: SCHEMA, id: "@id", type: "@type" };
const LEADING_KEYS = ["@context", "@type", "type", "@id", "id"];
/** Finding a faulty node means parsing parts of the document again. */
const MAX_FAULTY_NODES = 20;

/** `document` has its numbers as strings, so that they stay as typed. */
export async function readJsonLd(document: unknown, name: string, draft: Draft): Promise<void> {
  const whole = tidied(document, name);
  const graph = isRecord(whole) ? whole["@graph"] : whole;
  const nodes: unknown[] = Array.isArray(graph) ? graph : [];
  const documentOf = (part: unknown[]) => (isRecord(whole) ? { ...whole, "@graph": part } : part);
  const reader = new QuadReader(draft);
  let faulty = 0;

  /** Halves a list that fails until its faulty nodes stand alone. */
  const add = async (part: unknown[], offset: number): Promise<void> => {
    const quads = await quadsOf(part === nodes ? whole : documentOf(part));
    if (typeof quads !== "string") return quads.forEach((quad) => reader.add(quad));
    if (nodes.length < 2 || (part.length === 1 && ++faulty > MAX_FAULTY_NODES)) throw badFile(name, quads);
    if (part.length === 1) return draft.faults.add(badFile(`${name}, node ${offset + 1}`, quads));
    const half = Math.ceil(part.length / 2);
    await add(part.slice(0, half), offset);
    await add(part.slice(half), offset + half);
  };
  const start = draft.entries.length;
  await add(nodes, 0);
  // The parser ends inner nodes first, but a text opens with the outer one.
  const isInner = (entry: unknown) => Number(entry instanceof Thing && entry.isObject);
  for (const entry of draft.entries.splice(start).sort((a, b) => isInner(a) - isInner(b))) draft.entries.push(entry);
}

/** A document's quads, or what is wrong with it. */
async function quadsOf(document: unknown): Promise<RdfQuad[] | string> {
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
  const quads: RdfQuad[] = [];
  try {
    await parseQuads(JSON.stringify(document), parser, (quad) => quads.push(quad));
    return quads;
  } catch (error) {
    if (remote === undefined)
      return `${shortened(messageOf(error).replaceAll(RELATIVE, ""), 200)}. Correct the JSON-LD.`;
    const address = quote(remote.replace(RELATIVE, ""));
    return `its context ${address} is never fetched. Put that context's contents under "@context".`;
  }
}

const escaped = (iri: string) => iri.replace(/[\s"<>\\^`{|}[\]]/g, encodeURIComponent);

/** With its keys in the order that streaming needs, and without the empty or misspelt ids and types that sites write. */
function tidied(value: unknown, name: string, inContext = false): unknown {
  if (Array.isArray(value)) return value.map((item) => tidied(item, name, inContext));
  if (inContext && typeof value === "string") checkNamespace(name, value);
  if (!isRecord(value)) return value;
  const keys = new Set([...LEADING_KEYS.filter((key) => Object.hasOwn(value, key)), ...Object.keys(value)]);
  const entries = [...keys].flatMap((key): [string, unknown][] => {
    const own = value[key];
    if (key === "@version") return [[key, Number(own)]];
    if (inContext || !/^@?(id|type)$/.test(key) || (!key.startsWith("@") && own !== null && own !== "")) {
      return [[escaped(key), tidied(own, name, inContext || key === "@context")]];
    }
    const texts = [own].flat().filter((it): it is string => typeof it === "string" && it.trim() !== "");
    const iris = texts.map((text) => escaped(text.trim()));
    return iris.length === 0 ? [] : [[key, key === "@type" && iris.length > 1 ? iris : iris[0]]];
  });
  return Object.fromEntries(entries);
}
