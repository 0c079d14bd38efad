import { GraphtellError } from "../core/errors.js";
import { LIMITS, type Triple } from "../core/schemas.js";
import { isBlank } from "../core/triple-input.js";
import { type Draft, type Statement, Thing } from "./formats/draft.js";
import { localName } from "./formats/rdf/iri.js";
import type { Reason } from "./formats/skips.js";
import { shortened } from "./formats/source.js";
import { predicateWords } from "../core/language/labels.js";
import type { PredicateFilter } from "./filter.js";
import { asOneFact, folded, isPartOfOwner, isQualified } from "./fold.js";
import { labelRank, type Names } from "./names.js";
import { isBookkeeping, isRestriction, isWebsite } from "./noise.js";
import { isSchemaOrg, TYPE } from "./predicates.js";
import { member } from "./schema-org.js";
import { Screen } from "./screen.js";
import { Structures } from "./structures.js";
import { joinParts, valueText } from "./values.js";

/** A triple that does not yet have its subject. */
export interface Fact extends Pick<Triple, "predicate" | "object" | "objectId" | "id" | "qualifiers"> {
  predicateId: string;
  /** `include` names its predicate, or one on the way to it. */
  included: boolean;
}

export interface Context {
  draft: Draft;
  names: Names;
  lang: string;
  /** Whether the noise is kept too. */
  all: boolean;
  filter: PredicateFilter;
  /** The glossary's keys: predicates that have words although they have no name. */
  glossed: Set<string>;
}

const MAX_FOLDS = 8;
/** Parts may be shared, so a small file could unfold without end. */
const VISITS_FOR_A_STATEMENT = 20;

/** Puts a subject's statements into words, with its unnamed parts folded in. */
export class FactFinder {
  /** The nodes whose statements have been told as their owners'. */
  readonly absorbed = new Set<Thing>();
  private readonly screen: Screen;
  private readonly structures: Structures;
  private readonly words = new Map<Thing, string | undefined>();
  private visitsLeft: number;

  constructor(private readonly context: Context) {
    this.screen = new Screen(context.draft, context.names, context);
    this.structures = new Structures(context.names, (node) => this.visit(node));
    this.visitsLeft = VISITS_FOR_A_STATEMENT * context.draft.size + 100_000;
  }

  /** `shown` is what reports call the subject, and `owners` are the nodes that it is being folded into. */
  factsOf(subject: Thing, shown: string, owners: Thing[] = [], isIncluded = false): Fact[] {
    const { draft, names, filter } = this.context;
    const given = subject.statements ?? [];
    const statements = subject.kind === "key" ? given : joinParts(given, draft, names);
    const reasonAgainst = this.screen.for(subject, statements);
    const facts: Fact[] = [];
    const parts: { link: Thing; facts: Fact[] }[] = [];

    const add = (statement: Statement, depth: number, inherited: boolean): void => {
      const { predicate: link, object } = statement;
      const skip = (code: Reason) => this.skip(code, shown, statement);
      if (labelRank(statement) >= 0 && !(object instanceof Thing) && object.value.trim() === names.of(subject)) return;
      const predicate = this.wordsOf(link);
      const match = filter.match(link.id, predicate);
      const included = inherited || match.included;
      const isPart = object instanceof Thing && isPartOfOwner(object, names);
      // A part's type only repeats its link: an offer is an offer.
      const isIdle = owners.length > 0 && link.id === TYPE && !match.included;
      const reason = match.excluded ? "excluded" : isIdle ? "other_type" : reasonAgainst(statement, match.included);
      if (reason) return skip(reason);
      if (predicate === undefined) return skip("opaque_id");
      if (depth + owners.length > MAX_FOLDS) return skip("unsupported");

      const unpacked = this.structures.unpack(statement);
      if (unpacked?.length === 0)
        return skip(object instanceof Thing && object.kind === "blank" ? "unsupported" : "no_value");
      if (unpacked) return unpacked.forEach((each) => add(each, depth + 1, included));
      if (isPart) {
        if (object === subject || owners.includes(object)) return skip("repeat");
        if (!object.statements) return skip("no_value");
        this.visit(object);
        const own = this.factsOf(object, `${shown}, ${predicate}`, [...owners, subject], included);
        return void parts.push({ link, facts: folded(own, link, predicate, names.label(object)) });
      }
      const value = this.valueOf(statement);
      if (value === undefined) return skip("opaque_id");
      if (isBlank(value.object)) return skip("empty_object");
      const qualifiers = this.qualifiersOf(statement, shown);
      if (qualifiers === undefined) return skip("opaque_id");
      facts.push({ predicate, predicateId: link.id, ...value, id: statement.id, qualifiers, included });
    };
    for (const statement of statements) add(statement, 0, isIncluded);
    return parts.length === 0 ? facts : [...facts, ...this.keptApart(parts, shown)];
  }

