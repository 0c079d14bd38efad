import { GraphtellError } from "../core/errors.js";
import { quote } from "../core/parse.js";
import type { Triple } from "../core/schemas.js";
import { spelt } from "../core/spelling.js";
import { groupBy, shortKey } from "./formats/keys.js";
import { iriIn, localName, SKOS } from "./formats/rdf/iri.js";
import type { Reason, Skips } from "./formats/skips.js";
import { TYPE } from "./predicates.js";

export const subjectOf = (triple: Triple): string => shortKey(triple.subjectId ?? triple.subject);
export const objectOf = (triple: Triple): string => shortKey(triple.objectId ?? triple.object);

function keep(triples: Triple[], isKept: (triple: Triple) => boolean, code: Reason, skips: Skips): Triple[] {
  return triples.filter((triple) => {
    if (isKept(triple)) return true;
    const { subject, predicate, object, id } = triple;
    skips.add(code, code === "repeat" ? predicate : "triples", () => `${subject} | ${predicate} | ${object}`, id);
    return false;
  });
}

/** The entities' own triples, and those within `depth` links of them in either direction. */
export function neighbourhood(triples: Triple[], entities: string[], depth: number, skips: Skips): Triple[] {
  const [from, to] = [groupBy(triples, subjectOf), groupBy(triples, objectOf)];
  const reached = new Set(entities.map((entity) => identify(entity, triples)));
  const chosen = new Set([...reached].flatMap((id) => from.get(id) ?? []));
  let frontier = [...reached];
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    const touching = frontier.flatMap((id) => [...(from.get(id) ?? []), ...(to.get(id) ?? [])]);
    frontier = [];
    for (const triple of touching) {
      chosen.add(triple);
      // A shared value or type does not make two things neighbours.
      const isLink = triple.predicateId !== TYPE && (triple.objectId !== undefined || from.has(objectOf(triple)));
      for (const id of isLink ? [subjectOf(triple), objectOf(triple)] : [subjectOf(triple)]) {
        if (!reached.has(id)) frontier.push(id);
        reached.add(id);
      }
    }
  }
  keep(triples, (triple) => chosen.has(triple), "outside_selection", skips);
  return [...chosen];
}

function identify(entity: string, triples: Triple[]): string {
  const folded = (name: string) => name.normalize().toLowerCase().replaceAll("_", " ");
  const names = new Map<string, string>();
  for (const triple of triples) {
    names.set(subjectOf(triple), triple.subject);
    if (triple.objectId !== undefined || triple.subjectId === undefined) names.set(objectOf(triple), triple.object);
  }
  const [wanted, local] = [folded(entity), entity.replace(/^[\w-]*:/, "")];
  const tests = [
    (id: string) => id === entity || id === iriIn(entity),
    (_: string, name: string) => name === entity,
    (id: string, name: string) => folded(name) === wanted || [local, entity.replace(":", "_")].includes(localName(id)),
  ];
  for (const test of tests) {
    const found = [...names].filter(([id, name]) => test(id, name)).map(([id]) => id);
    if (found.length === 1) return found[0]!;
    if (found.length === 0) continue;
    const message = `${found.length} things are called ${quote(entity)}. Give ${spelt("entity")} an id, such as ${found.slice(0, 5).join(" or ")}.`;
    throw new GraphtellError("invalid_request", message);
  }
  const next = `Give ${spelt("entity")} a name or an id that graphtell triples shows in its JSON. One without a name needs ${spelt("labels")}.`;
  throw new GraphtellError("invalid_graph", `No triple is about ${quote(entity)}. ${next}`);
}

export const withoutNuls = (triples: Triple[], skips: Skips): Triple[] =>
  keep(triples, (triple) => !JSON.stringify(triple).includes("\\u0000"), "nul", skips);

const INVERSES = new Map(
  Object.entries({ broader: "narrower", narrower: "broader", related: "related" }).map(([a, b]) => [
    SKOS + a,
    SKOS + b,
  ]),
);

/** A thesaurus states each link from both ends, as may a graph whose edges hold both ways, and one text needs it once. */
export function withoutInverses(triples: Triple[], skips: Skips): Triple[] {
  const told = new Set<string>();
  const isNew = (triple: Triple) => {
    const own = triple.symmetric ? JSON.stringify([triple.predicate, triple.qualifiers]) : triple.predicateId;
    const inverse = triple.symmetric ? own : INVERSES.get(own ?? "");
    if (!inverse) return true;
    if (told.has(shortKey(`${objectOf(triple)} ${inverse} ${subjectOf(triple)}`))) return false;
    told.add(shortKey(`${subjectOf(triple)} ${own} ${objectOf(triple)}`));
    return true;
  };
  return keep(triples, isNew, "repeat", skips);
}
