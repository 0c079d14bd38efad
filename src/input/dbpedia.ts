import { type Literal, type Statement, Thing } from "./formats/draft.js";
import { DBPEDIA } from "./formats/rdf/iri.js";
import { durationText, withUnit } from "./literals.js";
import { keyOf } from "./predicates.js";

const ONTOLOGY = `${DBPEDIA}ontology/`;

/** In the largest of the units that the amount fills. The first is the one that it is given in. */
const scaled = (units: Record<string, number>) => (amount: number) => {
  const sizes = Object.entries(units);
  const [unit, size] = sizes.findLast(([, size]) => amount >= size) ?? sizes[0]!;
  return withUnit(String(Number((amount / size).toPrecision(15))), unit);
};

const inSeconds = (amount: number) =>
  durationText(`PT${Math.floor(amount / 3600)}H${Math.floor(amount / 60) % 60}M${Number((amount % 60).toFixed(3))}S`);

/** The ontology fixes a unit for each of these, and its values leave the unit out. */
const MEASURES = new Map(
  Object.entries({
    "height elevation width depth minimumElevation maximumElevation prominence": scaled({ metre: 1 }),
    length: (amount: number) => scaled(amount < 10_000 ? { metre: 1 } : { metre: 1, kilometre: 1e3 })(amount),
    "area areaTotal areaLand areaWater areaUrban areaMetro floorArea": scaled({
      "square metre": 1,
      "square kilometre": 1e6,
    }),
    "weight mass": scaled({ gram: 1, kilogram: 1e3 }),
    frequency: scaled({ Hz: 1, kHz: 1e3, MHz: 1e6 }),
    populationDensity: scaled({ "people per square kilometre": 1 }),
    "runtime timeInSpace": inSeconds,
  }).flatMap(([locals, inWords]) => locals.split(" ").map((local) => [ONTOLOGY + local, inWords] as const)),
);

/** Undefined unless the number is one whose unit DBpedia implies. */
export function dbpediaMeasure(predicate: Thing, text: string): string | undefined {
  const inWords = MEASURES.get(predicate.id);
  return inWords && /^-?\d+(\.\d+)?$/.test(text) && Number(text) !== 0 ? inWords(Number(text)) : undefined;
}

/** DBpedia has no year 0, so its -0044 is 44 BC. */
export function withYearZero(predicate: Thing, literal: Literal): Literal {
  if (!predicate.id.startsWith(DBPEDIA) || !/#(date|gYear)/.test(literal.datatype ?? "")) return literal;
  const shifted = (_: string, year: string) => `-${String(Math.max(0, Number(year) - 1)).padStart(4, "0")}`;
  return { ...literal, value: literal.value.replace(/^-(\d+)/, shifted) };
}

export const isFromInfobox = (predicateId: string): boolean => predicateId.startsWith(`${DBPEDIA}property/`);

/** Each of these adds nothing to the one that it names. */
const IMPLIED_BY = new Map(
  Object.entries({
    ...{ utcoffset: "timezone", birthyear: "birthdate", deathyear: "deathdate", foundingyear: "foundingdate" },
    ...{ openingyear: "openingdate", formationyear: "formationdate" },
  }),
);

/** DBpedia states much twice: raw from the infobox and mapped to its ontology, and with and without a unit. */
export function dbpediaRepeats(statements: Statement[]): Set<Statement> {
  const quality = ({ predicate: { id } }: Statement) => (isFromInfobox(id) ? 0 : id.split("/").length);
  const marks = ({ predicate, object }: Statement) => [keyOf(predicate), ...(object instanceof Thing ? [object] : [])];
  const own = statements.filter(
    ({ predicate }) => predicate.id.startsWith(DBPEDIA) && !keyOf(predicate).startsWith("wikipage"),
  );
  const best = new Map<string | Thing | undefined, number>();
  for (const statement of own) {
    for (const mark of marks(statement)) best.set(mark, Math.max(best.get(mark) ?? 0, quality(statement)));
  }
  const isRepeat = (statement: Statement) =>
    marks(statement).some((mark) => best.get(mark)! > quality(statement)) ||
    best.has(IMPLIED_BY.get(keyOf(statement.predicate)));
  return new Set(own.filter(isRepeat));
}

/** A population's date is a statement of its own, and reads as a qualifier. */
export function withDatedPopulation(statements: Statement[], asOf: Thing): Statement[] {
  const only = (local: string) => {
    const found = statements.filter(({ predicate }) => predicate.id === ONTOLOGY + local);
    return found.length === 1 ? found[0] : undefined;
  };
  const [population, date] = [only("populationTotal"), only("populationAsOf")];
  if (!population || !date) return statements;
  const dated = { ...population, notes: [...(population.notes ?? []), { predicate: asOf, object: date.object }] };
  return statements.flatMap((statement) => (statement === date ? [] : statement === population ? dated : statement));
}
