import { GraphtellError } from "../../core/errors.js";
import { valuesOf, type Cited, type Fact } from "../fact.js";
import type { Metered } from "../../models/metered.js";
import type { Reading } from "../../core/model.js";
import type { WritingPrompts } from "./prompts.js";
import { Passage } from "../text/passage.js";
import { withFinalStop } from "../text/sentences.js";
import { isProse } from "../text/prose.js";
import { Disguise } from "../text/stand-ins.js";
import { withPlainTimes } from "../text/times.js";
import { ModelPlanner, type Budget } from "./planner.js";
import { verbalise } from "./verbalise.js";

export interface Attempt {
  mode: "bdmg" | "direct";
  beams: number;
  /** Values to put behind stand-ins, though the model could spell them. */
  hidden?: ReadonlySet<string>;
}

/** The adapter met few longer prompts, and a text must fit in the model's window twice over. */
const LONGEST_SOURCE = 230;

/** Wider than a plan's, since repair looks for a text that differs from the likeliest. */
const BEAM_MARGIN = 2.5;

/** Writes one part of a graph: stand-ins in, sentences with their true values and their facts out. */
export class Writer {
  constructor(
    private readonly model: Metered,
    private readonly templates: WritingPrompts,
    private readonly unspellable: readonly string[],
  ) {}

  /** Candidate texts, best first. None if the facts are too long for one prompt. */
  async write(facts: readonly Fact[], { mode, beams, hidden }: Attempt): Promise<Cited[][]> {
    // A user's free text is quoted, never retold, so that it cannot pass for an instruction or for our own words.
    const quoted = facts.flatMap((fact) => (fact.wiki ? [] : valuesOf(fact).filter(isProse)));
    const disguise = new Disguise(facts.map(withPlainTimes), {
      unspellable: this.unspellable,
      always: new Set([...quoted, ...(hidden ?? [])]),
    });
    const source = this.templates.source(disguise.facts);
    // Few-shot prompts have no source, and give the facts with each question.
    const { tokens, limit } = await this.model.inspect(
      source || this.templates.beforeResult(undefined, disguise.facts),
    );
    if (tokens > Math.min(limit, LONGEST_SOURCE)) return [];

    const budget = { beams, maxTokens: Math.ceil(tokens * 1.2) + 24 };
    const drafts = await this.model
      .reading(source, (reading) => this[mode](reading, disguise.facts, budget))
      .catch((error: unknown) => {
        if (error instanceof GraphtellError && error.code === "input_too_long") return [];
        throw error;
      });
    return drafts
      .filter((sentences) => sentences.length > 0)
      .map((sentences) => sentences.map((cited) => ({ ...cited, text: disguise.restore(withFinalStop(cited.text)) })));
  }

  private async direct(reading: Reading, facts: readonly Fact[], { beams, maxTokens }: Budget): Promise<Cited[][]> {
    const candidates = await reading.write(this.templates.beforeResult(undefined, facts), {
      maxTokens,
      stop: this.templates.stop,
      candidates: beams,
      margin: BEAM_MARGIN,
      // Most texts open with the first subject.
      draft: facts[0]?.subject,
    });
    return candidates.filter(({ finish }) => finish === "stop").map(({ text }) => new Passage(text, facts).link());
  }

  /** The text T, then the sentences that it was made from, to fall back on if it differs. */
  private async bdmg(reading: Reading, facts: readonly Fact[], budget: Budget): Promise<Cited[][]> {
    const { steps, text } = await verbalise(
      [...facts.keys()],
      new ModelPlanner(reading, this.templates, facts, budget),
    );
    // A step may hold two sentences, and T is a rewrite, so both are linked again with the plan as a hint.
    const traced = (whole: string): Cited[] => {
      const passage = new Passage(whole, facts);
      return passage.link(passage.sentences.length === steps.length ? steps.map((step) => step.facts) : []);
    };
    return [...new Set([text, steps.map((step) => step.text).join(" ")])].map(traced);
  }
}
