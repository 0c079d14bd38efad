import { GraphtellError } from "../../core/errors.js";
import { fold } from "../../core/language/fold.js";
import { citingAmong, relationWords, valuesOf, type Cited, type Fact } from "../fact.js";
import type { Metered } from "../../models/metered.js";
import type { Reading } from "../../core/model.js";
import type { WritingPrompts } from "./prompts.js";
import { articleFor } from "../wording/inflect.js";
import { Passage } from "../text/passage.js";
import { withFinalStop } from "../text/sentences.js";
import { isProse } from "../text/prose.js";
import { Disguise } from "../text/stand-ins.js";
import { withPlainTimes } from "../text/times.js";
import { BEAM_MARGIN, ModelPlanner, type Budget, type Critic } from "./planner.js";
import { type Drafted, verbalise } from "./verbalise.js";

export interface Attempt {
  mode: "bdmg" | "direct";
  beams: number;
  /** Values to put behind stand-ins, though the model could spell them. */
  hidden?: ReadonlySet<string>;
  /** In mode `direct`, the text must open with the first fact's subject, and then this. */
  afterSubject?: "" | "'s";
}

/** As a `Critic`, of the sentences from that index on. */
export type Check = (sentences: readonly Cited[], from: number) => Promise<number>;

/** The adapter met few longer prompts, and a text must fit in the model's window twice over. */
const LONGEST_SOURCE = 230;

/** In characters of a source, and in tokens of all choices, each about as long as it. More would not fit the decoder. */
const [LONGEST_SCORED, MOST_SCORED] = [700, 480];

/** Writes one part of a graph: stand-ins in, sentences with their true values and their facts out. */
export class Writer {
  constructor(
    private readonly model: Metered,
    private readonly templates: WritingPrompts,
  ) {}

  /** Candidate texts, best first. None if the facts are too long for one prompt. */
  async write(
    facts: readonly Fact[],
    { mode, beams, hidden, afterSubject }: Attempt,
    check?: Check,
  ): Promise<Drafted[][]> {
    // A user's free text is quoted, never retold, so that it cannot pass for an instruction or for our own words.
    const quoted = facts.flatMap((fact) => (fact.wiki ? [] : valuesOf(fact).filter(isProse)));
    const characters = new Set(fold(facts.flatMap((fact) => [relationWords(fact), ...valuesOf(fact)]).join(" ")));
    const disguise = new Disguise(facts.map(withPlainTimes), {
      unspellable: (await this.model.inspect([...characters].join(" "))).unspellable,
      always: new Set([...quoted, ...(hidden ?? [])]),
    });
    const source = this.templates.source(disguise.facts);
    // Few-shot prompts have no source, and give the facts with each question.
    const { tokens, limit } = await this.model.inspect(
      source || this.templates.beforeResult(undefined, disguise.facts),
    );
    if (tokens > Math.min(limit, LONGEST_SOURCE)) return [];

    const budget = { beams, maxTokens: Math.ceil(tokens * 1.2) + 24 };
    const restored = (sentences: readonly Drafted[]): Drafted[] =>
      sentences.map((cited) => ({
        ...cited,
        text: withOn(withArticles(disguise.restore(withFinalStop(cited.text)), facts), facts),
      }));
    const shown =
      check &&
      ((steps: readonly Cited[]): Promise<number> => {
        const [earlier, [last]] = [restored(steps.slice(0, -1)), restored(steps.slice(-1))];
        return check([...earlier, ...sentencesOf(last as Cited, facts)], earlier.length);
      });
    const drafts = await this.model
      .reading(source, (reading) =>
        mode === "bdmg"
          ? this.bdmg(reading, disguise.facts, budget, shown)
          : this.direct(reading, disguise.facts, budget, afterSubject),
      )
      .catch((error: unknown) => {
        if (error instanceof GraphtellError && error.code === "input_too_long") return [];
        throw error;
      });
    return drafts.filter((sentences) => sentences.length > 0).map(restored);
  }

  /** The draft whose subsets and sentences the model would most likely have written. Of more facts than it has met, the first. */
  async likeliest<Draft extends readonly Cited[]>(facts: readonly Fact[], drafts: readonly Draft[]): Promise<Draft> {
    const byText = new Map(drafts.map((draft) => [this.templates.beforeResult(draft, facts), draft]));
    const scores = await this.score(facts, "", [...byText.keys()]);
    return [...byText.values()][Math.max(0, scores.indexOf(Math.max(...scores)))] as Draft;
  }

