import { type Draft, intern, type Literal, type Thing } from "../draft.js";
import { RELATIVE, XSD } from "./iri.js";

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

/** Takes one document's quads. A blank node's id means nothing outside its document. */
export class QuadReader {
  private readonly blanks = new Map<string, Thing>();

  constructor(private readonly draft: Draft) {}

  add({ subject, predicate, object }: RdfQuad): void {
    const [owner, property, value] = [this.thing(subject), this.thing(predicate), this.value(object)];
    if (owner && property && value) return this.draft.state(owner, { predicate: property, object: value });
    const shown = (term: RdfTerm) => (term.termType === "BlankNode" ? "a blank node" : term.value || "a quoted triple");
    this.draft.skips.add("unsupported", predicate.value, () => [subject, predicate, object].map(shown).join(" | "));
  }

  thing({ termType, value }: RdfTerm): Thing | undefined {
    if (termType === "BlankNode") return intern(this.blanks, "blank", value);
    if (termType !== "NamedNode") return undefined;
    return this.draft.iri(value.startsWith(RELATIVE) ? value.slice(RELATIVE.length) : value);
  }

  value(term: RdfTerm): Thing | Literal | undefined {
    if (term.termType !== "Literal") return this.thing(term);
    const { value, language } = term;
    if (language) return { value, language };
    const datatype = term.datatype?.value;
    return datatype && datatype !== `${XSD}string` ? { value, datatype: this.draft.iri(datatype).id } : { value };
  }
}
