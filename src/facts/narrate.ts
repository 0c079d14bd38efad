import type { Description, Written } from "./repair.js";
import { GraphtellError } from "../core/errors.js";
import type { Attempt } from "./bdmg/writer.js";
import type { Fact } from "./fact.js";
import { quote } from "../core/parse.js";
import type { KgToTextRequest, Sentence } from "../core/schemas.js";
import type { Edge, Part } from "./plan/parts.js";
import { triplesOfFacts } from "./verdict.js";
import type { Prepared } from "./prepare.js";

export interface Narrative {
  text: string;
  sentences: Sentence[];
  /** By fact, that the text states it. Empty when nothing was checked. */
  confidence: number[];
}

/** Enough to fill the model's batches. The requests under way share them, so a huge graph does not starve small ones. */
const PARTS_AT_ONCE = 8;

type Settings = Required<Pick<KgToTextRequest, "mode" | "beams" | "strict">> & Pick<KgToTextRequest, "about">;

/** What writes and checks a graph: in drafts, or in the model's own words. */
export interface Teller {
  split(edges: readonly Edge[], about?: string): Part[];
  describe(facts: readonly Fact[], attempt: Attempt): Promise<Description>;
  /** A part's sentences as they read after those of the parts before it. */
  followOn?(facts: readonly Fact[], sentences: readonly Written[], opensParagraph: boolean): Promise<Written[]>;
}

/** Writes a graph part by part. A sentence is yielded only when it is final. */
export async function* narrate(
  graph: Prepared,
  teller: Teller,
  { strict, about, ...attempt }: Settings,
  requestsUnderWay: () => number = () => 1,
): AsyncGenerator<Sentence, Narrative> {
  const triplesOf = triplesOfFacts(graph);
  const factsOf = (part: Part): Fact[] => part.edges.map((edge) => graph.facts[edge] as Fact);

  const narrative: Narrative = { text: "", sentences: [], confidence: [] };
  const share = (): number => Math.max(1, Math.floor(PARTS_AT_ONCE / requestsUnderWay()));
  const describe = (part: Part) => teller.describe(factsOf(part), attempt);
  const parts = teller.split(graph.edges, identityOf(graph, about));
  for await (const [part, description] of ahead(parts, share, describe)) {
    if (strict) refuseFallback(factsOf(part), description);
    if (narrative.text) narrative.text += part.opensParagraph ? "\n\n" : " ";
    description.confidence?.forEach((value, index) => (narrative.confidence[part.edges[index] as number] = value));
    const linked = await teller.followOn?.(factsOf(part), description.sentences, part.opensParagraph);
    for (const [index, { text, facts, writer, reused }] of (linked ?? description.sentences).entries()) {
      narrative.text += index > 0 ? ` ${text}` : text;
      const triples = triplesOf(facts.map((fact) => part.edges[fact] as number));
      const sentence = {
        text,
        start: narrative.text.length - text.length,
        end: narrative.text.length,
        triples,
        supported: description.confidence ? true : null,
        writer,
        ...(reused && { reused }),
      };
      narrative.sentences.push(sentence);
      yield sentence;
    }
  }
  return narrative;
}

/** The edges' name for the entity that has this id or label. */
function identityOf({ triples, edges }: Prepared, about: string | undefined): string | undefined {
  if (about === undefined) return undefined;
  const is = (...names: (string | undefined)[]): boolean =>
    names.some((name) => name?.toLowerCase() === about.toLowerCase());
  for (const { triple, fact } of triples) {
    if (is(triple.subject, triple.subjectId)) return edges[fact]?.subject;
    if (is(triple.object, triple.objectId)) return edges[fact]?.object;
  }
  return undefined;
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

function refuseFallback(facts: readonly Fact[], { sentences }: Description): void {
  const triples = sentences
    .flatMap(({ writer, facts: cited }) => (writer === "template" ? cited : []))
    .map((index) => facts[index] as Fact)
    .map(({ subject, predicate, object }) => ({ subject, predicate, object }));
  if (triples.length === 0) return;
  const named = triples.map((triple) => quote(Object.values(triple).join(" | "))).join(", ");
  throw new GraphtellError(
    "not_verified",
    `The model wrote no sentence that passed the checks for ${named}. Word its predicate in the glossary, or turn strict off to get its plain reading.`,
    { details: { triples } },
  );
}
