import { hash } from "node:crypto";
import PQueue from "p-queue";
import { z } from "zod";
import type { CallOptions, Engine } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { parseRequest } from "../core/parse.js";
import { KgToTextRequest, type KgToTextResult, LIMITS, type Skipped, Triple, TripleInput } from "../core/schemas.js";
import { asTriple, unknownKeys } from "../core/triple-input.js";
import { chunksOf } from "../input/entities/chunks.js";
import { type Entity, entitiesOf } from "../input/entities/graph.js";

/** A chunk of prose for a retriever. Its metadata is flat, since many vector stores take nothing else. */
export interface CitedDocument {
  /** A UUID that depends only on the entity and the part, so that writing again replaces it in a store. */
  id: string;
  text: string;
  metadata: {
    entity: string;
    entityId: string;
    /** From 1, among the entity's documents. */
    part: number;
    /** False also if checking was off. */
    verified: boolean;
    /** JSON: the triples that it states, with their ids and citations. */
    triples: string;
    /** JSON: each sentence's `start` and `end`, and its `triples` as indexes into those. */
    sentences: string;
  };
}

const Request = KgToTextRequest.omit({ stream: true }).extend({
  triples: z.array(TripleInput),
  triplesPerDocument: z.int().min(1).max(LIMITS.triples).optional(),
});
/** As for one text, with any number of triples. `triplesPerDocument` is 12 by default. */
export type DocumentsRequest = z.infer<typeof Request>;

type Chunk = Entity & { part: number };

const TRIPLES_PER_DOCUMENT = 12;
/** Enough to fill the model's batches. */
const AT_ONCE = 8;

/** Writes each entity's facts, and those that point at it, as documents. They are split before writing, so each stands alone. */
export async function writeDocuments(
  engine: Pick<Engine, "kgToText">,
  request: DocumentsRequest,
  { signal }: CallOptions = {},
): Promise<{ documents: CitedDocument[]; skipped: Skipped[] }> {
  const { triples: given, triplesPerDocument = TRIPLES_PER_DOCUMENT, ...fields } = parseRequest(Request, request);
  const chunks = entitiesOf(given.map(asTriple)).flatMap((entity) =>
    chunksOf(entity.triples, triplesPerDocument).map((triples, index) => ({ ...entity, triples, part: index + 1 })),
  );
  const stop = new AbortController();
  const options = { signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal };
  const queue = new PQueue({ concurrency: AT_ONCE });

  async function write(chunk: Chunk) {
    const { id, name, triples } = chunk;
    try {
      const result = await engine.kgToText(
        { ...fields, triples, about: KgToTextRequest.shape.about.safeParse(id).data },
        options,
      );
      return { documents: [documentOf(chunk, result)], skipped: result.skipped };
    } catch (error) {
      // One entity with nothing to say must not cost the others their documents.
      if (!(error instanceof GraphtellError && error.code === "invalid_graph")) throw error;
      return { documents: [], skipped: [{ code: error.code, what: name, why: error.message }] };
    }
  }
  try {
    const outcomes = await Promise.all(chunks.map((chunk) => queue.add(() => write(chunk))));
    return {
      documents: outcomes.flatMap(({ documents }) => documents),
      skipped: [...unknownKeys(given), ...outcomes.flatMap(({ skipped }) => skipped)],
    };
  } finally {
    queue.clear();
    stop.abort();
  }
}

function documentOf({ id: entityId, name, triples: given, part }: Chunk, result: KgToTextResult): CitedDocument {
  const digits = hash("sha256", `${part} ${entityId}`);
  return {
    // Version 8 is for UUIDs that are made in one's own way.
    id: digits.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5"),
    text: result.text,
    metadata: {
      ...{ entity: name, entityId, part, verified: result.verified === true },
      triples: JSON.stringify(result.triples.map(({ inputIndex }) => given[inputIndex])),
      sentences: JSON.stringify(result.sentences.map(({ start, end, triples }) => ({ start, end, triples }))),
    },
  };
}

type Metadata = CitedDocument["metadata"];

/** What LangChain.js takes as a `Document`. */
export function forLangChain(document: CitedDocument): { id: string; pageContent: string; metadata: Metadata } {
  return { id: document.id, pageContent: document.text, metadata: document.metadata };
}

/** The fields of LlamaIndex.TS's `TextNode`, which would otherwise put the metadata in what it embeds and prompts with. */
export function forLlamaIndex({ id, text, metadata }: CitedDocument): {
  id_: string;
  text: string;
  metadata: Metadata;
  excludedEmbedMetadataKeys: string[];
  excludedLlmMetadataKeys: string[];
} {
  const keys = Object.keys(metadata);
  return { id_: id, text, metadata, excludedEmbedMetadataKeys: keys, excludedLlmMetadataKeys: [...keys] };
}

/** The triples behind retrieved documents, each once, for `verify` to check an answer against. */
export function citedTriples(documents: Iterable<{ metadata: Record<string, unknown> }>): Triple[] {
  const triples = [...documents].flatMap(({ metadata }, index) => {
    try {
      return z.array(Triple).parse(JSON.parse(metadata.triples as string));
    } catch (cause) {
      const message = `Document ${index + 1} cites no triples. Give documents from writeDocuments, with their metadata.`;
      throw new GraphtellError("invalid_request", message, { cause });
    }
  });
  return [...new Map(triples.map((triple) => [JSON.stringify(triple), triple])).values()];
}
