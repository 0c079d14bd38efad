import type { Verdict } from "../core/schemas.js";
import { readingOf } from "./fact.js";
import type { Prepared } from "./prepare.js";
import type { Review } from "./verify/review.js";

/** From indexes of facts to those of the request's triples, which may repeat a fact. */
export function triplesOfFacts(graph: Prepared): (facts: readonly number[]) => number[] {
  const triples = graph.facts.map((): number[] => []);
  graph.triples.forEach(({ fact }, index) => triples[fact]?.push(index));
  return (facts) => facts.flatMap((fact) => triples[fact] ?? []).sort((a, b) => a - b);
}

type Stated = { holds: boolean; confidence: number; found?: string } | undefined;

function verdictOf(graph: Prepared, findings: readonly Stated[], warnings: Verdict["warnings"]) {
  const readings = graph.facts.map(readingOf);
  return {
    triples: graph.triples.map(({ triple, fact }) => {
      const { holds = null, confidence = null, found } = findings[fact] ?? {};
      return {
        ...triple,
        reading: readings[fact] ?? "",
        stated: holds,
        confidence: confidence && Number(confidence.toFixed(3)),
        ...(found && { found }),
      };
    }),
    skipped: graph.skipped,
    warnings: [...warnings, ...graph.warnings],
  };
}

/** On our own text, which has no fault if it was checked at all. */
export function verdictOnOwn(
  graph: Prepared,
  confidence: readonly number[],
  warnings: Verdict["warnings"],
): Omit<Verdict, "sentences"> {
  const findings = confidence.map((value) => ({ holds: true, confidence: value }));
  return {
    verified: findings.length > 0 || null,
    faults: [],
    unsupported: [],
    ...verdictOf(graph, findings, warnings),
  };
}

export function verdictOnReview(graph: Prepared, text: string, review: Review, warnings: Verdict["warnings"]): Verdict {
  const triplesOf = triplesOfFacts(graph);
  return {
    verified: review.faults.length === 0,
    faults: review.faults.map((fault) =>
      fault.triple === undefined ? fault : { ...fault, triple: triplesOf([fault.triple])[0] },
    ),
    sentences: review.sentences.map(({ start, end, facts, supported }) => ({
      text: text.slice(start, end),
      start,
      end,
      triples: triplesOf(facts),
      supported,
    })),
    unsupported: review.unsupported,
    ...verdictOf(graph, review.facts, warnings),
  };
}
