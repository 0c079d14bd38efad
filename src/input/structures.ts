import { type Statement, Thing, type Value } from "./formats/draft.js";
import { OWL, RDF, RDFS } from "./formats/rdf/iri.js";
import { memo } from "./memo.js";
import { type Names, objectsOf } from "./names.js";
import { keyOf } from "./predicates.js";

const BOUNDS = new Map(
  Object.entries({ cardinality: "exactly", mincardinality: "at least", maxcardinality: "at most" }).flatMap(
    ([key, words]) => [key, key.replace("cardinality", "qualifiedcardinality")].map((name) => [name, words] as const),
  ),
);
/** After these a class expression is true of the subject. After `domain` or `disjointWith` it is not. */
const DESCRIBING = ["subclassof", "equivalentclass", "type"];
const SUBCLASS_OF = new Thing("iri", `${RDFS}subClassOf`);
const ONE_OF = new Thing("iri", `${OWL}oneOf`);
const EQUIVALENT_CLASS = new Thing("iri", `${OWL}equivalentClass`);

export const isStructure = memo((node: Thing, names: Names): boolean => {
  const has = (test: (id: string) => boolean) => node.statements?.some(({ predicate }) => test(predicate.id)) ?? false;
  if (node.id === `${RDF}nil` || has((id) => id === `${RDF}first`)) return true;
  const isExpression = node.kind === "blank" && has((id) => id.startsWith(OWL) && id !== `${OWL}sameAs`);
  return (isExpression || has((id) => id.startsWith(`${RDF}_`))) && names.label(node) === undefined;
});

export const listsMembers = memo(
  (node: Thing): boolean => node.kind === "blank" && objectsOf(node, "oneof").length > 0,
);

/** Reads RDF's lists and containers and OWL's class expressions as plain statements. */
export class Structures {
  /** `visit` is told of each node that is read, and throws when there have been too many. */
  constructor(
    private readonly names: Names,
    private readonly visit: (node: Thing) => void,
  ) {}

  /** Undefined if the object is no structure, and empty if it is one that has no wording. */
  unpack(statement: Statement): Statement[] | undefined {
    const { predicate, object } = statement;
    if (!(object instanceof Thing) || !isStructure(object, this.names)) return undefined;
    const each = (values: Value[], link = predicate) =>
      values.map((value) => ({ ...statement, id: undefined, predicate: link, object: value }));
    const members = this.members(object);
    if (members && predicate.id === `${OWL}intersectionOf`) return each(members, SUBCLASS_OF);
    if (members && (predicate.id === ONE_OF.id || predicate.id === `${OWL}unionOf`)) {
      const value = this.anyOf(members);
      return value ? each([{ value }], predicate.id === ONE_OF.id ? predicate : EQUIVALENT_CLASS) : [];
    }
    if (members) return each(members);

    this.visit(object);
    const alternatives = this.alternatives(object);
    // A class that lists its members is no kind of them.
    const isListed = listsMembers(object) && DESCRIBING.includes(keyOf(predicate));
    if (alternatives) return each([{ value: alternatives }], isListed ? ONE_OF : predicate);
    if (!DESCRIBING.includes(keyOf(predicate))) return [];
    const [parts] = objectsOf(object, "intersectionof");
    if (!(parts instanceof Thing)) return this.restriction(object).flatMap((it) => each([it.object], it.predicate));
    // To equal an intersection is to be a kind of each part, and not to equal it.
    const kindOf = keyOf(predicate) === "type" ? predicate : SUBCLASS_OF;
    return each(this.members(parts) ?? [], kindOf);
  }

  private members(head: Thing): Value[] | undefined {
    if (head.id === `${RDF}nil`) return [];
    const numbered = head.statements?.filter(({ predicate }) => predicate.id.startsWith(`${RDF}_`));
    if (numbered?.length) {
      this.visit(head);
      const place = ({ predicate }: Statement) => Number(keyOf(predicate));
      return numbered.sort((a, b) => place(a) - place(b)).map(({ object }) => object);
    }
    const linked = (cell: Thing, local: string) =>
      cell.statements?.find((it) => it.predicate.id === RDF + local)?.object;
    if (!linked(head, "first")) return undefined;
    const members = new Map<Thing, Value>();
    for (let cell: Value | undefined = head; cell instanceof Thing && !members.has(cell); cell = linked(cell, "rest")) {
      const first = linked(cell, "first");
      if (!first) break;
      this.visit(cell);
      members.set(cell, first);
    }
    return [...members.values()];
  }

  private alternatives(node: Thing): string | undefined {
    const [list] = [...objectsOf(node, "unionof"), ...objectsOf(node, "oneof")];
    const words = list instanceof Thing ? this.anyOf(this.members(list) ?? []) : undefined;
    if (words) this.visit(node);
    return words;
  }

  private anyOf(members: Value[]): string | undefined {
    const words = members.map((member) => (member instanceof Thing ? this.names.of(member) : member.value));
    if (words.length === 0 || words.includes(undefined)) return undefined;
    return [words.slice(0, -1).join(", "), words.at(-1)].filter(Boolean).join(" or ");
  }

  private restriction(node: Thing): Statement[] {
    const [predicate] = objectsOf(node, "onproperty");
    if (!(predicate instanceof Thing) || predicate.kind === "blank") return [];
    const wordsOf = (it: Value) => (it instanceof Thing ? (this.names.of(it) ?? this.alternatives(it)) : it.value);
    return node.statements!.flatMap(({ predicate: kind, object }): Statement[] => {
      const [key, words] = [keyOf(kind), wordsOf(object)];
      if (words === undefined) return [];
      const stating = (value: string) => [{ predicate, object: { value } }];
      if (key === "allvaluesfrom") return stating(`only ${words}`);
      if (key === "somevaluesfrom" || key === "hasvalue") {
        return object instanceof Thing && object.kind === "blank" ? stating(words) : [{ predicate, object }];
      }
      const counted = objectsOf(node, "onclass").map(wordsOf);
      return BOUNDS.has(key) && !counted.includes(undefined)
        ? stating([BOUNDS.get(key), words, ...counted].join(" "))
        : [];
    });
  }
}
