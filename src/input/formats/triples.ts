import type { Triple } from "../../core/schemas.js";
import { type Draft, type Statement, Thing, type Value, type Worded } from "./draft.js";
import { shortKey } from "./keys.js";
import { iriIn, wikidataId, XSD } from "./rdf/iri.js";
import { QuadReader, type RdfTerm } from "./rdf/quads.js";
import { unquoted } from "./scalars.js";

/** A cell as an RDF term: an IRI, a blank node, a literal as N-Triples writes it, or else its text. */
export function termIn(cell: string): RdfTerm {
  const iri = iriIn(cell);
  if (iri !== undefined) return { termType: "NamedNode", value: iri };
  if (cell.startsWith("_:")) return { termType: "BlankNode", value: cell };
  const [, quoted, language, type] = /^(".*")(?:@([a-z][\w-]*)|\^\^(\S+))?$/is.exec(cell) ?? [];
  const datatype = type ? iriIn(type) : /^-?\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(cell) ? `${XSD}dateTime` : undefined;
  return {
    termType: "Literal",
    value: quoted ? unquoted(quoted) : cell,
    language,
    ...(datatype && { datatype: { value: datatype } }),
  };
}

/** Vocabularies whose prefix is no part of a predicate's words. */
const VOCABULARY = /^(biolink|bl|prov|org|vcard|dcat|sio|obo|rel):(?=\w+$)/;

/** A name under a prefix that no file declares, such as `ex:Ada`. */
const isPrefixed = (text: string) => /^[a-z][\w-]*:[^\s:/]+$/i.test(text);

/** Takes one file's triples of strings. One that is RDF in all but syntax is read as that. */
export class TripleReader {
  private readonly terms: QuadReader;

  constructor(private readonly draft: Draft) {
    this.terms = new QuadReader(draft);
  }

  add(triple: Worded): void {
    const { draft } = this;
    const predicate = triple.predicateId === undefined ? this.predicateOf(triple) : undefined;
    if (predicate === undefined) {
      if (VOCABULARY.test(triple.predicate)) {
        triple.predicateId ??= triple.predicate;
        triple.predicate = triple.predicate.replace(VOCABULARY, "");
        triple.keyed ||= [triple.subject, triple.object].some(isPrefixed);
      }
      return draft.addTriple(triple);
    }
    // `Q5` and `a:b` are ids only in the company of others like them.
    const isId = (text: string) =>
      (isPrefixed(text) && isPrefixed(triple.subject)) || [text, predicate.id].every(wikidataId);
    const subject = this.end(triple.subject, triple.subjectId, isId);
    draft.state(subject instanceof Thing ? subject : this.spelt(subject.value), {
      predicate,
      object: this.end(triple.object, triple.objectId, isId),
      id: triple.id,
      notes: this.notesOn(triple),
    });
  }

  private notesOn({ qualifiers = [], citation = {}, symmetric, notes = [] }: Worded): Statement[] | undefined {
    const note = (name: string, value: string, role: Statement["role"]): Statement => ({
      predicate: this.draft.attribute(name),
      object: { value },
      role,
    });
    const all = [
      ...qualifiers.map(({ predicate, object }) => note(predicate, object, "qualifier")),
      ...Object.entries(citation).map(([name, value]) => note(name, value, "citation")),
      ...(symmetric ? [note("symmetric", "true", "direction")] : []),
      ...notes,
    ];
    return all.length > 0 ? all : undefined;
  }

  /** Undefined for a triple in words. A colon alone proves nothing: `addr:street` may be a shop's. */
  private predicateOf({ subject, predicate }: Triple): Thing | undefined {
    const iri = iriIn(predicate);
    if (iri !== undefined) return this.draft.iri(iri);
    const isIri = iriIn(subject) !== undefined;
    if (isPrefixed(predicate) && (isIri || isPrefixed(subject))) return this.draft.iri(predicate);
    if (!isIri) return undefined;
    return /^\w+$/.test(predicate) ? this.draft.iri(predicate) : this.draft.attribute(predicate);
  }

  private end(text: string, id: string | undefined, isId: (text: string) => boolean): Value {
    if (id === undefined) return isId(text) ? this.draft.iri(iriIn(text) ?? text) : this.terms.value(termIn(text))!;
    const thing = isPrefixed(id) ? this.draft.iri(iriIn(id) ?? id) : this.draft.node(id);
    if (text !== id) thing.label ??= text;
    return thing;
  }

  /** The file's other triples spell it the same way, and take its label if it is given one. */
  private spelt(text: string): Thing {
    const thing = this.draft.node(text);
    thing.isSpelt = true;
    this.draft.rows.set(shortKey(text), thing);
    return thing;
  }
}
