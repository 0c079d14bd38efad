import { wordSet } from "../core/language/word-set.js";
import { type Statement, Thing } from "./formats/draft.js";
import { DBPEDIA, OWL, SKOS, wikidataId } from "./formats/rdf/iri.js";
import type { Reason } from "./formats/skips.js";
import { isFromInfobox } from "./dbpedia.js";
import { objectsOf, typesOf } from "./names.js";
import { keyOf } from "./predicates.js";

const anyOf = (patterns: string) => new RegExp(`^(?:${[...wordSet(patterns)].join("|")})$`);

/** By `keyOf`, so that each holds for every vocabulary. */
const NOISY_KEYS: [Reason, RegExp][] = [
  ["other_name", anyOf("altlabel hiddenlabel alternatename alternativename alternative")],
  [
    "external_id",
    anyOf(`identifier notation gtin\\d* mboxsha1sum hasdbxref uuid viaf lccn oclc isni orcid \\w*gnd openid
      \\w*(film|actor|director|writer|producer|editor|user|page|item|product)id`),
  ],
  [
    "link",
    anyOf(`sameas seealso isdefinedby (exact|close|broad|narrow|related)match wasderivedfrom isprimarytopicof page url
      primarytopic mainentityofpage wikipage\\w+ hasphotocollection differentfrom additionaltype hasmap weblog
      wikipediaarticle wordnettype`),
  ],
  ["media", anyOf("image\\w* img thumbnail\\w* depiction logo photo contenturl embedurl screenshot video audio")],
  ["machine_data", anyOf("geometry hasgeometry aswkt asgml asgeojson polygon featureclass featurecode")],
  ["long_text", anyOf("abstract articlebody")],
  [
    "metadata",
    anyOf(`inscheme topconceptof modified datemodified versioninfo versioniri priorversion imports hypernym mainentity
      (change|editorial|history)note potentialaction breadcrumb termstatus worstrating hasobonamespace insubset
      interactionstatistic interactioncount accessibility\\w+ accessmode\\w* itemlistorder speakable usesvocabulary`),
  ],
];

/** In anyone's own vocabulary these mean what they say: a country imports, and a quotation has a page. */
const EVERYDAY_KEYS = wordSet("alternative notation page logo video audio geometry polygon abstract imports hypernym");
const PUBLISHED =
  /^https?:\/\/([\w-]+\.)*(w3\.org|purl\.org|schema\.org|xmlns\.com|dbpedia\.org|opengis\.net|ogp\.me)\//;

/** Categories, templates, source works and other upkeep of the wikis. */
const WIKIDATA_UPKEEP = wordSet(`P373 P910 P935 P948 P1151 P1343 P1424 P1456 P1464 P1465 P1472 P1612 P1740 P1753 P1754
  P1791 P1792 P1889 P2354 P2633 P2959 P4224 P5008 P5125 P6104 P6216 P7084 P7763 P7782 P7867 P8402 P8408 P8744 P8989
  P9241 P10280 P485 P163 P237 P973 P460 P1559 P735 P734 P1963 P1687`);
const INFOBOX_LAYOUT = /image|caption|alt$|width|size$|align|pushpin|map|logo|footnote|colou?r$|^(lat|long)|^.{1,2}$/;
const PAGE_FURNITURE = anyOf(`breadcrumblist searchaction entrypoint personalprofiledocument axiom
  alldisjointclasses alldifferent statement label`);
const WEBSITES = anyOf("\\w*homepage \\w*website p856");
/** A short description is a fact. A paragraph is a text already, and more than the model can copy. */
const LONGEST_DESCRIPTION = 300;

const isMedia = (value: string) =>
  /^\S+\.(jpe?g|png|gif|svg|webp|tiff?|ogg|mp[34]|webm)(\?\S*)?$|\/Special:FilePath\//i.test(value);
const isPage = (iri: string) => /^https?:\/\/[^/]+\/?$|^https?:.*(\?|\.(html?|php|aspx?|pdf|rdf)$)/i.test(iri);
/** Sites leave out the scheme, or the whole host. */
const isAddress = (value: string) =>
  /^(https?:\/\/(?!schema\.org\/)\S+|(www\.)?[\w-]+\.(com|org|net)\/\S+|\S+\.html?)$/.test(value);
const isMarkup = (value: string) => /<\/(p|div|span|ul|ol|li|b|strong|em|a|table|h\d)>|<br ?\/?>/i.test(value);
const PICTURE_COLUMN = /image|img|photo|picture|thumbnail|poster|avatar|logo/;

export const isWebsite = (predicate: Thing): boolean => WEBSITES.test(keyOf(predicate));

