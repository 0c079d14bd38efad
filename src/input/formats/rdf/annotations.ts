import { remember } from "../../../core/remember.js";
import { type Draft, type Statement, Thing, type Value } from "../draft.js";
import { shortKey } from "../keys.js";
import { roleOf } from "../../../core/language/roles.js";
import { localName, OWL, RDF, RDFS } from "./iri.js";

type Annotated = { notes: Statement[][]; what: string; isFound?: boolean };

/** How RDF, and OWL in two ways, name the parts of a triple that they say something about. */
export const REIFIED = ["subject", "predicate", "object"].map((local) => RDF + local);
const ANNOTATED = ["annotatedSource", "annotatedProperty", "annotatedTarget"].map((local) => OWL + local);
const DENIED = ["sourceIndividual", "assertionProperty", "targetIndividual", "targetValue"].map((local) => OWL + local);
const MAX_PARTS = 8;

const keyOf = (predicate: Value, object: Value) => shortKey(JSON.stringify([predicate, object].map(identityOf)));
const identityOf = (it: Value) => (it instanceof Thing ? [it.kind, it.id] : [it.value, it.language, it.datatype]);
const shown = (it: Value) => (it instanceof Thing ? localName(it.id) : it.value);

/** Moves what is said about a triple onto it, as notes. A triple that is only quoted or denied is not asserted. */
export function attachAnnotations(draft: Draft): void {
  const forms = [REIFIED, ANNOTATED, DENIED].filter(([first]) => draft.iris.has(first!));
  if (forms.length === 0) return;
  const bySubject = new Map<Thing, Map<string, Annotated>>();
  const unpacked = new Set<Thing>();
  for (const node of draft.entries) {
    if (!(node instanceof Thing)) continue;
    for (const form of forms) {
      const statements = node.statements ?? [];
      const parts = form.flatMap((id) => statements.find(({ predicate }) => predicate.id === id)?.object ?? []);
      const [subject, predicate, object] = parts;
      if (!(subject instanceof Thing) || !predicate || !object) continue;
      node.statements = [];
      const what = parts.map(shown).join(" | ");
      if (form === DENIED) {
        draft.skips.add("negated", shown(predicate), () => what);
        continue;
      }
      const own = remember(bySubject, subject, () => new Map<string, Annotated>());
      const { notes } = remember(own, keyOf(predicate, object), () => ({ notes: [], what }));
      notes.push(statements.filter((it) => !form.includes(it.predicate.id)).flatMap((it) => asNotes(it, unpacked)));
    }
  }
  for (const node of unpacked) node.statements = [];
  for (const [subject, own] of bySubject) {
    // Each annotation is a claim of its own, as two terms in one office are.
    subject.statements &&= subject.statements.flatMap((statement) => {
      const annotated = own.get(keyOf(statement.predicate, statement.object));
      if (!annotated || statement.notes) return statement;
      if (annotated.isFound) return [];
      annotated.isFound = true;
      return annotated.notes.map((notes) => ({ ...statement, notes }));
    });
    for (const { what, isFound } of own.values()) if (!isFound) draft.skips.add("not_asserted", "triples", () => what);
  }
}

/** A small blank node, such as a period with its start and end, gives a note for each of its parts. */
function asNotes(statement: Statement, unpacked: Set<Thing>): Statement[] {
  const { predicate, object } = statement;
  const isFormal = object instanceof Thing && (object.id.startsWith(RDF) || object.id.startsWith(OWL));
  if (predicate.id === `${RDF}type` && isFormal) return [];
  if (predicate.id === `${RDFS}label`) return [{ ...statement, role: "citation" }];
  const parts = object instanceof Thing && object.kind === "blank" ? (object.statements ?? []) : [];
  if (parts.length === 0 || parts.length > MAX_PARTS) return [statement];
  const role = roleOf(localName(predicate.id)) === "citation" ? "citation" : undefined;
  const isName = (part: Statement) => /^(label|name)$/.test(localName(part.predicate.id));
  if (!role && parts.some(isName)) return [statement];
  unpacked.add(object as Thing);
  return parts.filter((part) => part.predicate.id !== `${RDF}type`).map((part) => ({ ...part, role }));
}