  skip(code: Reason, shown: string, { predicate, object, id }: Statement): void {
    const { draft, names } = this.context;
    const words = this.wordsOf(predicate) ?? localName(predicate.id);
    const what = () => {
      if (!(object instanceof Thing)) return `${shown} | ${words} | ${shortened(object.value)}`;
      const name = code === "link" || code === "media" ? object.id : names.of(object);
      return `${shown} | ${words} | ${name ?? (object.kind === "blank" ? "a blank node" : object.id)}`;
    };
    draft.skips.add(code, words, what, id);
  }

  private keptApart(parts: { link: Thing; facts: Fact[] }[], shown: string): Fact[] {
    const counts = new Map<Thing, number>();
    const filled = parts.filter(({ facts }) => facts.length > 0);
    for (const { link } of filled) counts.set(link, (counts.get(link) ?? 0) + 1);
    return filled.flatMap(({ link, facts }) => {
      const words = this.wordsOf(link)!;
      if (counts.get(link) === 1 && !isQualified(facts, link, words)) return facts;
      const { fact, overflow } = asOneFact(facts, words);
      for (const { predicate, object } of overflow) {
        this.context.draft.skips.add("qualifier", predicate, () => `${shown} | ${predicate} | ${object}`);
      }
      return fact;
    });
  }

  private wordsOf(predicate: Thing): string | undefined {
    if (!this.words.has(predicate)) {
      const { names, glossed } = this.context;
      const words = names.ofTerm(predicate) ?? (glossed.has(predicate.id) ? localName(predicate.id) : undefined);
      this.words.set(predicate, (words && predicateWords(words)) || undefined);
    }
    return this.words.get(predicate);
  }

  private valueOf({ predicate, object }: Statement): Pick<Fact, "object" | "objectId"> | undefined {
    const { names } = this.context;
    if (!(object instanceof Thing)) {
      const text = valueText(predicate, object, names);
      return text === undefined ? undefined : { object: text };
    }
    const name = this.nameUnder(predicate, object);
    return name === undefined ? undefined : { object: name, objectId: names.idOf(object, name) };
  }

  private nameUnder(predicate: Thing, object: Thing): string | undefined {
    const { names } = this.context;
    if (predicate.id === TYPE) return names.ofTerm(object);
    if (/^(mailto|tel):/.test(object.id)) return object.id.replace(/^\w+:/, "");
    if (isWebsite(predicate) && /^https?:/.test(object.id)) return object.id;
    const isMember = isSchemaOrg(predicate.id) && isSchemaOrg(object.id) && !object.statements;
    return isMember ? member(predicate, object.id) : names.of(object);
  }

  /** Undefined if one that the statement is false without has no words. */
  private qualifiersOf({ predicate: link, qualifiers = [], id }: Statement, shown: string): Fact["qualifiers"] {
    const kept: NonNullable<Fact["qualifiers"]> = [];
    for (const qualifier of qualifiers) {
      const [predicate, object] = [this.wordsOf(qualifier.predicate), this.valueOf(qualifier)?.object];
      if (!(predicate && object) && isRestriction(qualifier.predicate)) return undefined;
      const isWanted = !qualifier.noise && !isBookkeeping(qualifier.predicate) && kept.length < LIMITS.qualifiers;
      const isExcluded = this.context.filter.match(qualifier.predicate.id, predicate).excluded;
      if (predicate && object && isWanted && !isExcluded) kept.push({ predicate, object });
      else this.skip(isExcluded ? "excluded" : "qualifier", `${shown}, ${this.wordsOf(link)}`, { ...qualifier, id });
    }
    return kept;
  }

  private visit(node: Thing): void {
    this.absorbed.add(node);
    if ((this.visitsLeft -= node.statements?.length ?? 1) >= 0) return;
    const message = `The graph's shared blank nodes unfold to more than ${VISITS_FOR_A_STATEMENT} times its size. Give them labels.`;
    throw new GraphtellError("input_too_long", message);
  }
}
