import { z } from "zod";
import { isRecord, parseRequest } from "../../../core/parse.js";
import type { Draft, Statement, Value } from "../draft.js";
import { localName } from "../rdf/iri.js";
import type { Reason } from "../skips.js";
import { termOf } from "../wikidata/claims.js";
import { dateOf } from "../wikidata/dates.js";

export const Snak = z.object({
  snaktype: z.string().optional(),
  datatype: z.string().optional(),
  datavalue: z.object({ type: z.string(), value: z.unknown() }).optional(),
});
export type Snak = z.infer<typeof Snak>;

const Item = z.object({ id: z.string().optional(), "numeric-id": z.string().optional() });
const Text = z.object({ text: z.string(), language: z.string() });
const Quantity = z.object({ amount: z.string(), unit: z.string() });
const Time = z.object({ time: z.string().regex(/^[+-]?\d+-\d\d-\d\d/), precision: z.coerce.number() });
const Place = z.object({ latitude: z.coerce.number(), longitude: z.coerce.number() });

const NOISY_TYPES = new Map<string | undefined, Reason>([
  ["external-id", "external_id"],
  ["commonsMedia", "media"],
  ...["geo-shape", "tabular-data", "math", "musical-notation"].map((type) => [type, "machine_data"] as const),
]);

/** A string that sorts by time, as far as the years of our era go. */
export function timeOf(snak?: Snak): string | undefined {
  const value = snak?.datavalue?.value;
  return isRecord(value) && typeof value.time === "string" ? value.time.replace(/^\+0*(?=\d{4})/, "") : undefined;
}

export function statementOf(property: string, { datatype, datavalue }: Snak, draft: Draft): Statement {
  const predicate = draft.iri(property);
  const object = datavalue && valueOf(datavalue, draft);
  if (object) return { predicate, object, noise: NOISY_TYPES.get(datatype) };
  return { predicate, object: { value: "" }, noise: datavalue ? "unsupported" : "no_value" };
}

function valueOf({ type, value }: { type: string; value?: unknown }, draft: Draft): Value | undefined {
  const read = <Schema extends z.ZodType>(schema: Schema) => parseRequest(schema, value, ["datavalue", "value"]);
  switch (type) {
    case "string":
      return { value: read(z.string()) };
    case "wikibase-entityid":
      return draft.iri(read(Item).id ?? `Q${read(Item)["numeric-id"]}`);
    case "monolingualtext":
      return { value: read(Text).text, language: read(Text).language };
    case "time":
      return dateOf(read(Time).time, read(Time).precision);
    case "quantity": {
      const { amount, unit: address } = read(Quantity);
      const unit = address === "1" ? undefined : termOf(localName(address), draft);
      return { value: amount.replace(/^\+/, ""), unit };
    }
    case "globecoordinate": {
      const { latitude, longitude } = read(Place);
      const degrees = (angle: number, sides: string) =>
        `${Number(Math.abs(angle).toFixed(4))}° ${sides[Number(angle < 0)]}`;
      return { value: `${degrees(latitude, "NS")}, ${degrees(longitude, "EW")}` };
    }
  }
}
