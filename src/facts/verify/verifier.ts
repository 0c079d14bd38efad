import type { Cited, Fact } from "../fact.js";
import type { Unsupported } from "../../core/schemas.js";

export interface Finding {
  stated: boolean;
  /** That the text states the fact, from 0 to 1. */
  confidence: number;
  /** The fact's values that the text lacks. */
  missing: string[];
  /** The relation that the text gives instead. */
  found?: string;
}

export interface Findings {
  /** One for each fact, in order. */
  facts: Finding[];
  /** Offsets are into the text, or into the sentences joined by spaces. */
  unsupported: Unsupported[];
}

export interface Checked extends Findings {
  /** For each sentence: it cites a fact, states all that it cites, and adds nothing. */
  sound: boolean[];
  /** For each fact: its sentence lacks a word of its predicate. That is no fault, but often a loss. */
  blurred: boolean[];
}

/** A sentence that is `exact` was filled in from its fact, so no model is asked about it. */
export type Citing = Cited & { exact?: boolean };

/** Does a text state these facts, and no more? One serves one request. */
export interface Verifier {
  /** The checks of names, numbers, dates and units alone, which cost next to nothing. */
  screen(facts: readonly Fact[], sentences: readonly Citing[]): Checked;
  /** Each fact is looked for in the sentence that cites it. `explain` also fills in `found`. */
  check(facts: readonly Fact[], sentences: readonly Citing[], explain?: boolean): Promise<Checked>;
}
