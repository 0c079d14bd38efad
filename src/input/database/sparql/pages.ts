import type { Quad } from "n3";
import { checkRecords, READ_LIMITS } from "../../formats/limits.js";
import type { Solution } from "../../formats/sparql-groups.js";
import type { Endpoint, Results } from "./endpoint.js";
import { Query } from "./query-text.js";

/** No server's own limit is taken to be below this. */
const LEAST_CAP = 100;

/**
 * All of a SELECT's results. Many servers cut an answer at a limit of their own and say nothing, so it asks whether
 * more follow, and only then pages: each page costs the server a sort.
 */
export async function selectAll(endpoint: Endpoint, query: string): Promise<Results> {
  const select = new Query(query);
  const first = await endpoint.select(query);
  const size = first.solutions.length;
  if (size < LEAST_CAP || size >= select.limit) return first;
  if ((await endpoint.select(select.after(size, 1))).solutions.length === 0) return first;

  const solutions: Solution[] = [];
  for (let isFull = true; isFull && solutions.length < select.limit;) {
    const page = await endpoint.select(select.page(first.variables, solutions.length, size));
    if (page.solutions.some((solution) => solution.some((term) => term?.termType === "BlankNode"))) {
      const why = "and blank nodes cannot be matched between answers. Raise the server's limit, or ask for less.";
      throw endpoint.failure(`sends ${size} results at a time, ${why}`);
    }
    for (const solution of page.solutions) checkRecords(endpoint.name, solutions.push(solution));
    isFull = page.solutions.length === size;
  }
  if (solutions.length <= size) throw endpoint.failure(`sends only ${size} results, even in pages. Ask for less.`);
  return { variables: first.variables, solutions };
}

/**
 * All of a CONSTRUCT's or a DESCRIBE's triples. LIMIT and OFFSET count solutions and not triples, so these cannot be
 * paged. An answer was cut if one that starts later holds something new.
 */
export async function constructAll(endpoint: Endpoint, text: string): Promise<Quad[]> {
  const query = new Query(text);
  const quads = await endpoint.construct(text);
  if (quads.length < LEAST_CAP || query.limit <= LEAST_CAP) return quads;
  const keyOf = ({ subject, predicate, object }: Quad) =>
    [subject, predicate, object].map((term) => (term.termType === "BlankNode" ? "_" : term.id)).join(" ");
  const known = new Set(quads.map(keyOf));
  const later = await endpoint.construct(query.after(LEAST_CAP, READ_LIMITS.statements));
  if (later.every((quad) => known.has(keyOf(quad)))) return quads;
  throw endpoint.failure("cut the graph at its own limit. Write the query as SELECT ?s ?p ?o, which is read in pages.");
}
