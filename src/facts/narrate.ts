import type { Describer, Description } from "./repair.js";
import { GraphtellError } from "../core/errors.js";
import type { Fact } from "./fact.js";
import { quote } from "../core/parse.js";
import type { KgToTextRequest, Sentence, Unsupported, Verdict } from "../core/schemas.js";
import type { Finding } from "./verify/verifier.js";
import { splitGraph, type Part } from "./plan/parts.js";
import { rangesOf } from "./text/passage.js";
import type { Prepared } from "./prepare.js";

export interface Narrative {
  text: string;
  sentences: Sentence[];
  /** By fact. Empty when nothing was checked. */
  facts: Finding[];
  unsupported: Unsupported[];
}

/** Enough to fill the model's batches. The requests under way share them, so a huge graph does not starve small ones. */
const PARTS_AT_ONCE = 8;

type Settings = Required<Pick<KgToTextRequest, "mode" | "beams" | "strict">>;

/** Writes a graph part by part. A sentence is yielded only when it is final. */
export async function* narrate(
  graph: Prepared,
  describer: Describer,
  { strict, ...attempt }: Settings,
  requestsUnderWay: () => number = () => 1,
): AsyncGenerator<Sentence, Narrative> {
  const triplesOfFact = graph.facts.map((): number[] => []);
  graph.triples.forEach(({ fact }, index) => triplesOfFact[fact]?.push(index));
  const factsOf = (part: Part): Fact[] => part.edges.map((edge) => graph.facts[edge] as Fact);

  const narrative: Narrative = { text: "", sentences: [], facts: [], unsupported: [] };
  const share = (): number => Math.max(1, Math.floor(PARTS_AT_ONCE / requestsUnderWay()));
  const describe = (part: Part) => describer.describe(factsOf(part), attempt);
  for await (const [part, description] of ahead(splitGraph(graph.edges), share, describe)) {
    if (strict) refuseUnlessVerified(factsOf(part), description);
    if (narrative.text) narrative.text += part.opensParagraph ? "\n\n" : " ";
    const offset = narrative.text.length;
    description.findings?.facts.forEach((finding, index) => (narrative.facts[part.edges[index] as number] = finding));
    for (const span of description.findings?.unsupported ?? []) {
      narrative.unsupported.push({ ...span, start: span.start + offset, end: span.end + offset });
    }
    for (const [index, { text, facts, writer }] of description.sentences.entries()) {
      narrative.text += index > 0 ? ` ${text}` : text;
      const triples = facts.flatMap((fact) => triplesOfFact[part.edges[fact] as number] ?? []).sort((a, b) => a - b);
      const sentence = {
        text,
        start: narrative.text.length - text.length,
        end: narrative.text.length,
        triples,
        writer,
      };
      narrative.sentences.push(sentence);
      yield sentence;
    }
  }
  return narrative;
}

/** Yields each item with its result, in order, while the next few are already under way. */
async function* ahead<Item, Result>(
  items: readonly Item[],
  atOnce: () => number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  const started: Promise<Result>[] = [];
  for (const [index, item] of items.entries()) {
    for (const next of items.slice(index + started.length, index + atOnce())) {
      const result = work(next);
      // It is awaited in its turn, or abandoned with the request.
      result.catch(() => {});
      started.push(result);
    }
    yield [item, (await started.shift()) as Result];
  }
}

function refuseUnlessVerified(facts: readonly Fact[], { sentences, findings }: Description): void {
  const ranges = rangesOf(sentences.map(({ text }) => text));
  const adds = (index: number): boolean =>
    (findings?.unsupported ?? []).some(({ start }) => start < (ranges[index]?.end ?? 0));
  const failed = sentences.find(
    ({ writer, facts: cited }, index) =>
      writer === "template" || adds(index) || cited.some((fact) => !findings?.facts[fact]?.stated),
  );
  if (!failed) return;
  const triples = failed.facts
    .map((index) => facts[index] as Fact)
    .map(({ subject, predicate, object }) => ({ subject, predicate, object }));
  const named = triples.map((triple) => quote(Object.values(triple).join(" | "))).join(", ");
  throw new GraphtellError(
    "not_verified",
    `The model wrote no sentence that passed the checks for ${named}. Word its predicate in the glossary, or turn strict off to get the best text with its verdict.`,
    { details: { triples } },
  );
}

/** `findings` is null when nothing was checked. */
export function verdictOf(
  graph: Prepared,
  findings: Pick<Narrative, "facts" | "unsupported"> | null,
  warnings: Verdict["warnings"],
): Verdict {
  return {
    verified: findings && findings.unsupported.length === 0 && findings.facts.every(({ stated }) => stated),
    triples: graph.triples.map(({ triple, fact }) => {
      const { stated = null, confidence = null, found } = findings?.facts[fact] ?? {};
      return { ...triple, stated, confidence: confidence && Number(confidence.toFixed(3)), ...(found && { found }) };
    }),
    unsupported: findings?.unsupported ?? [],
    skipped: graph.skipped,
    warnings: [...warnings, ...graph.warnings],
  };
}
