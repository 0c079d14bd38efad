import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import { spelt } from "../../core/spelling.js";
import type { ParseOptions } from "../formats/draft.js";
import type { ReadOptions } from "../options.js";

export type DatabaseOptions = ParseOptions & Pick<ReadOptions, "entity" | "depth">;

/** The most triples or relationships that are fetched round the entities. */
export const NEIGHBOURHOOD_LIMIT = 100_000;
const IDS_SHOWN = 5;

export function checkNeighbourhood(size: number): void {
  if (size <= NEIGHBOURHOOD_LIMIT) return;
  const message = `The neighbourhood is past the limit of ${NEIGHBOURHOOD_LIMIT.toLocaleString("en")} links. Lower ${spelt("depth")}, where 0 is the entity's own facts, or select with ${spelt("query")}.`;
  throw new GraphtellError("input_too_long", message);
}

/** A password in a URL would show in messages, and in the list of processes. */
export function checkedUrl(text: string, schemes: RegExp, example: string, variables: string): URL {
  const url = URL.parse(text);
  if (url?.host && schemes.test(url.protocol) && !url.username && !url.password) return url;
  const message = `The database's URL is malformed, or has a user name. Give one such as ${example}, and put credentials in ${variables}.`;
  throw new GraphtellError("invalid_request", message);
}

/** The one id that a search for an entity found. `next` says what else to try. */
export function onlyMatch(ids: string[], entity: string, database: string, next: string): string {
  if (ids.length === 1) return ids[0]!;
  if (ids.length === 0)
    throw new GraphtellError("invalid_graph", `${database} has nothing called ${quote(entity)}. ${next}`);
  const some = ids.toSorted().slice(0, IDS_SHOWN).join(" or ");
  const message = `Several things in ${database} are called ${quote(entity)}. Give ${spelt("entity")} an id, such as ${some}.`;
  throw new GraphtellError("invalid_request", message);
}

export const foundNothing = (database: string, next: string): GraphtellError =>
  new GraphtellError("invalid_graph", `The query found nothing in ${database}. ${next}`);
