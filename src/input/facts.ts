import { remember } from "../core/remember.js";
import { GraphtellError } from "../core/errors.js";
import { groupBy } from "../core/group-by.js";
import { isBlank } from "../core/triple-input.js";
import { type Draft, type Statement, Thing } from "./formats/draft.js";
import { isSchemaOrg, localName, OWL } from "./formats/rdf/iri.js";
import { negatesRow } from "../core/language/roles.js";
import type { Reason } from "./formats/skips.js";
import { shortened } from "./formats/source.js";
import { predicateWords } from "../core/language/labels.js";
import type { Fact } from "./fact.js";
import type { PredicateFilter } from "./filter.js";
import { memo } from "./memo.js";
import { asOneFact, folded, isDated, isPartOfOwner, isQualified } from "./fold.js";
import { labelRank, type Names, typesOf } from "./names.js";
import { isWebsite } from "./noise.js";
import { TYPE } from "./predicates.js";
import type { Note, Qualifiers } from "./qualifiers.js";
import { member } from "./schema-org.js";
import { Screen } from "./screen.js";
import { listsMembers, Structures } from "./structures.js";
import { joinParts, valueText } from "./values.js";

export interface Context {
  draft: Draft;
  names: Names;
  lang: string;
  /** Whether the noise is kept too. */
  all: boolean;
  filter: PredicateFilter;
  qualifiers: Qualifiers;
  /** The glossary's keys: predicates that have words although they have no name. */
  glossed: Set<string>;
}

const MAX_FOLDS = 8;
/** Parts may be shared, so a small file could unfold without end. */
const VISITS_FOR_A_STATEMENT = 20;

const isSymmetric = memo(
  (predicate: Thing) => predicate.isSymmetric ?? typesOf(predicate).some(({ id }) => id === `${OWL}SymmetricProperty`),
);

const isNegation = memo((predicate: Thing) => negatesRow(localName(predicate.id)));

/** Puts a subject's statements into words, with its unnamed parts folded in. */
export class FactFinder {
  /** The nodes whose statements have been told as their owners'. */
  readonly absorbed = new Set<Thing>();
  private readonly screen: Screen;
  private readonly structures: Structures;
  private readonly words = new Map<Thing, string | undefined>();
  private visitsLeft: number;

  constructor(private readonly context: Context) {
    this.screen = new Screen(context);
    this.structures = new Structures(context.names, (node) => this.visit(node));
    this.visitsLeft = VISITS_FOR_A_STATEMENT * context.draft.size + 100_000;
  }

  /** `shown` is what reports call the subject, and `owners` are the nodes that it is being folded into. */
  factsOf(subject: Thing, shown: string, owners: Thing[] = [], isIncluded = false): Fact[] {
    const { draft, names, filter, qualifiers } = this.context;
    const own = subject.statements ?? [];
    // A node that stands for a relation may deny all that it says.
    const denials = subject.kind === "blank" ? own.filter(({ predicate }) => isNegation(predicate)).slice(0, 2) : [];
    const given = denials.length > 0 ? own.filter(({ predicate }) => !isNegation(predicate)) : own;
    const qualified = (fact: Fact, { notes }: Statement) => {
      const all = denials.length > 0 ? [...denials, ...(notes ?? [])] : notes;
      const worded = all?.map((note) => this.noteOf(note));
      return worded?.length ? qualifiers.apply(shown, fact, worded) : fact;
    };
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
      // A class's listed members are told under a predicate of their own.
      const isExcluded = match.excluded && !(object instanceof Thing && listsMembers(object));
      const reason = isExcluded ? "excluded" : isIdle ? "other_type" : reasonAgainst(statement, match.included);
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
        const inner = this.factsOf(object, `${shown}, ${predicate}`, [...owners, subject], included);
        const told = folded(inner, link, predicate, names.label(object)).flatMap(
          (fact) => qualified(fact, statement) ?? [],
        );
        return void parts.push({ link, facts: told });
      }
      const value = this.valueOf(statement);
      if (value === undefined) return skip("opaque_id");
      if (isBlank(value.object)) return skip("empty_object");
      const fact: Fact = { predicate, predicateId: link.id, ...value, id: statement.id, included };
      if (isSymmetric(link)) fact.symmetric = true;
      const told = qualified(fact, statement);
      if (told) facts.push(told);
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
    const filled = parts.filter(({ facts }) => facts.length > 0);
    const byLink = groupBy(filled, ({ link }) => link);
    return filled.flatMap(({ link, facts }) => {
      const words = this.wordsOf(link)!;
      const isAlone = byLink.get(link)!.length === 1;
      if (isAlone && !isQualified(facts, link, words) && !isDated(facts, link, words)) return facts;
      const { fact, overflow } = asOneFact(facts, words);
      for (const { predicate, object } of overflow) {
        this.context.draft.skips.add("qualifier", predicate, () => `${shown} | ${predicate} | ${object}`);
      }
      return fact;
    });
  }

  private wordsOf(predicate: Thing): string | undefined {
    return remember(this.words, predicate, () => {
      const { names, glossed } = this.context;
      const words = names.ofTerm(predicate) ?? (glossed.has(predicate.id) ? localName(predicate.id) : undefined);
      return (words && predicateWords(words)) || undefined;
    });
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

  private noteOf(note: Statement): Note {
    const { predicate, object, role, noise } = note;
    const code = object instanceof Thing && object.kind !== "blank" ? object.id : undefined;
    // An address is cited whole, and its last part is no name.
    const isAddress = code?.startsWith("http") && !this.context.names.label(object as Thing);
    const value = this.valueOf(note)?.object;
    const words = this.wordsOf(predicate);
    return { predicate, words, value, code: isAddress || !value ? code : undefined, role, noise };
  }

  private visit(node: Thing): void {
    this.absorbed.add(node);
    if ((this.visitsLeft -= node.statements?.length ?? 1) >= 0) return;
    const message = `The graph's shared blank nodes unfold to more than ${VISITS_FOR_A_STATEMENT} times its size. Give them labels.`;
    throw new GraphtellError("input_too_long", message);
  }
}
