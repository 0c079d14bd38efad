import { z } from "zod";
import { isRecord, parseRequest } from "../../../core/parse.js";
import type { Draft, Literal, Statement, Thing } from "../draft.js";
import { localName, XSD } from "../rdf/iri.js";
import type { Reason } from "../skips.js";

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

/** The commonest units need no labels file. */
const UNITS = new Map(
  Object.entries({
    ...{ Q11573: "metre", Q828224: "kilometre", Q174728: "centimetre", Q712226: "square kilometre" },
    ...{ Q35852: "hectare", Q11570: "kilogram", Q11574: "second", Q7727: "minute", Q577: "year" },
    ...{ Q11229: "percent", Q4916: "euro", Q4917: "United States dollar" },
  }),
);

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

function valueOf({ type, value }: { type: string; value?: unknown }, draft: Draft): Thing | Literal | undefined {
  const read = <Schema extends z.ZodType>(schema: Schema) => parseRequest(schema, value, ["datavalue", "value"]);
  switch (type) {
    case "string":
      return { value: read(z.string()) };
    case "wikibase-entityid":
      return draft.iri(read(Item).id ?? `Q${read(Item)["numeric-id"]}`);
    case "monolingualtext":
      return { value: read(Text).text, language: read(Text).language };
    case "time":
      return dateOf(read(Time));
    case "quantity": {
      const { amount, unit: address } = read(Quantity);
      const unit = address === "1" ? undefined : draft.iri(localName(address));
      if (unit) unit.label ??= UNITS.get(unit.id);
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

const PRECISION = { millennium: 6, century: 7, decade: 8, year: 9, month: 10 };
const ORDINALS: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };
const ordinal = (count: number) =>
  `${count}${ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(count)] ?? "th"}`;

/** No more of a date than is known: Wikidata pads a year out to a day. */
function dateOf({ time, precision }: z.infer<typeof Time>): Literal {
  const [, sign, digits, month, day] = /^(?:\+|(-))?(\d+)-(\d\d)-(\d\d)/.exec(time)!;
  const [year, era] = [Number(digits), sign ? " BC" : ""];
  if (precision < PRECISION.millennium) return { value: `about ${year.toLocaleString("en")}${era}` };
  if (precision === PRECISION.millennium) return { value: `${ordinal(Math.ceil(year / 1000))} millennium${era}` };
  if (precision === PRECISION.century) return { value: `${ordinal(Math.ceil(year / 100))} century${era}` };
  if (precision === PRECISION.decade) return { value: `${year - (year % 10)}s${era}` };
  const padded = `${sign ?? ""}${String(year).padStart(4, "0")}`;
  if (precision === PRECISION.year || month === "00") return { value: padded, datatype: `${XSD}gYear` };
  if (precision === PRECISION.month || day === "00")
    return { value: `${padded}-${month}`, datatype: `${XSD}gYearMonth` };
  return { value: `${padded}-${month}-${day}`, datatype: `${XSD}date` };
}
