import { LIMITS, type Triple } from "../core/schemas.js";
import type { Thing } from "./formats/draft.js";
import { shortKey } from "./formats/keys.js";
import { attachAnnotations } from "./formats/rdf/annotations.js";
import type { Reason } from "./formats/skips.js";
import { readStatementNodes } from "./formats/wikidata/statement-nodes.js";
import { abridge, longestWhole } from "./abridge.js";
import type { Fact } from "./fact.js";
import { type Context, FactFinder } from "./facts.js";
import { isPartOfOwner } from "./fold.js";
import { statementId } from "./ids.js";
import { typesOf } from "./names.js";
import { isFurniture } from "./noise.js";
import { TYPE } from "./predicates.js";
import { citationOf } from "./qualifiers.js";
import { isStructure } from "./structures.js";

/** Gives each subject's triples, in words and with their ids. */
export class SubjectTeller {
  private readonly finder: FactFinder;
  private readonly parts: Thing[] = [];

  constructor(private readonly context: Context) {
    attachAnnotations(context.draft);
    readStatementNodes(context.draft);
    this.finder = new FactFinder(context);
  }

  triplesOf(thing: Thing): Triple[] {
    const { names, draft } = this.context;
    draft.skips.subject = undefined;
    if (thing.statements?.length === 0) return [];
    if (thing.isObject && (isPartOfOwner(thing, names) || isStructure(thing, names))) {
      this.parts.push(thing);
      return [];
    }
    const subject = names.of(thing) ?? this.byType(thing);
    if (subject === undefined) {
      this.skipAll(thing, isFurniture(thing) ? "metadata" : thing.kind === "blank" ? "unnamed" : "opaque_id");
      return [];
    }

    const subjectId = names.idOf(thing, subject);
    draft.skips.subject = subjectId;
    const told = new Map<string, Fact>();
    const facts = this.finder.factsOf(thing, subject).filter((fact) => {
      const reason = this.reasonAgainst(subject, fact, told);
      return !reason || this.skip(reason, subject, fact);
    });
    const longest = longestWhole(thing);
    const chosen = longest !== undefined && !this.context.all ? new Set(abridge(facts, longest)) : undefined;
    for (const fact of chosen ? facts : []) if (!chosen!.has(fact)) this.skip("abridged", subject, fact);

    return [...(chosen ?? facts)].map(
      ({ predicate, object, id, predicateId, objectId, qualifiers, symmetric, citation }) => {
        const triple: Triple = { subject, predicate, object, id, subjectId, predicateId };
        if (objectId !== undefined) triple.objectId = objectId;
        if (qualifiers?.length) triple.qualifiers = qualifiers;
        if (symmetric) triple.symmetric = true;
        if (citation) triple.citation = citation;
        triple.id ??= statementId(triple);
        return triple;
      },
    );
  }

  /** Call it last: only then is it known which parts no owner took in. */
  reportLeftovers(): void {
    for (const part of this.parts) if (!this.finder.absorbed.has(part)) this.skipAll(part, "unnamed");
  }

  /** A document about one unnamed event is about "the event". */
  private byType(thing: Thing): string | undefined {
    const types = thing.kind === "blank" ? typesOf(thing) : [];
    const type = types.map((it) => this.context.names.ofTerm(it)).find(Boolean);
    return type && `the ${type}`;
  }

  private reasonAgainst(subject: string, fact: Fact, told: Map<string, Fact>): Reason | undefined {
    const { filter } = this.context;
    const { predicate, object, objectId, qualifiers = [] } = fact;
    const { included, excluded } = filter.match(fact.predicateId, predicate);
    if (!filter.allows({ included: included || fact.included, excluded })) return "excluded";
    if (fact.predicateId === TYPE && subject === `the ${object}`) return "repeat";
    if (object === subject && objectId === undefined && /\b(name|id|title)$/i.test(predicate)) return "repeat";
    const isTooLong = (part: Pick<Fact, "predicate" | "object">) =>
      part.predicate.length > LIMITS.predicateLength ||
      Math.max(part.object.length, subject.length) > LIMITS.valueLength;
    if (isTooLong(fact) || qualifiers.some(isTooLong)) return "too_long";
    const key = shortKey(
      `${predicate}\n${objectId ?? object}\n${qualifiers.length > 0 ? JSON.stringify(qualifiers) : ""}`,
    );
    const earlier = told.get(key);
    if (!earlier) return void told.set(key, fact);
    // A fact that is stated twice has both sources.
    if (fact.citation) earlier.citation = citationOf([earlier.citation ?? {}, fact.citation].flatMap(Object.entries));
    return "repeat";
  }

  private skip(code: Reason, subject: string, { predicate, object, id }: Fact): false {
    this.context.draft.skips.add(code, predicate, () => `${subject} | ${predicate} | ${object}`, id);
    return false;
  }

  private skipAll(thing: Thing, code: Reason): void {
    const shown = thing.kind === "blank" ? "a blank node" : thing.id;
    for (const statement of thing.statements ?? []) this.finder.skip(code, shown, statement);
  }
}
