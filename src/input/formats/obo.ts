import { isRecord } from "../../core/parse.js";
import { notesOf } from "./attributes.js";
import type { Draft, Statement, Thing } from "./draft.js";
import { filledLines } from "./lines.js";
import { OWL, RDF, RDFS } from "./rdf/iri.js";
import { type Attributes, type Json, scalarText } from "./scalars.js";
import type { Reason } from "./skips.js";
import { badFile } from "./source.js";

/** OBO's own relations, as OWL has them. */
const RELATIONS = new Map(
  Object.entries({
    ...{ is_a: `${RDFS}subClassOf`, subPropertyOf: `${RDFS}subPropertyOf`, inverseOf: `${OWL}inverseOf` },
    ...{ instance_of: `${RDF}type`, type: `${RDF}type` },
    ...{ disjoint_from: `${OWL}disjointWith`, equivalent_to: `${OWL}equivalentClass` },
  }),
);
const NOISE = new Map<string, Reason>([
  ["synonym", "other_name"],
  ["xref", "external_id"],
  ["alt_id", "external_id"],
  ["union_of", "unsupported"],
]);

/** States what either of OBO's syntaxes says of its terms. */
class Ontology {
  constructor(private readonly draft: Draft) {}

  link(term: Thing, relation: string, target: string, attributes: Attributes = []): void {
    const { draft } = this;
    const notes = attributes.flatMap(([key, value]) =>
      // None of a part is the denial of it.
      /^(max)?cardinality$/i.test(key) && value === "0" ? notesOf("negated", true, draft) : notesOf(key, value, draft),
    );
    const predicate = draft.iri(RELATIONS.get(relation) ?? relation);
    draft.state(term, { predicate, object: draft.iri(target), notes });
  }

  text(term: Thing, tag: string, value: string, sources: unknown = []): void {
    const { draft } = this;
    const noise = tag === "definition" ? undefined : (NOISE.get(tag) ?? "metadata");
    const statement: Statement = { predicate: draft.attribute(tag), object: { value }, noise };
    draft.state(term, { ...statement, notes: notesOf("xref", sources, draft) });
  }

  withdraw(term: Thing): void {
    this.draft.state(term, { predicate: this.draft.iri(`${OWL}deprecated`), object: { value: "true" } });
  }
}

const QUOTED = /^"((?:[^"\\]|\\.)*)"/;
const unescaped = (text: string) =>
  text.replace(/\\(.)/g, (_, letter: string) => (/[ntW]/.test(letter) ? " " : letter));

/** The OBO flat file format. */
export function readObo(text: string, name: string, draft: Draft): void {
  const ontology = new Ontology(draft);
  const commented: [Thing, string][] = [];
  let stanza = "";
  let term: Thing | undefined;
  for (const { text: written, line } of filledLines(text)) {
    const row = written.trim();
    if (/^\[\w+\]$/.test(row)) [stanza, term] = [row, undefined];
    if (!stanza || row === stanza || row.startsWith("!")) continue;
    const [, tag, rest = ""] = /^([\w-]+):\s*(.*)$/.exec(row) ?? [];
    const { value, modifiers, comment } = partsOf(rest);
    if (tag === "id" && value) term = draft.iri(value);
    else if (!tag || !term || !value) {
      draft.faults.add(badFile(name, 'expected "tag: value", below an id. Correct it.', line));
    } else if (tag === "name") term.label ??= unescaped(value);
    else if (stanza === "[Typedef]") {
      // A relation is in the file to lend its name.
      if (tag === "is_symmetric" && value === "true") term.isSymmetric = true;
    } else if (tag === "is_obsolete") {
      if (value === "true") ontology.withdraw(term);
    } else if (RELATIONS.has(tag) || tag === "relationship" || tag === "intersection_of") {
      const words = value.split(/\s+/);
      const [relation, target] = words.length > 1 ? words : [RELATIONS.has(tag) ? tag : "is_a", value];
      if (words.length > 2 || (tag === "relationship" && words.length < 2)) {
        draft.faults.add(badFile(name, "expected a relation and an id. Correct it.", line));
        continue;
      }
      ontology.link(term, relation!, target!, modifiers);
      // A comment may name a relation that is a code, and then the target.
      if (comment && !/\d/.test(relation!)) commented.push([draft.iri(target!), comment]);
    } else {
      const quoted = QUOTED.exec(value);
      const sources = tag === "def" ? /^\s*\[(.*)\]/.exec(value.slice(quoted?.[0].length))?.[1] : undefined;
      const content = unescaped(quoted?.[1] ?? value);
      ontology.text(term, tag === "def" ? "definition" : tag, content, sources && unescaped(sources));
    }
  }
  // A term of another ontology has no other name here.
  for (const [target, comment] of commented) target.label ??= comment;
}

