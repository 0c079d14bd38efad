import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { GraphtellError, messageOf } from "../core/errors.js";
import type { ConceptEdge } from "../core/story.js";
import { readLines } from "../formats/lines.js";
import { wordsOf } from "../text/concepts.js";

const FORMS =
  "Give ConceptNet's assertions file, or lines of a head, a relation, a tail and perhaps a weight, with tabs between.";
const ENGLISH_TERM = /^\/c\/en\/([^/]+)/;
const ONE_WORD = /^\p{L}+$/u;

/** Streams the assertions between English terms, from the official file or a list. Either may be gzipped. */
export async function* readAssertions(file: string): AsyncGenerator<ConceptEdge, void> {
  let line = 0;
  try {
    for await (const text of file.endsWith(".gz") ? gunzippedLines(file) : readLines(file)) {
      line++;
      if (text.trim() === "") continue;
      const cells = text.split("\t").map((cell) => cell.trim());
      const edge = text.includes("\t/r/") && cells.length === 5 ? official(cells) : listed(cells);
      if (edge) yield edge;
    }
  } catch (cause) {
    if (cause instanceof GraphtellError) throw cause;
    const place = line > 0 ? `${file}, line ${line}` : file;
    throw new GraphtellError("invalid_file", `Cannot read ${place}: ${messageOf(cause)}. ${FORMS}`, { cause });
  }
}

/** The pipeline hands an error on to its last stream, so its callback has nothing to do. */
const gunzippedLines = (file: string): AsyncIterable<string> =>
  createInterface({ input: pipeline(createReadStream(file), createGunzip(), () => {}), crlfDelay: Infinity });

function official([, relation, start, end, about]: string[]): ConceptEdge | undefined {
  const [head, tail] = [ENGLISH_TERM.exec(start!)?.[1], ENGLISH_TERM.exec(end!)?.[1]];
  if (!head || !tail) return undefined;
  return { head, relation: relation!.slice("/r/".length), tail, weight: JSON.parse(about!).weight ?? 1 };
}

function listed([head, relation, tail, weight, ...rest]: string[]): ConceptEdge {
  if (!head || !relation || !tail || rest.length > 0) throw new Error("it is not an assertion");
  if (weight && Number.isNaN(Number(weight))) throw new Error("its fourth column is not a weight");
  return { head, relation, tail, weight: Number(weight || 1) };
}

/** The assertions that a walk can use: those between two single words, as lemmas. */
export async function* readConceptEdges(file: string): AsyncGenerator<ConceptEdge, void> {
  const lemmas = new Map<string, string>();
  const lemmaOf = (term: string) => lemmas.get(term) ?? lemmas.set(term, wordsOf(term)[0]?.lemma ?? term).get(term)!;
  for await (const edge of readAssertions(file)) {
    if (!ONE_WORD.test(edge.head) || !ONE_WORD.test(edge.tail) || edge.weight <= 0) continue;
    const [head, tail] = [lemmaOf(edge.head), lemmaOf(edge.tail)];
    if (head !== tail) yield { ...edge, head, tail };
  }
}
