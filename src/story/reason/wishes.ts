import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import type { Warning } from "../../core/schemas.js";
import { STORY_LIMITS, type StoryRequest } from "../../core/story.js";
import type { ConceptGraph } from "../concepts/concept-graph.js";
import {
  conceptsIn,
  holds,
  isObscene,
  stemOf,
  stemsOf,
  termWords,
  withNamesAsWords,
  type Word,
} from "../concepts/words.js";
import type { SoFar } from "../so-far.js";

/** A request's `plan`, `include` and `avoid`. A phrase stands for each of its concepts, and a word for all its forms. */
export class Wishes {
  private readonly planned: Word[][];
  readonly included: string[];
  private readonly avoided: Set<string>;
  /** By lemma. "Broken" is a form of "break" on its own, but not in "a broken leg". */
  private readonly typed: Map<string, string>;

  constructor({ plan = [], include = [], avoid = [] }: Pick<StoryRequest, "plan" | "include" | "avoid">) {
    this.avoided = new Set(avoid.flatMap((term) => wordsIn("avoid", term).flatMap(stemsOf)));
    const words = this.allowed("include", include);
    this.included = conceptsIn(words);
    this.planned = plan.map((terms, index) => {
      const step = this.allowed(`plan[${index}]`, terms);
      if (step.length <= STORY_LIMITS.stepConcepts) return step;
      const message = `plan[${index}] has ${step.length} words, and the limit is ${STORY_LIMITS.stepConcepts}. Move some to another sentence.`;
      throw new GraphtellError("invalid_request", message);
    });
    this.typed = new Map([...words, ...this.planned.flat()].map(({ lemma, text }) => [lemma, text]));
  }

  includes(concept: string): boolean {
    return this.included.includes(concept);
  }

  isHeld(concept: string, words: readonly Word[]): boolean {
    return [concept, this.asTyped(concept)].some((form) => holds(withNamesAsWords(words), form));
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

  /** The writer's concepts for each sentence. Those to include are spread over the free ones, in the order given. */
  steps(graph: ConceptGraph, topic: SoFar, sentences: number): string[][] {
    const steps = Array.from({ length: sentences }, (_, index) => this.plannedFor(graph, index));
    const pending = this.pending(topic).filter((concept) => !steps.flat().includes(concept));
    const free = steps.some(({ length }) => length === 0) ? steps.filter(({ length }) => length === 0) : steps;
    for (const [index, concept] of pending.entries()) {
      // Short of the last sentence where there is room, since that is the second chance.
      const step = free[Math.ceil(((index + 1) * free.length) / (pending.length + 1)) - 1]!;
      if (step.length < STORY_LIMITS.stepConcepts) step.push(concept);
    }
    return steps;
  }

  /** The step without those concepts to include that the text has come to by itself. */
  stillWanted(graph: ConceptGraph, index: number, step: readonly string[], soFar: SoFar): string[] {
    const wanted = [...this.plannedFor(graph, index), ...this.pending(soFar)];
    return step.filter((concept) => wanted.includes(concept));
  }

  /** The concepts to include that neither the text nor this step has, as many as the step has room for. */
  missing(soFar: SoFar, step: readonly string[]): string[] {
    const missing = this.pending(soFar).filter((concept) => !step.includes(concept));
    return missing.slice(0, STORY_LIMITS.stepConcepts - step.length);
  }

  /** For a sentence that lacks what the writer planned for it. */
  passedOver(graph: ConceptGraph, index: number, words: readonly Word[]): Warning[] {
    const lacking = this.plannedFor(graph, index).filter((concept) => !this.isHeld(concept, words));
    return lacking.map((concept) => ({
      code: "not_included",
      message: `Sentence ${index + 1} does not hold ${quote(this.asTyped(concept))}. Change that step, or try another seed.`,
    }));
  }

  /** For a finished story. */
  warnings(graph: ConceptGraph, soFar: SoFar): Warning[] {
    const planned = this.planned.flatMap((_, index) => this.plannedFor(graph, index));
    const unknown = [...new Set([...this.included, ...planned])].filter((concept) => !graph.hasNode(concept));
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

  /** A concept of the graph stays as it is, even if it is a form of another, so that a result's plan can be given back. */
  private plannedFor(graph: ConceptGraph, index: number): string[] {
    return [...new Set(this.planned[index]?.map(({ text, lemma }) => (graph.hasNode(text) ? text : lemma)))];
  }

  private allowed(field: string, terms: readonly string[]): Word[] {
    const words = terms.flatMap((term) => wordsIn(field, term));
    for (const { lemma } of words) {
      const why = isObscene(lemma) ? "is filtered as obscene" : this.avoids(lemma) && "is also in avoid";
      if (why) throw new GraphtellError("invalid_request", `${field} has ${quote(lemma)}, which ${why}. Remove it.`);
    }
    return words;
  }

  private pending(soFar: SoFar): string[] {
    return this.included.filter((concept) => !soFar.holds(concept) && !soFar.holds(this.asTyped(concept)));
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