/** `GO:1 {source="PMID:2"} ! a comment`. */
function partsOf(text: string): { value: string; modifiers: Attributes; comment?: string } {
  const masked = text.replace(/\\.|"(?:[^"\\]|\\.)*"?/g, (span) => "_".repeat(span.length));
  const end = masked.search(/(?<!\S)!|$/);
  const brace = masked.slice(0, end).trimEnd().endsWith("}") ? masked.lastIndexOf("{", end) : -1;
  const pairs =
    brace < 0 ? [] : [...text.slice(brace, end).matchAll(/[{,]\s*([^\s=,{]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^,}]*)/g)];
  return {
    value: text.slice(0, brace < 0 ? end : brace).trim(),
    modifiers: pairs.map(([, key, value]) => [key!, unescaped(value!.replace(/^"|"$/g, ""))]),
    comment: text.slice(end + 1).trim() || undefined,
  };
}

const recordsIn = (list: unknown): Json[] => (Array.isArray(list) ? list.filter(isRecord) : []);

export const isOboGraphs = ({ graphs }: Json): boolean =>
  recordsIn(graphs).some(
    ({ nodes, edges }) =>
      recordsIn(nodes).some((node) => "lbl" in node) || recordsIn(edges).some((edge) => "sub" in edge),
  );

/** OBO Graphs, the JSON form. */
export function addOboGraphs({ graphs }: Json, name: string, draft: Draft): void {
  const ontology = new Ontology(draft);
  const metaOf = ({ meta }: Json) => (isRecord(meta) ? meta : {});
  const fault = (place: string, lacking: string) =>
    draft.faults.add(badFile(name, `${place} lacks ${lacking}. Add it.`));
  for (const { nodes, edges, ...others } of recordsIn(graphs)) {
    recordsIn(nodes).forEach((node, index) => {
      if (typeof node.id !== "string") return fault(`nodes[${index}]`, "an id");
      const term = draft.iri(node.id);
      term.label ??= scalarText(node.lbl);
      if (node.type === "PROPERTY") return;
      const { definition, deprecated, synonyms, xrefs, comments, basicPropertyValues } = metaOf(node);
      if (deprecated === true) ontology.withdraw(term);
      if (isRecord(definition)) ontology.text(term, "definition", scalarText(definition.val) ?? "", definition.xrefs);
      const texts = { synonym: synonyms, xref: xrefs, property_value: basicPropertyValues };
      for (const [tag, list] of Object.entries(texts)) {
        for (const { val } of recordsIn(list)) ontology.text(term, tag, scalarText(val) ?? "");
      }
      for (const comment of [comments ?? []].flat()) ontology.text(term, "comment", scalarText(comment) ?? "");
    });
    recordsIn(edges).forEach((edge, index) => {
      const [subject, relation, object] = [edge.sub, edge.pred, edge.obj].map(scalarText);
      if (!subject || !relation || !object) return fault(`edges[${index}]`, "one of sub, pred and obj");
      const { xrefs, basicPropertyValues, deprecated } = metaOf(edge);
      const values = recordsIn(basicPropertyValues).map(({ pred, val }): Attributes[number] => [String(pred), val]);
      const sources = recordsIn(xrefs).map(({ val }) => val);
      ontology.link(draft.iri(subject), relation, object, [...values, ["xref", sources], ["deprecated", deprecated]]);
    });
    for (const [key, list] of Object.entries(others)) {
      if (recordsIn(list).length > 0) draft.skips.add("unsupported", key, () => `${name}: ${key}`);
    }
  }
}
