import { GraphtellError } from "../core/errors.js";
import { quote } from "../core/parse.js";
import type { Facts, Skipped, Triple, Warning } from "../core/schemas.js";
import { unknownKeys } from "../core/triple-input.js";
import { type FramedFact, isFlag, isKind } from "./fact.js";
import { isFigure } from "./text/tokens.js";
import type { Edge } from "./plan/parts.js";
import { wordsOf } from "./wording/fact-of.js";
import { nameIt, wordGraph, type Row } from "./wording/graph.js";
import { isDated } from "./wording/values.js";

/** A request's graph, in words. */
export interface Prepared {
  /** In input order, repeats included, each with the index of its fact. */
  triples: { triple: Triple & { inputIndex: number }; fact: number }[];
  /** Without repeats. */
  facts: FramedFact[];
  /** One for each fact. */
  edges: Edge[];
  skipped: Skipped[];
  warnings: Warning[];
}

export function prepare(request: Facts): Prepared {
  const inputs = request.triples;
  const graph = wordGraph(request);
  const prepared: Prepared = {
    triples: [],
    facts: [],
    edges: [],
    skipped: [...(request.skipped ?? []), ...unknownKeys(inputs), ...graph.skipped],
    warnings: [...idsAsNames(graph.rows.map(({ triple }) => triple)), ...graph.warnings],
  };
  const known = new Map<string, number>();
  const factOfRow = new Map<Row, number>();

  for (const row of graph.rows.filter(({ toldBy }) => !toldBy)) {
    const { triple, fact } = row;
    const [subject, object] = [triple.subject.trim(), triple.object.trim()];
    const [from, to, { predicate }] = [triple.subjectId ?? subject, triple.objectId ?? object, fact];
    const key = JSON.stringify([from, predicate, to, subject, object, fact.frame, ...(fact.qualifiers ?? [])]);
    if (!known.has(key)) {
      known.set(key, prepared.facts.length);
      prepared.facts.push(fact);
      const sort = isDated(row.kind) ? "date" : sortOf(fact);
      prepared.edges.push({
        subject: from,
        predicate,
        object: to,
        sort,
        isLiteral: sort !== "words",
        isKind: isKind(fact),
      });
    }
    factOfRow.set(row, known.get(key) as number);
  }
  prepared.triples = graph.rows.map((row) => {
    const { triple, inputIndex } = row;
    const qualifiers = triple.qualifiers?.map((qualifier) => ({
      predicate: wordsOf(qualifier),
      object: qualifier.object,
    }));
    // A spread that gains a key takes V8 many times as long.
    const told = Object.assign({}, triple, { predicate: wordsOf(triple) }, qualifiers && { qualifiers }, {
      inputIndex,
    });
    return { triple: told, fact: factOfRow.get(row.toldBy ?? row) as number };
  });

  if (prepared.facts.length > 0) return prepared;
  const { skipped } = prepared;
  const denied = graph.skipped.find(({ code }) => code === "negated" || code === "unclear");
  if (denied) {
    const message = `Nothing is left to describe: all was set aside, such as ${denied.what}. ${denied.why}`;
    throw new GraphtellError("invalid_graph", message, { details: { skipped } });
  }
  const cause = inputs.length === 0 ? "has no triples" : "has only triples whose objects are null or blank";
  const message = skipped.some(({ code }) => code === "opaque_id")
    ? `Nothing is left to describe: each predicate with an object is an id, such as P31. ${nameIt()}`
    : `The graph ${cause}. Give at least one, such as ["Oslo", "country", "Norway"].`;
  throw new GraphtellError("invalid_graph", message, { details: { skipped } });
}

function sortOf(fact: FramedFact): string {
  if (isFlag(fact)) return "flag";
  if (!isFigure(fact.object)) return "words";
  const [, unit] = /^[\d.,]+ (\D{1,12})$/.exec(fact.object) ?? [];
  return unit ? `measure in ${unit}` : "figure";
}

/** A request's triples are taken as words. Ids that came through a reader were named, or judged to be names. */
function idsAsNames(triples: readonly Triple[]): Warning[] {
  const found = triples.find(({ subject, id }) => id === undefined && /^(Q\d+$|<?https?:\/\/)/.test(subject));
  if (!found) return [];
  const message = `The subject ${quote(found.subject)} looks like an id, and is told as it is. Give a name, or read the graph as a file, with labels.`;
  return [{ code: "id_as_name", message }];
}
