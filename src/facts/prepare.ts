import { GraphtellError } from "../core/errors.js";
import { mapValues, type Fact } from "./fact.js";
import { quote } from "../core/parse.js";
import type { Facts, Skipped, Triple, Warning } from "../core/schemas.js";
import { asTriple, isBlank, refuseBlank, unknownKeys } from "../core/triple-input.js";
import type { Edge } from "./plan/parts.js";
import { dateInWords } from "../core/language/dates.js";
import { isPredicateCode, looksWiki, predicateWords, spoken, wikiName } from "../core/language/labels.js";
import { Glossary } from "./wording/glossary.js";

/** A request's graph, in words. */
export interface Prepared {
  /** In input order, repeats included, each with the index of its fact. */
  triples: { triple: Triple & { inputIndex: number }; fact: number }[];
  /** Without repeats. */
  facts: Fact[];
  /** One for each fact. */
  edges: Edge[];
  skipped: Skipped[];
  warnings: Warning[];
}

const NAME_IT = "Give words in its place or in `glossary`, or read the graph with --labels.";

/** Its value is no date, even if it looks like one. */
const NAMES_A_CODE = /\b(id|identifier|code|version|sku|ref)$/i;

const readsAsWiki = (triples: readonly Triple[]): boolean =>
  triples.every(({ subject, subjectId }) => !/\s/.test(subject.trim()) && subjectId === undefined) &&
  triples.some(({ subject, object }) => looksWiki(subject) || looksWiki(object));

export function prepare({ triples: inputs, names = "auto", glossary: entries = {} }: Facts): Prepared {
  const given = inputs.map(asTriple);
  const wiki = names === "wiki" || (names === "auto" && readsAsWiki(given));
  const name = (value: string): string => (wiki ? wikiName(value.trim()) : value);
  const told = wiki ? spoken : names === "verbatim" ? String : dateInWords;
  const glossary = new Glossary(entries);
  const prepared: Prepared = {
    triples: [],
    facts: [],
    edges: [],
    skipped: unknownKeys(inputs),
    warnings: idsAsNames(given),
  };
  const known = new Map<string, number>();

  given.forEach((raw, inputIndex) => {
    const skip = (code: string, what: string, why: string): void =>
      void prepared.skipped.push({
        code,
        what: `triples[${inputIndex}]: ${what}`,
        why,
        ...(raw.id !== undefined && { id: raw.id }),
      });
    const [subject, predicate, object] = [name(raw.subject), predicateWords(raw.predicate), name(raw.object)];
    refuseBlank({ subject, predicate }, inputIndex);
    if (isBlank(object)) return skip("empty_object", `${subject} | ${predicate}`, "Its object is null or blank.");
    const { wording, object: meant } = glossary.apply({ subject, predicate, object: object.trim() }, raw);
    if (isPredicateCode(raw.predicate) && !wording)
      return skip("opaque_id", `${subject} | ${raw.predicate} | ${object}`, `Its predicate is an id. ${NAME_IT}`);

    const qualifiers = raw.qualifiers
      ?.map((qualifier) => ({ predicate: predicateWords(qualifier.predicate), object: name(qualifier.object) }))
      .filter((qualifier) => {
        const isEmpty = isBlank(qualifier.predicate) || isBlank(qualifier.object);
        if (isEmpty)
          skip(
            "empty_qualifier",
            `${qualifier.predicate} | ${qualifier.object}`,
            "The qualifier is blank. Its triple is kept.",
          );
        return !isEmpty;
      });
    const worded = { subject, predicate, object, ...(qualifiers && { qualifiers }) };
    const edge = { subject: raw.subjectId ?? subject.trim(), predicate, object: raw.objectId ?? object.trim() };
    const key = JSON.stringify([edge, subject.trim(), object.trim(), wording, qualifiers ?? []]);
    if (!known.has(key)) {
      known.set(key, prepared.facts.length);
      const fact = mapValues({ ...worded, object: meant }, (value) => told(value.trim()));
      prepared.facts.push({ ...fact, ...(NAMES_A_CODE.test(predicate) && { object: meant }), wording, wiki });
      prepared.edges.push(edge);
    }
    prepared.triples.push({ triple: { ...raw, ...worded, inputIndex }, fact: known.get(key) as number });
  });

  prepared.warnings.push(...glossary.warnings());
  if (prepared.facts.length > 0) return prepared;
  const { skipped } = prepared;
  const cause = inputs.length === 0 ? "has no triples" : "has only triples whose objects are null or blank";
  const message = skipped.some(({ code }) => code === "opaque_id")
    ? `Nothing is left to describe: each predicate with an object is an id, such as P31. ${NAME_IT}`
    : `The graph ${cause}. Give at least one, such as ["Oslo", "country", "Norway"].`;
  throw new GraphtellError("invalid_graph", message, { details: { skipped } });
}

/** A request's triples are taken as words. Ids that came through a reader were named, or judged to be names. */
function idsAsNames(triples: readonly Triple[]): Warning[] {
  const found = triples.find(({ subject, id }) => id === undefined && /^(Q\d+$|<?https?:\/\/)/.test(subject));
  if (!found) return [];
  const message = `The subject ${quote(found.subject)} looks like an id, and is told as it is. Give a name, or read the graph as a file, with labels.`;
  return [{ code: "id_as_name", message }];
}
