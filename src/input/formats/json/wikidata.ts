import { z } from "zod";
import { isRecord, parseRequest } from "../../../core/parse.js";
import type { Draft, ParseOptions, Statement } from "../draft.js";
import { LANGUAGE_RANK, languageRank } from "../language.js";
import type { Reason } from "../skips.js";
import { at } from "../source.js";
import { END, POINT_IN_TIME, ranked, REFERENCES, termOf, type Claim as RankedClaim } from "../wikidata/claims.js";
import { asClassicClaim } from "./wikidata-rest.js";
import { Snak, statementOf, timeOf } from "./wikidata-values.js";

/** Wikibase writes an empty map as an empty list. */
const mapOf = <Value extends z.ZodType>(value: Value) =>
  z.preprocess(
    (map) => (map === undefined || (Array.isArray(map) && map.length === 0) ? {} : map),
    z.record(z.string(), value),
  );
const Text = z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]);
const Claim = z.object({
  id: z.string().optional(),
  rank: z.string().optional(),
  mainsnak: Snak,
  qualifiers: mapOf(z.array(Snak)),
  references: z.array(z.object({ snaks: mapOf(z.array(Snak)) })).catch([]),
});
type Claim = z.infer<typeof Claim>;
const Entity = z.object({
  id: z.string(),
  labels: mapOf(Text),
  descriptions: mapOf(Text),
  aliases: mapOf(z.array(Text)),
  claims: mapOf(z.array(z.unknown())),
  statements: mapOf(z.array(z.unknown())),
  sitelinks: mapOf(z.unknown()),
});

export const isWikidataEntity = (value: unknown): boolean =>
  isRecord(value) &&
  /^[PQLM]\d+$/.test(String(value.id)) &&
  ("claims" in value || "statements" in value || isRecord(value.labels));

export function addWikidata(values: unknown[], name: string, draft: Draft, { lang }: ParseOptions): void {
  values.forEach((value, index) => {
    const entity = draft.faults.try(() => at(name, () => parseRequest(Entity, value, ["entities", index])));
    if (!entity) return;
    const thing = draft.iri(entity.id);
    const [label] = inLanguage(entity.labels, lang, LANGUAGE_RANK.foreign);
    thing.label ??= label;
    const skipAll = (code: Reason, what: string, count: number) => {
      if (count > 0) draft.skips.add(code, what, () => `${label ?? entity.id}: ${what} (${count})`);
    };
    const claims = Object.entries({ ...entity.statements, ...entity.claims });
    // A property is in the file to lend its label.
    if (entity.id.startsWith("P")) return skipAll("metadata", "claims about a property", claims.length);
    if (claims.length === 0) return;

    thing.isItem = true;
    let uncited = 0;
    for (const [property, group] of claims) {
      const read = (given: unknown, place: number) => {
        const claim = parseRequest(Claim, asClassicClaim(given), ["claims", property, place]);
        uncited += claim.references.filter(({ snaks }) => !Object.keys(snaks).some((id) => REFERENCES.has(id))).length;
        return claimOf(claim, property, draft);
      };
      const sound = group.flatMap(
        (given, place) => draft.faults.try(() => at(`${name}: ${entity.id}`, () => read(given, place))) ?? [],
      );
      for (const statement of ranked(sound)) draft.state(thing, statement);
    }
    const addTexts = (predicate: string, texts: string[], noise: Reason) =>
      texts.forEach((value) => draft.state(thing, { predicate: draft.attribute(predicate), object: { value }, noise }));
    const descriptions = inLanguage(entity.descriptions, lang, LANGUAGE_RANK.english).slice(0, 1);
    const aliases = inLanguage(entity.aliases, lang, LANGUAGE_RANK.english).slice(0, 1);
    addTexts("description", descriptions, "metadata");
    addTexts("alias", aliases.flat(), "other_name");
    skipAll("other_language", "labels", Object.keys(entity.labels).length - 1);
    skipAll("other_language", "descriptions", Object.keys(entity.descriptions).length - descriptions.length);
    skipAll("other_language", "aliases", Object.keys(entity.aliases).length - aliases.length);
    skipAll("link", "sitelinks", Object.keys(entity.sitelinks).length);
    skipAll("metadata", "references", uncited);
  });
}

/** Best first. */
function inLanguage<Value>(values: Record<string, Value>, lang: string, worstRank: number): Value[] {
  const ranked = Object.entries(values).map(([tag, value]) => ({ value, rank: languageRank(tag, lang) }));
  return ranked
    .filter(({ rank }) => rank <= worstRank)
    .sort((a, b) => a.rank - b.rank)
    .map(({ value }) => value);
}

function claimOf(
  { id, rank = "normal", mainsnak, qualifiers, references }: Claim,
  property: string,
  draft: Draft,
): RankedClaim {
  const noteOf = (term: string, snak: Snak): Statement => {
    const predicate = termOf(term, draft);
    return snak.snaktype === "somevalue" ? { predicate, object: { value: "unknown" } } : statementOf(term, snak, draft);
  };
  const cited = references.flatMap(({ snaks }) => Object.entries(snaks).filter(([term]) => REFERENCES.has(term)));
  const notes = [...Object.entries(qualifiers), ...cited].flatMap(([term, snaks]) =>
    snaks.map((snak) => ({ ...noteOf(term, snak), ...(REFERENCES.has(term) && { noise: undefined }) })),
  );
  const end = qualifiers[END]?.[0];
  return {
    statement: { ...statementOf(property, mainsnak, draft), id, notes },
    rank,
    end: end && end.snaktype !== "novalue" ? (timeOf(end) ?? "") : undefined,
    measuredAt: mainsnak.datavalue?.type === "quantity" ? timeOf(qualifiers[POINT_IN_TIME]?.[0]) : undefined,
  };
}
