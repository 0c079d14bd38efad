import { z } from "zod";
import { isRecord, parseRequest } from "../../../core/parse.js";
import type { Draft, ParseOptions, Statement, Thing } from "../draft.js";
import { LANGUAGE_RANK, languageRank } from "../language.js";
import type { Reason } from "../skips.js";
import { at } from "../source.js";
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
  references: z.array(z.unknown()).default([]),
});
type Claim = z.infer<typeof Claim>;
const Entity = z.object({
  id: z.string(),
  labels: mapOf(Text),
  descriptions: mapOf(Text),
  aliases: mapOf(z.array(Text)),
  claims: mapOf(z.array(Claim)),
  statements: mapOf(z.array(z.preprocess(asClassicClaim, Claim))),
  sitelinks: mapOf(z.unknown()),
});

const [START, END, POINT_IN_TIME] = ["P580", "P582", "P585"];
/** A claim without its time would mislead, so these need no labels file. */
const TIME_QUALIFIERS = { [START]: "start time", [END]: "end time", [POINT_IN_TIME]: "point in time" };

export const isWikidataEntity = (value: unknown): boolean =>
  isRecord(value) &&
  /^[PQLM]\d+$/.test(String(value.id)) &&
  ("claims" in value || "statements" in value || isRecord(value.labels));

export function addWikidata(values: unknown[], name: string, draft: Draft, { lang }: ParseOptions): void {
  values.forEach((value, index) => {
    const entity = at(name, () => parseRequest(Entity, value, ["entities", index]));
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
    for (const [property, group] of claims) addClaims(thing, property, group, name, draft);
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
    skipAll("metadata", "references", claims.flatMap(([, group]) => group.flatMap((it) => it.references)).length);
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

const qualifierTime = (claim: Claim, property: string) => timeOf(claim.qualifiers[property]?.[0]);

function hasEnded(claim: Claim): boolean {
  const end = claim.qualifiers[END]?.[0];
  return end !== undefined && end.snaktype !== "novalue" && (timeOf(end) ?? "") <= new Date().toISOString();
}

function addClaims(thing: Thing, property: string, claims: Claim[], name: string, draft: Draft): void {
  const bestRank = claims.some(({ rank }) => rank === "preferred") ? "preferred" : "normal";
  const isBest = ({ rank = "normal" }: Claim) => rank === bestRank;
  // Dated quantities are a series, such as a population, of which the last is the news.
  const measuredAt = (claim: Claim) =>
    claim.mainsnak.datavalue?.type === "quantity" ? (qualifierTime(claim, POINT_IN_TIME) ?? "") : "";
  const latest = claims
    .filter((claim) => isBest(claim) && !hasEnded(claim))
    .map(measuredAt)
    .sort()
    .at(-1);

  for (const claim of claims) {
    const read = (id: string, snak: Snak) => at(`${name}: ${thing.id}, ${id}`, () => statementOf(id, snak, draft));
    const qualifiers = Object.entries(claim.qualifiers).flatMap(([id, snaks]) => {
      if (Object.hasOwn(TIME_QUALIFIERS, id)) draft.iri(id).label ??= TIME_QUALIFIERS[id];
      return snaks.map((snak) => read(id, snak));
    });
    const statement: Statement = { ...read(property, claim.mainsnak), id: claim.id, qualifiers };
    if (claim.rank === "deprecated") statement.noise = "deprecated";
    else if (hasEnded(claim)) statement.noise = "ended";
    else if (!isBest(claim) || measuredAt(claim) !== latest) statement.noise = "outranked";
    draft.state(thing, statement);
  }
}
