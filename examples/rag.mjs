// From a graph to cited chunks, and from a model's answer back to the facts.
//   node examples/rag.mjs [GRAPH QUESTION ANSWER...]
import { fileURLToPath } from "node:url";
import { citedTriples, createEngine, readGraph, writeDocuments } from "graphtell";

const SAMPLE = [
  fileURLToPath(new URL("rivers.ttl", import.meta.url)),
  "Which cities does the Rhine flow through?",
  "The Rhine flows through Basel and Cologne.",
  "The Rhine flows through Basel and Vienna.",
];
const [file, question, ...answers] = process.argv.length > 2 ? process.argv.slice(2) : SAMPLE;

const engine = await createEngine();
try {
  const { triples } = await readGraph(file);
  const { documents } = await writeDocuments(engine, { triples });

  // Your vector store goes here. This stand-in takes the documents whose entity the question names.
  const retrieved = documents.filter(({ metadata }) => question.includes(metadata.entity));
  for (const { text } of retrieved) console.log(`Retrieved: ${text}`);

  // Your model's answers go here. One need not use every fact, but all that it says must be backed.
  for (const text of answers) {
    const verdict = await engine.verify({ triples: citedTriples(retrieved), text, coverage: "any" });
    console.log(`${verdict.verified ? "Supported" : "Not supported"}: ${text}`);
    for (const { stated, subject, predicate, object, id } of verdict.triples)
      if (stated) console.log(`  cites ${subject} | ${predicate} | ${object} (${id})`);
    for (const { message } of verdict.faults) console.log(`  ${message}`);
  }
} finally {
  await engine.close();
}
