import { remember } from "../core/remember.js";
import type { Context } from "./facts.js";
import { type Statement, Thing } from "./formats/draft.js";
import { LANGUAGE_RANK, languageRank } from "./formats/language.js";
import { isSchemaOrg, WIKIDATA, wikidataId } from "./formats/rdf/iri.js";
import type { Reason } from "./formats/skips.js";
import { dbpediaRepeats } from "./dbpedia.js";
import { DOUBTFUL_LABEL, isNamePart, labelRank, typesOf } from "./names.js";
import { isFurniture, isWithdrawn, predicateNoise, transitiveRepeats, valueNoise } from "./noise.js";
import { TYPE } from "./predicates.js";
import { tellingTypes } from "./types.js";

/** Not even `all` or `include` brings these back. */
const UNTELLABLE: (Reason | undefined)[] = ["deprecated", "no_value", "unsupported"];
/** `include` asks for a predicate's current values, and only `all` for its history. */
const HISTORY: (Reason | undefined)[] = ["ended", "outranked"];

/** schema.org wants a type on every node, even one that only names another's author or album. */
const isMention = (thing: Thing): boolean =>
  thing.kind === "blank" &&
  thing.isObject &&
  (thing.statements ?? []).every(
    (it) =>
      labelRank(it) >= 0 ||
      predicateNoise(it.predicate) ||
      (it.predicate.id === TYPE && it.object instanceof Thing && isSchemaOrg(it.object.id)),
  );

/** Decides which of a subject's statements no reader wants. */
export class Screen {
  private readonly byPredicate = new Map<Thing, Reason | undefined>();

  constructor(private readonly context: Context) {}

  /** A function that gives the reason to set aside one of these statements, if there is one. */
  for(subject: Thing, statements: Statement[]): (statement: Statement, isIncluded: boolean) => Reason | undefined {
    const { names, lang, all } = this.context;
    const rankOf = ({ object }: Statement) =>
      object instanceof Thing ? LANGUAGE_RANK.neutral : languageRank(object.language, lang);
    const translated = new Set(statements.filter((it) => rankOf(it) < LANGUAGE_RANK.neutral).map((it) => it.predicate));
    const types = tellingTypes(isMention(subject) ? [] : typesOf(subject), names);
    const repeats = dbpediaRepeats(statements);
    for (const statement of transitiveRepeats(statements)) repeats.add(statement);
    const furniture = isFurniture(subject) ? "metadata" : isWithdrawn(statements) ? "withdrawn" : undefined;

    return (statement, isIncluded) => {
      const { predicate, object, noise } = statement;
      if (UNTELLABLE.includes(noise) || (HISTORY.includes(noise) && !all)) return noise;
      const rank = rankOf(statement);
      if (rank === LANGUAGE_RANK.foreign || (rank === LANGUAGE_RANK.english && translated.has(predicate)))
        return "other_language";
      const naming = labelRank(statement);
      if (naming >= 0 && naming !== DOUBTFUL_LABEL) return "other_name";
      if (all || isIncluded) return undefined;
      if (noise ?? furniture) return noise ?? furniture;
      if (predicate.id === TYPE && object instanceof Thing && object.kind !== "blank")
        return types.has(object) ? undefined : "other_type";
      if (repeats.has(statement)) return "repeat";
      const isInName =
        predicate.kind === "iri" &&
        isNamePart(predicate) &&
        !(object instanceof Thing) &&
        names.of(subject)?.includes(object.value);
      if (isInName) return "other_name";
      const isLabelled = object instanceof Thing && (object.statements !== undefined || object.label !== undefined);
      return this.noiseOf(predicate) ?? valueNoise(subject, statement, isLabelled);
    };
  }

  private noiseOf(predicate: Thing): Reason | undefined {
    return remember(this.byPredicate, predicate, () =>
      predicateNoise(predicate, this.context.draft.iris.get(`${WIKIDATA}${wikidataId(predicate.id)}`)),
    );
  }
}
