import { groupBy } from "../../../core/group-by.js";
import { isRecord } from "../../../core/parse.js";
import type { Json } from "../scalars.js";

/** A statement of Wikibase's REST API, as its other exports write it. Any other value is left as it is. */
export function asClassicClaim(statement: unknown): unknown {
  if (!isRecord(statement) || !isRecord(statement.property)) return statement;
  const given = [statement.qualifiers].flat().filter(isRecord);
  const byProperty = groupBy(given, ({ property }) => String(isRecord(property) && property.id));
  const qualifiers = Object.fromEntries([...byProperty].map(([id, own]) => [id, own.map(snakOf)]));
  return { ...statement, mainsnak: snakOf(statement), qualifiers };
}

const VALUE_TYPES = new Map<unknown, string>(
  Object.entries({
    ...{ time: "time", quantity: "quantity", monolingualtext: "monolingualtext" },
    "globe-coordinate": "globecoordinate",
  }),
);

function snakOf({ property, value }: Json): Json {
  const datatype = isRecord(property) ? (property.data_type ?? property["data-type"] ?? undefined) : undefined;
  const { type: snaktype, content } = isRecord(value) ? value : ({} as Json);
  if (content === undefined) return { snaktype, datatype };
  const datavalue = String(datatype).startsWith("wikibase-")
    ? { type: "wikibase-entityid", value: { id: content } }
    : { type: VALUE_TYPES.get(datatype) ?? "string", value: content };
  return { snaktype, datatype, datavalue };
}
