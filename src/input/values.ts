import { type Draft, type Literal, type Statement, Thing } from "./formats/draft.js";
import { isSchemaOrg, RDF, wikidataId } from "./formats/rdf/iri.js";
import { wikidataDate } from "./formats/wikidata/dates.js";
import { dbpediaMeasure, withDatedPopulation, withYearZero } from "./dbpedia.js";
import { literalText, withUnit } from "./literals.js";
import type { Names } from "./names.js";
import { keyOf } from "./predicates.js";
import { hoursText, schemaValue } from "./schema-org.js";

const PRICES = ["price", "lowprice", "highprice", "minprice", "maxprice", "basesalary"];
const AMOUNTS = ["value", "numericvalue", "numericalvalue", "amount", "minvalue", "maxvalue"];
const UNITS = ["unittext", "unitcode", "unit", "hasunit", "units"];
const CURRENCIES = ["pricecurrency", "salarycurrency", "currency"];
const ADDRESS = ["streetaddress", "addresslocality", "addressregion", "postalcode", "addresscountry"];
const PARTS = new Set([...AMOUNTS, ...UNITS, ...CURRENCIES, ...ADDRESS, "bestrating", "opens", "populationasof"]);

/** The commonest of the UN/CEFACT codes that schema.org uses. */
const UNIT_CODES = new Map(
  Object.entries({
    ...{ KGM: "kg", GRM: "g", MGM: "mg", TNE: "tonne", LBR: "lb", ONZ: "oz", MTR: "m", CMT: "cm", MMT: "mm" },
    ...{ KMT: "km", INH: "inch", FOT: "foot", SMI: "mile", MTK: "square metre", FTK: "square foot", LTR: "litre" },
    ...{ MLT: "ml", SEC: "second", MIN: "minute", HUR: "hour", DAY: "day", WEE: "week", MON: "month", ANN: "year" },
    ...{ CEL: "°C", FAH: "°F", WTT: "W", KWT: "kW", KWH: "kWh", VLT: "V", KMH: "km/h", P1: "percent" },
  }),
);

/** The predicate under which a node's own value is stated. */
export const VALUE = `${RDF}value`;

/** A literal in words; undefined if its unit has no name, since the number alone would mislead. */
export function valueText(predicate: Thing, literal: Literal, names: Names): string | undefined {
  const date = literal.value.includes("T00:") && wikidataId(predicate.id) ? wikidataDate(literal.value) : undefined;
  const text = literalText(date || withYearZero(predicate, literal));
  if (literal.unit) {
    const unit = names.ofTerm(literal.unit);
    return unit && withUnit(text, unit);
  }
  return isSchemaOrg(predicate.id) ? schemaValue(predicate, text) : (dbpediaMeasure(predicate, text) ?? text);
}

/** Joins the statements that are parts of one value: an amount and its unit, a rating and its scale, an address. */
export function joinParts(statements: Statement[], draft: Draft, names: Names): Statement[] {
  if (!statements.some(({ predicate }) => PARTS.has(keyOf(predicate)))) return statements;
  const textOf = ({ object }: Statement) => (object instanceof Thing ? names.ofTerm(object) : literalText(object));
  const withKeys = (keys: string[]) =>
    keys.flatMap((key) => statements.filter((it) => keyOf(it.predicate) === key && textOf(it)));
  const changes = new Map<Statement, Statement[]>();
  const put = (old: Statement, value: string, predicate = old.predicate) =>
    changes.set(old, [{ ...old, predicate, object: { value } }]);
  const absorb = (parts: Statement[]) => parts.forEach((part) => changes.has(part) || changes.set(part, []));

  const [currencies, units] = [withKeys(CURRENCIES), withKeys(UNITS)];
  const currency = currencies.length === 1 ? textOf(currencies[0]!) : undefined;
  const unit = units[0] && (UNIT_CODES.get(textOf(units[0])!) ?? textOf(units[0]));
  const measured = (amount: string) => {
    if (currency) return `${amount} ${currency}${unit ? ` per ${unit.toLowerCase()}` : ""}`;
    return unit ? withUnit(amount, unit) : amount;
  };
  const prices = currency ? withKeys(PRICES).filter(({ object }) => !(object instanceof Thing)) : [];
  const amounts = withKeys(AMOUNTS).filter(({ object }) => !(object instanceof Thing));
  const [[least], [most]] = [withKeys(["minvalue"]), withKeys(["maxvalue"])];
  for (const price of prices) put(price, measured(textOf(price)!));
  for (const amount of amounts) {
    const isValue = /value$/.test(keyOf(amount.predicate)) && amount !== least && amount !== most;
    put(amount, measured(textOf(amount)!), isValue ? draft.iri(VALUE) : amount.predicate);
  }
  if (least && most) {
    put(least, measured(`${textOf(least)} to ${textOf(most)}`), draft.iri(VALUE));
    changes.set(most, []);
  }
  if (prices.length + amounts.length > 0) absorb([...(currency ? currencies : []), ...units]);

  const [[rating], [best]] = [withKeys(["ratingvalue"]), withKeys(["bestrating"])];
  if (rating && best) {
    put(rating, `${textOf(rating)} out of ${textOf(best)}`);
    absorb([best]);
  }
  const address = withKeys(ADDRESS);
  if (address.length > 0) {
    const nameOf = (part: Statement) => (part.object instanceof Thing ? names.of(part.object) : textOf(part));
    put(address[0]!, address.map(nameOf).join(", "), draft.attribute("address"));
    absorb(address);
  }
  const [[opens], [closes], days] = [withKeys(["opens"]), withKeys(["closes"]), withKeys(["dayofweek"])];
  if (opens && closes && isSchemaOrg(opens.predicate.id)) {
    const named = days.map(({ object }) => (object instanceof Thing ? object.id : object.value));
    put(opens, hoursText(named, textOf(opens)!, textOf(closes)!), draft.iri(VALUE));
    absorb([closes, ...days]);
  }
  const joined = statements.flatMap((statement) => changes.get(statement) ?? statement);
  return withDatedPopulation(joined, draft.attribute("as of"));
}
