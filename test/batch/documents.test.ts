import { Document } from "@langchain/core/documents";
import { MetadataMode, TextNode } from "@llamaindex/core/schema";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { packagePath } from "../../src/core/package.js";
import {
  citedTriples,
  forLangChain,
  forLlamaIndex,
  GraphtellError,
  readGraph,
  writeDocuments,
} from "../../src/index.js";
import { fakeEngine } from "../support/engine.js";

const engine = await fakeEngine();
const { triples } = await readGraph(packagePath("examples/rivers.ttl"));
const { documents } = await writeDocuments(engine, { triples });

test("each entity gets a document, in which each sentence cites the triples that it states", () => {
  const entities = ["Danube", "Black Forest", "Black Sea", "Rhine", "North Sea", "Basel", "Cologne"];
  expect(documents.map(({ metadata }) => metadata.entity)).toEqual(entities);
  expect(documents[0].metadata).toMatchObject({ entityId: "http://example.org/r1", part: 1, verified: true });
  for (const { text, metadata } of documents) {
    const [cited, sentences] = [JSON.parse(metadata.triples), JSON.parse(metadata.sentences)];
    expect(sentences.flatMap((sentence) => sentence.triples).sort()).toEqual([...cited.keys()]);
    for (const { start, end, triples: indexes } of sentences)
      for (const index of indexes)
        expect(text.slice(start, end).replace("2,850", "2850")).toContain(cited[index].object);
  }
});

test("LangChain's documents keep the text, the id and the citations", () => {
  const theirs = documents.map((document) => new Document(forLangChain(document)));
  expect(theirs.map(({ id, pageContent }) => [id, pageContent])).toEqual(documents.map(({ id, text }) => [id, text]));
  expect(citedTriples([...theirs, ...theirs])).toEqual(triples);
});

test("LlamaIndex's nodes keep them too, and embed and prompt with the text alone", () => {
  const nodes = documents.map((document) => new TextNode(forLlamaIndex(document)));
  expect(nodes.map((node) => node.id_)).toEqual(documents.map(({ id }) => id));
  for (const mode of [MetadataMode.EMBED, MetadataMode.LLM])
    expect(nodes.map((node) => node.getContent(mode))).toEqual(documents.map(({ text }) => text));
  expect(citedTriples(nodes)).toEqual(triples);
});

test("an id outlasts a change to the facts and to their order", async () => {
  const changed = triples.toReversed().map((triple) => ({ ...triple, object: `${triple.object} East` }));
  const again = await writeDocuments(engine, { triples: changed, check: false });
  expect(again.documents.map(({ id }) => id).sort()).toEqual(documents.map(({ id }) => id).sort());
  expect(again.documents.map(({ metadata }) => metadata.verified)).not.toContain(true);
});

test("every fact is in one document, of its own subject, within the size and under a UUID of its own", async () => {
  const subjects = fc.array(fc.constantFrom("Ada", "Bo", "Cy"), { maxLength: 20 });
  const property = fc.asyncProperty(subjects, fc.integer({ min: 1, max: 6 }), async (names, triplesPerDocument) => {
    const given = names.map((subject, index) => ({ subject, predicate: "owns", object: `boat ${index}` }));
    const written = (await writeDocuments(engine, { triples: given, triplesPerDocument, check: false })).documents;
    const cited = written.map(({ metadata }) => JSON.parse(metadata.triples));
    expect(
      cited
        .flat()
        .map(({ object }) => object)
        .sort(),
    ).toEqual(given.map(({ object }) => object).sort());
    for (const [index, own] of cited.entries()) {
      expect(own.length).toBeLessThanOrEqual(triplesPerDocument);
      expect(own.filter(({ subject }) => subject !== written[index].metadata.entity)).toEqual([]);
    }
    expect(new Set(written.map(({ id }) => z.uuid().parse(id))).size).toBe(written.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("what cannot be told is reported, is not cited, and costs no other document", async () => {
  const outcome = await writeDocuments(engine, {
    triples: [
      ["Ada", "pet", null],
      ["Ada", "home", "Leeds"],
      ["Bo", "pet", ""],
    ],
  });
  expect(citedTriples(outcome.documents)).toEqual([{ subject: "Ada", predicate: "home", object: "Leeds" }]);
  expect(outcome.skipped.map(({ what }) => what)).toEqual([
    expect.stringContaining("pet"),
    expect.stringContaining("Bo"),
  ]);
});

test("a model's failure stops the work that is left", async () => {
  const kgToText = vi.fn(() => Promise.reject(new GraphtellError("model_unavailable", "Gone.")));
  const many = Array.from({ length: 200 }, (_, index): [string, string, string] => [`Boat ${index}`, "port", "Oslo"]);
  await expect(writeDocuments({ kgToText }, { triples: many })).rejects.toThrow("Gone.");
  await new Promise(setImmediate);
  expect(kgToText.mock.calls.length).toBeLessThan(many.length / 2);
});

test("a bad size, and a document from elsewhere, are named", async () => {
  await expect(writeDocuments(engine, { triples, triplesPerDocument: 0 })).rejects.toThrow(/triplesPerDocument/);
  expect(() => citedTriples([documents[0], { metadata: {} }])).toThrow(/Document 2 cites no triples/);
});