  /** Of each sentence for the fact, up to a constant. None if they are too long to read. */
  logProbabilities(fact: Fact, sentences: readonly string[]): Promise<number[]> {
    const choices = sentences.map((sentence) => ` ${sentence}`);
    return this.score([fact], this.templates.beforeResult(undefined, [fact]), choices);
  }

  private async score(facts: readonly Fact[], written: string, choices: readonly string[]): Promise<number[]> {
    const source = this.templates.source(facts);
    if (new Set(choices).size < 2 || source.length > LONGEST_SCORED) return [];
    if ((await this.model.inspect(source)).tokens * choices.length > MOST_SCORED) return [];
    const [choice] = await this.model.reading(source, (reading) => reading.choose([{ written, choices }]));
    return choice?.logProbabilities ?? [];
  }

  private async direct(
    reading: Reading,
    facts: readonly Fact[],
    { beams, maxTokens }: Budget,
    afterSubject?: string,
  ): Promise<Cited[][]> {
    const subject = facts[0]?.subject;
    const opening = afterSubject === undefined ? "" : ` ${subject}${afterSubject}`;
    const candidates = await reading.write(this.templates.beforeResult(undefined, facts) + opening, {
      maxTokens,
      stop: this.templates.stop,
      candidates: beams,
      margin: opening ? BEAM_MARGIN.opened : BEAM_MARGIN.criticised,
      // Most texts open with it.
      draft: opening ? undefined : subject,
    });
    const whole = (text: string): string => `${opening}${/^[',]/.test(text) ? "" : " "}${text}`.trim();
    return candidates
      .filter(({ finish }) => finish === "stop")
      .map(({ text }) => new Passage(whole(text), facts).link());
  }

  /** The text T, then the sentences that it was made from, to fall back on if it differs. */
  private async bdmg(reading: Reading, facts: readonly Fact[], budget: Budget, critic?: Critic): Promise<Drafted[][]> {
    const { steps, text } = await verbalise(
      [...facts.keys()],
      new ModelPlanner(reading, this.templates, facts, budget, critic),
    );
    // A step may hold two sentences, and T is a rewrite, so both are linked again with the plan as a hint.
    const traced = (whole: string): Drafted[] => {
      const passage = new Passage(whole, facts);
      if (passage.sentences.length !== steps.length) return passage.link();
      if (steps.every((step, index) => step.text === passage.sentence(index)) && critic) return steps;
      return passage.link(steps.map((step) => step.facts)).map((cited, index) => ({ ...steps[index], ...cited }));
    };
    return [...new Set([text, steps.map((step) => step.text).join(" ")])].map(traced);
  }
}

/** A step may hold two sentences, as when a house style signs off. */
function sentencesOf(step: Cited, facts: readonly Fact[]): Cited[] {
  const linked = new Passage(
    step.text,
    step.facts.map((index) => facts[index] as Fact),
  ).link();
  return linked.length < 2 ? [step] : citingAmong(step.facts, linked);
}

/** "Opened in May 4, 2020" is the model's commonest slip with dates. */
const withOn = (text: string, facts: readonly Fact[]): string =>
  facts
    .flatMap(valuesOf)
    .filter((value) => /^\p{Lu}\p{Ll}+ \d\d?, \d{4}$/u.test(value))
    .reduce(
      (told, day) => told.replace(new RegExp(`(?<!\\b(?:checked|signed|logged|moved|came)) in (?=${day})`), " on "),
      text,
    );

/** The model goes by a value's spelling, or saw only its stand-in, so it writes "a M8". */
const withArticles = (text: string, facts: readonly Fact[]): string =>
  text.replace(/(?<= )an?(?= )/g, (article, at: number) => {
    const [values, rest] = [facts.flatMap(valuesOf), text.slice(at + article.length + 1)];
    const next = values.find((value) => rest.startsWith(value)) ?? /^\p{Lu}{2,}\b/u.exec(rest)?.[0];
    return next === undefined || values.some((value) => value.includes(`${article} ${next}`))
      ? article
      : articleFor(next);
  });
