import { GraphtellError } from "../../../core/errors.js";
import type { Draft } from "../../formats/draft.js";
import { QuadReader } from "../../formats/rdf/quads.js";
import { addSolutions } from "../../formats/sparql.js";
import { type DatabaseOptions, foundNothing } from "../common.js";
import { Endpoint } from "./endpoint.js";
import { findEntity } from "./entity.js";
import { fetchLabels } from "./labels.js";
import { Neighbourhood } from "./neighbourhood.js";
import { constructAll, selectAll } from "./pages.js";
import { formOf } from "./query-text.js";

/** Reads a query's results from an endpoint, or without a query the entities' neighbourhood. */
export async function readSparql(
  url: string,
  query: string | undefined,
  draft: Draft,
  options: DatabaseOptions,
): Promise<void> {
  const endpoint = new Endpoint(url);
  const { entity = [], depth = 1, lang } = options;
  if (query !== undefined) {
    await addResults(endpoint, query, draft, options);
    await fetchLabels(endpoint, draft.iris.keys(), draft, lang);
    return;
  }
  draft.entities = [];
  for (const name of [entity].flat()) draft.entities.push(await findEntity(endpoint, name, lang));
  await new Neighbourhood(endpoint, draft).fetch(draft.entities, depth, lang);
}

async function addResults(endpoint: Endpoint, query: string, draft: Draft, options: DatabaseOptions): Promise<void> {
  const form = formOf(query);
  if (form === "SELECT") {
    const { variables, solutions } = await selectAll(endpoint, query);
    if (solutions.length > 0) return addSolutions(variables, solutions, endpoint.name, draft, options);
  } else if (form === "CONSTRUCT" || form === "DESCRIBE") {
    const reader = new QuadReader(draft);
    for (const quad of await constructAll(endpoint, query)) reader.add(quad);
    if (draft.size > 0) return;
  } else {
    throw new GraphtellError("invalid_request", "The query gives no facts. Give a SELECT, a CONSTRUCT or a DESCRIBE.");
  }
  throw foundNothing(endpoint.name, "Check its prefixes, and reach a named graph with FROM or GRAPH.");
}
