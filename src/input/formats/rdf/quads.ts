import { decodeHTMLStrict } from "entities/decode";
import { type Draft, intern, type Thing, type Value } from "../draft.js";
import { REIFIED } from "./annotations.js";
import { isSchemaOrg, RDF, RELATIVE, XSD } from "./iri.js";

/** An RDF/JS term, as far as it is read. */
export interface RdfTerm {
  termType: string;
  value: string;
  language?: string;
  datatype?: { value: string };
}

/** An RDF/JS quad. Its graph is not read: named graphs make one graph. */
export interface RdfQuad {
  subject: RdfTerm;
  predicate: RdfTerm;
  object: RdfTerm;
}

const REIFIES = `${RDF}reifies`;
const isQuoted = (term: RdfTerm): term is RdfTerm & RdfQuad => term.termType === "Quad" && "subject" in term;

/** Takes one document's quads. A blank node's id means nothing outside its document. */
export class QuadReader {
  private readonly blanks = new Map<string, Thing>();

  constructor(private readonly draft: Draft) {}

  add({ subject, predicate, object }: RdfQuad): void {
    const owner = this.thing(subject) ?? this.reifier(subject);
    const [property, value] = [this.thing(predicate), this.value(object)];
    if (owner && property && value) {
      // Sites copy their text from HTML, some of them after escaping it twice.
      if ("value" in value && value.value.includes("&") && isSchemaOrg(property.id)) {
        value.value = decodeHTMLStrict(decodeHTMLStrict(value.value));
      }
      return this.draft.state(owner, { predicate: property, object: value });
    }
    if (owner && property?.id === REIFIES && this.reify(owner, object)) return;
    const shown = (term: RdfTerm) => (term.termType === "BlankNode" ? "a blank node" : term.value || "a quoted triple");
    this.draft.skips.add("unsupported", predicate.value, () => [subject, predicate, object].map(shown).join(" | "));
  }

  /** RDF-star puts a triple itself where RDF 1.2 has a node that stands for it. */
  private reifier(term: RdfTerm): Thing | undefined {
    if (!isQuoted(term)) return undefined;
    const parts = [term.subject, term.predicate, term.object].map(({ value, language }) => [value, language]);
    const node = intern(this.blanks, "blank", JSON.stringify(parts));
    return node.statements || this.reify(node, term) ? node : undefined;
  }

  /** States a triple's parts as classic reification does. */
  private reify(node: Thing, term: RdfTerm): boolean {
    const parts = isQuoted(term) ? [term.subject, term.predicate, term.object].map((part) => this.value(part)) : [];
    if (parts.length === 0 || parts.includes(undefined)) return false;
    parts.forEach((part, index) =>
      this.draft.state(node, { predicate: this.draft.iri(REIFIED[index]!), object: part! }),
    );
    return true;
  }

  private thing({ termType, value }: RdfTerm): Thing | undefined {
    if (termType === "BlankNode") return intern(this.blanks, "blank", value);
    if (termType !== "NamedNode") return undefined;
    return this.draft.iri(value.startsWith(RELATIVE) ? value.slice(RELATIVE.length) : value);
  }

  value(term: RdfTerm): Value | undefined {
    if (term.termType !== "Literal") return this.thing(term);
    const { value, language } = term;
    if (language) return { value, language };
    const datatype = term.datatype?.value;
    return datatype && datatype !== `${XSD}string` ? { value, datatype: this.draft.iri(datatype).id } : { value };
  }
}
