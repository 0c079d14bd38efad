import type { Draft, Statement, Thing } from "../draft.js";

export const [START, END, POINT_IN_TIME] = ["P580", "P582", "P585"];

/** A claim would mislead without its time or its unit, so the commonest of those need no labels file. */
const LABELS = new Map(
  Object.entries({
    ...{ [START]: "start time", [END]: "end time", [POINT_IN_TIME]: "point in time" },
    ...{ Q11573: "metre", Q828224: "kilometre", Q174728: "centimetre", Q712226: "square kilometre" },
    ...{ Q35852: "hectare", Q11570: "kilogram", Q11574: "second", Q7727: "minute", Q577: "year" },
    ...{ Q11229: "percent", Q4916: "euro", Q4917: "United States dollar" },
  }),
);

/** The parts of a reference that say where a claim comes from. */
export const REFERENCES = new Map(
  Object.entries({ P248: "stated in", P854: "reference URL", P698: "PubMed ID", P356: "DOI" }),
);

/** A qualifier's property, or a unit, by its bare id. */
export function termOf(id: string, draft: Draft): Thing {
  const term = draft.iri(id);
  term.label ??= LABELS.get(id) ?? REFERENCES.get(id);
  return term;
}

/** What decides whether a claim is told. Its times are strings that sort, as far as the years of our era go. */
export interface Claim {
  statement: Statement;
  rank: string;
  /** Empty if it ended at a time that is not known. */
  end?: string;
  /** When its quantity was measured. */
  measuredAt?: string;
}

const hasEnded = ({ end }: Claim): boolean => end !== undefined && end <= new Date().toISOString();

/** One property's claims, with all but the current and best of them marked as noise. */
export function ranked(claims: Claim[]): Statement[] {
  const bestRank = claims.some(({ rank }) => rank === "preferred") ? "preferred" : "normal";
  const isBest = ({ rank }: Claim) => rank === bestRank;
  // Dated quantities are a series, such as a population, of which the last is the news.
  const times = claims.filter((claim) => isBest(claim) && !hasEnded(claim)).map((claim) => claim.measuredAt ?? "");
  const latest = times.sort().at(-1);
  return claims.map((claim) => {
    const { statement, rank, measuredAt = "" } = claim;
    if (rank === "deprecated") statement.noise = "deprecated";
    else if (hasEnded(claim)) statement.noise = "ended";
    else if (!isBest(claim) || measuredAt !== latest) statement.noise = "outranked";
    return statement;
  });
}