/** Why no reader wants any statement with this predicate. Columns and attributes are their owner's choice. */
export function predicateNoise(predicate: Thing, wikidataEntity?: Thing): Reason | undefined {
  const { id, kind } = predicate;
  if (kind !== "iri") return undefined;
  if (WIKIDATA_UPKEEP.has(wikidataId(id) ?? "")) return "metadata";
  if (/^http:\/\/(wikiba\.se\/|www\.wikidata\.org\/prop\/(?!direct\/))/.test(id)) return "metadata";
  const [propertyType] = wikidataEntity ? objectsOf(wikidataEntity, "propertytype") : [];
  if (propertyType instanceof Thing && keyOf(propertyType) === "externalid") return "external_id";
  if (/^http:\/\/www\.(georss\.org|w3\.org\/ns\/auth)\//.test(id)) return "machine_data";
  if (isFromInfobox(id) && INFOBOX_LAYOUT.test(keyOf(predicate))) return "metadata";
  if (EVERYDAY_KEYS.has(keyOf(predicate)) && !PUBLISHED.test(id)) return undefined;
  const reason = NOISY_KEYS.find(([, pattern]) => pattern.test(keyOf(predicate)))?.[0];
  return reason ?? (/[a-z_](Id|ID)$|[/#_]id$/.test(id) ? "external_id" : undefined);
}

/** Why no reader wants this statement, whatever else its predicate is good for. */
export function valueNoise(subject: Thing, { predicate, object }: Statement, isLabelled: boolean): Reason | undefined {
  const value = object instanceof Thing ? object.id : object.value;
  if (!isLabelled && value.length < 2000 && isMedia(value)) return "media";
  if (!(object instanceof Thing) && isMarkup(value)) return "machine_data";
  if (predicate.kind !== "iri") {
    const isPicture = /^https?:/.test(value) || /(position|alttext)$/.test(keyOf(predicate));
    return isPicture && PICTURE_COLUMN.test(keyOf(predicate)) ? "media" : undefined;
  }
  if (isWebsite(predicate)) return undefined;
  if (object instanceof Thing) {
    if (/\/(Category|Template|File):/.test(value)) return "metadata";
    // An article about a whole class, such as "Communes of France", does not fit after "is a".
    if (predicate.id === `${DBPEDIA}ontology/type` && /\/List_of_|[^s]s_(of_|in_|\()/.test(value)) return "other_type";
    return !isLabelled && isPage(value) ? "link" : undefined;
  }
  if (/(Binary|wktLiteral|XMLLiteral|#HTML|#JSON)$/.test(object.datatype ?? "")) return "machine_data";
  if (isAddress(value)) return "link";
  if (value.length > LONGEST_DESCRIPTION) return "long_text";
  const key = keyOf(predicate);
  if (key === "comment" && subject.id.startsWith(DBPEDIA)) return "long_text";
  if ((key === "description" || key === "version") && wikidataId(subject.id)) return "metadata";
  return key === "created" && subject.statements?.some((it) => it.predicate.id.startsWith(SKOS))
    ? "metadata"
    : undefined;
}

/** A concept or a class that its vocabulary has withdrawn. */
export const isWithdrawn = (statements: Statement[]): boolean =>
  statements.some(
    ({ predicate, object }) =>
      predicate.id === `${OWL}deprecated` && !(object instanceof Thing) && /^(true|1)$/.test(object.value),
  );

/** A thesaurus may spell out every ancestor beside the nearest. */
export function transitiveRepeats(statements: Statement[]): Statement[] {
  const isLink = (id: string) => id === `${SKOS}broader` || id === `${SKOS}narrower`;
  if (!statements.some(({ predicate }) => isLink(predicate.id))) return [];
  return statements.filter(({ predicate: { id } }) => id.endsWith("Transitive") && id.startsWith(SKOS));
}

/** A subject that is part of a page or of a dump's machinery. */
export function isFurniture(subject: Thing): boolean {
  if (/^https?:\/\/www\.wikidata\.org\/(?!entity\/Q)/.test(subject.id)) return true;
  const isAbout = (key: string) => objectsOf(subject, key).length > 0;
  if (/\.wik\w+\.org\//.test(subject.id) && (isAbout("about") || isAbout("primarytopic"))) return true;
  const isStandard = (id: string) => /^https?:\/\/(schema\.org|www\.w3\.org|xmlns\.com)\//.test(id);
  // A breadcrumb has a name of its own. Any other list item is folded into its list.
  if (isAbout("name") && typesOf(subject).some((type) => keyOf(type) === "listitem")) return isAbout("position");
  const isIllustration = (type: Thing) => subject.isObject && keyOf(type) === "imageobject";
  return typesOf(subject).some(
    (type) => (PAGE_FURNITURE.test(keyOf(type)) || isIllustration(type)) && isStandard(type.id),
  );
}
