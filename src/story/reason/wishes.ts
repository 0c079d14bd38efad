import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import type { Warning } from "../../core/schemas.js";
import type { ConceptPath, StoryRequest } from "../../core/story.js";
import { type ConceptGraph, pathTo } from "../concepts/concept-graph.js";
import { conceptsIn, isObscene, stemOf, stemsOf, termWords, withNamesAsWords, type Word } from "../concepts/words.js";
import { MAX_HOPS } from "./frontier.js";
import { MAX_TARGETS } from "./index.js";
import type { SoFar } from "../so-far.js";

/** For one sentence. A search may cross the whole graph, and holds up the process meanwhile. */
const MOST_SEARCHES = 9;
/** A concept that the realiser has passed over this often waits for the last sentence. */
const MOST_ASKINGS = 2;

/** A request's `include` and `avoid`. A phrase stands for each of its concepts, and a word for all of its forms. */
export class Wishes {
  private readonly included: string[];
  private readonly avoided: Set<string>;
  /** By lemma. "Broken" is a form of "break" on its own, but not in "a broken leg". */
  private readonly typed: Map<string, string>;
  private readonly askings = new Map<string, number>();

  constructor({ include = [], avoid = [] }: Pick<StoryRequest, "include" | "avoid">) {
    this.avoided = new Set(avoid.flatMap((term) => wordsIn("avoid", term).flatMap(stemsOf)));
    const words = include.flatMap((term) => wordsIn("include", term));
    this.included = conceptsIn(words);
    this.typed = new Map(words.map(({ lemma, text }) => [lemma, text]));
    for (const concept of this.included) {
      const why = isObscene(concept) ? "is filtered as obscene" : this.avoids(concept) && "is also in avoid";
      if (why) throw new GraphtellError("invalid_request", `include has ${quote(concept)}, which ${why}. Remove it.`);
    }
  }

  get hasGoals(): boolean {
    return this.included.length > 0;
  }

  avoids(concept: string): boolean {
    return this.avoided.has(stemOf(concept));
  }

  isBrokenBy(words: readonly Word[]): boolean {
    return (
      this.avoided.size > 0 &&
      withNamesAsWords(words)
        .flatMap(stemsOf)
        .some((stem) => this.avoided.has(stem))
    );
  }

  /**
   * Paths for this sentence's share of the concepts still to include, the nearest first. One that is too far off is
   * approached while sentences remain. Failing that, it stands alone, as a path of no hops.
   */
  goals(graph: ConceptGraph, starts: ReadonlySet<string>, soFar: SoFar, left: number): ConceptPath[] {
    const asked = (concept: string) => this.askings.get(concept) ?? 0;
    const pending = this.pending(soFar).sort((a, b) => asked(a) - asked(b));
    const isBarred = (concept: string) => this.avoids(concept) || soFar.mentions(concept);
    const paths = pending.slice(0, MOST_SEARCHES).map((goal) => {
      const path = graph.hasNode(goal) ? pathTo(graph, starts, goal, isBarred) : undefined;
      const hops = path?.relations.length ?? Infinity;
      if (!path || (hops > MAX_HOPS && left <= pending.length)) return { hops, concepts: [goal], relations: [] };
      return { hops, concepts: path.concepts.slice(0, MAX_HOPS + 1), relations: path.relations.slice(0, MAX_HOPS) };
    });
    const endOf = ({ concepts }: ConceptPath) => concepts.at(-1)!;
    const chosen = paths
      .filter((path) => left === 1 || asked(endOf(path)) < MOST_ASKINGS)
      .sort((a, b) => asked(endOf(a)) - asked(endOf(b)) || a.hops - b.hops || 0)
      .slice(0, Math.min(MAX_TARGETS, Math.ceil(pending.length / left)));
    for (const end of chosen.map(endOf)) this.askings.set(end, asked(end) + 1);
    return chosen.map(({ concepts, relations }) => ({ concepts, relations }));
  }

  /** For a finished story. */
  warnings(graph: ConceptGraph, soFar: SoFar): Warning[] {
    const unknown = this.included.filter((concept) => !graph.hasNode(concept));
    return [
      ...unknown.map((concept) => ({
        code: "unknown_concept",
        message: `The concept graph lacks ${quote(this.asTyped(concept))}, so no path leads to it.`,
      })),
      ...this.pending(soFar).map((concept) => ({
        code: "not_included",
        message: `The story does not hold ${quote(this.asTyped(concept))}. Ask for more sentences, or try another seed.`,
      })),
    ];
  }

  private pending(soFar: SoFar): string[] {
    return this.included.filter(
      (concept) => !soFar.holds(concept) && !soFar.holds(this.asTyped(concept).toLowerCase()),
    );
  }

  private asTyped(concept: string): string {
    return this.typed.get(concept) ?? concept;
  }
}

/** Whatever a user names is a concept, even a stop word, unless the phrase has others. */
function wordsIn(field: string, term: string): Word[] {
  const words = termWords(term);
  if (words.length === 0) {
    throw new GraphtellError("invalid_request", `${field} has ${quote(term)}, which holds no word. Remove it.`);
  }
  const telling = words.filter(({ isConcept, isName }) => isConcept || isName);
  return (telling.length > 0 ? telling : words).map((word) => ({ ...word, isConcept: true }));
}
