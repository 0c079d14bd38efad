import { asText } from "./prompts.js";

/**
 * What the large realiser reads, in training and in use alike. A number is that of the sentences still to write. Without
 * a plan, a cue is the number alone.
 *
 *     Story: Omar missed the last bus.
 *     Plan 2: taxi, walk
 *     2 taxi: He had no money for a taxi.
 *     1 walk!: So he walked home.
 */
export const PAGE = {
  topic: (topic: string): string => `Story: ${asText(topic)}`,
  plan: (left: number): string => `\nPlan ${left}:`,
  step: (concepts: readonly string[]): string => (concepts.length > 0 ? ` ${asText(concepts.join(" "))}` : " -"),
  betweenSteps: ",",
  /** A concept with a "!" must be used. Any other may be passed over. */
  cue: (left: number, concepts: readonly string[], isInsisted: boolean): string =>
    `\n${[left, ...concepts.map(asText)].join(" ")}${isInsisted && concepts.length > 0 ? "!" : ""}:`,
  sentence: (sentence: string): string => ` ${asText(sentence)}`,
};
