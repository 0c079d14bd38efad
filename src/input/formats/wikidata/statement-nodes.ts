import { type Draft, type Statement, Thing, type Value } from "../draft.js";
import { groupBy } from "../keys.js";
import { localName } from "../rdf/iri.js";
import { isNumber } from "../scalars.js";
import { type Claim, END, POINT_IN_TIME, ranked, REFERENCES, termOf } from "./claims.js";
import { wikidataDate } from "./dates.js";

const PROP = "http://www.wikidata.org/prop/";
const ONTOLOGY = "http://wikiba.se/ontology#";
const DERIVED_FROM = "http://www.w3.org/ns/prov#wasDerivedFrom";
/** The unit of a plain number. */
const ONE = "Q199";

const textOf = (value: Value): string => (value instanceof Thing ? value.id : value.value);
const valuesOf = (node: Value | undefined, predicate: string): Value[] =>
  (node instanceof Thing ? (node.statements ?? []) : []).flatMap((it) =>
    it.predicate.id === predicate ? it.object : [],
  );
const isUnknown = (value: Value) =>
  value instanceof Thing && (value.kind === "blank" || value.id.includes("/.well-known/genid/"));

/** `P6` from `p:P6`, or with a path such as `qualifier/`, from `pq:P6`. */
function propertyOf({ id }: Thing, path = ""): string | undefined {
  return id.startsWith(PROP + path) ? /^P\d+$/.exec(id.slice(PROP.length + path.length))?.[0] : undefined;
}

/** Wikidata's RDF keeps a claim's rank, qualifiers, unit and precision in nodes. They replace its bare `wdt:` triple. */
export function readStatementNodes(draft: Draft): void {
  const isLink = ({ predicate }: Statement) => propertyOf(predicate) !== undefined;
  const read = new Set<Thing>();
  for (const item of draft.iris.values()) {
    if (!item.id.includes("/entity/") || !item.statements?.some(isLink)) continue;
    const replaced = new Set<Statement>();
    const stated = new Set<string>();
    const claims = item.statements.filter(isLink).flatMap((link): Claim | [] => {
      const [property, node] = [propertyOf(link.predicate)!, link.object];
      const [value] = valuesOf(node, `${PROP}statement/${property}`);
      if (!value || !(node instanceof Thing)) return [];
      replaced.add(link);
      if (read.has(node)) return [];
      read.add(node);
      stated.add(`${property} ${textOf(value)}`);
      return claimOf(node, property, value, draft);
    });
    const others = item.statements.filter(
      (it) => !replaced.has(it) && !stated.has(`${propertyOf(it.predicate, "direct/")} ${textOf(it.object)}`),
    );
    const byProperty = groupBy(claims, ({ statement }) => statement.predicate.id);
    item.statements = [...others, ...[...byProperty.values()].flatMap(ranked)];
  }
  for (const node of read) node.statements = [];
}

function claimOf(node: Thing, property: string, value: Value, draft: Draft): Claim {
  const inFull = (plain: Value, path: string) => fullValue(plain, valuesOf(node, PROP + path), draft);
  const notes = node.statements!.flatMap(({ predicate, object }): Statement[] => {
    if (predicate.id === DERIVED_FROM) {
      return [...REFERENCES.keys()].flatMap((id) =>
        valuesOf(object, `${PROP}reference/${id}`).map((source) => ({ predicate: termOf(id, draft), object: source })),
      );
    }
    const id = propertyOf(predicate, "qualifier/");
    if (id === undefined) return [];
    const full = isUnknown(object) ? { value: "unknown" } : inFull(object, `qualifier/value/${id}`);
    return [{ predicate: termOf(id, draft), object: full }];
  });
  const timeOf = (id: string) =>
    valuesOf(node, `${PROP}qualifier/${id}`).map((it) => (isUnknown(it) ? "" : textOf(it)))[0];
  const [rank] = valuesOf(node, `${ONTOLOGY}rank`);
  const statement: Statement = {
    predicate: draft.iri(`${PROP}direct/${property}`),
    object: inFull(value, `statement/value/${property}`),
    notes,
    noise: isUnknown(value) ? "no_value" : undefined,
  };
  return {
    statement,
    rank: rank ? localName(textOf(rank)).replace(/Rank$/, "").toLowerCase() : "normal",
    end: timeOf(END),
    measuredAt: isNumber(textOf(value)) ? timeOf(POINT_IN_TIME) : undefined,
  };
}

/** A date with its precision, or a quantity with its unit, from the one of these value nodes that holds it. */
function fullValue(plain: Value, nodes: Value[], draft: Draft): Value {
  if (plain instanceof Thing) return plain;
  const part = (node: Value | undefined, local: string) => valuesOf(node, ONTOLOGY + local).map(textOf)[0];
  const holds = (node: Value) => [part(node, "timeValue"), part(node, "quantityAmount")].includes(plain.value);
  const node = nodes.length === 1 ? nodes[0] : nodes.find(holds);
  const unit = localName(part(node, "quantityUnit") ?? ONE);
  if (unit !== ONE) return { value: plain.value.replace(/^\+/, ""), unit: termOf(unit, draft) };
  return wikidataDate(plain.value, part(node, "timePrecision")) ?? plain;
}
