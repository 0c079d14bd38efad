import type { EntailmentModel, LanguageModel } from "../../src/core/model.js";
import { ModelEngine } from "../../src/engine/model-engine.js";
import { readPrompts } from "../../src/core/prompts.js";
import { fakeStoryteller, type StoryScript } from "./storyteller.js";

export interface Script extends StoryScript {
  /** Facts as the prompt shows them, `[subject, predicate, object, ...qualifiers]`. Give a text, or one for each beam. */
  sentence?(facts: string[][], context: { direct: boolean; beams: number }): string | string[];
  /** What follows `[RES]`, given the sentences joined. */
  aggregate?(joined: string): string;
  /** The chance that the premise entails the hypothesis, or a whole judgement. Default 0.99. */
  entails?(premise: string, hypothesis: string): number | { entailment: number; contradiction: number } | undefined;
  factsPerSentence?: number;
  /** As the default adapter does, it chooses among drafts. */
  drafts?: boolean;
  shapes?: boolean;
  /** The log-probability of a draft, or of a sentence for one fact. Default 0. */
  likes?(text: string): number;
  /** Told of every source that is read, and awaited. */
  onRead?(source: string, signal: AbortSignal): unknown;
}

export const plainSentence = (facts: string[][]) =>
  `${facts.map(([s, p, o, ...rest]) => (p ? [s, "has", p, o, ...rest].join(" ") : s)).join(" and ")}.`;

/** A model that follows the script, and otherwise writes "S has P O.". */
export function scriptedModel(script: Script = {}): LanguageModel {
  const { sentence = plainSentence, aggregate = (joined) => joined, factsPerSentence = 2 } = script;
  return {
    async inspect(text) {
      const unspellable = [...new Set(text)].filter((character) => !/[ -;=-[\]_a-z|]/.test(character));
      return { tokens: Math.ceil(text.length / 4), limit: 512, unspellable };
    },
    async read(source, signal) {
      await script.onRead?.(source, signal);
      signal.throwIfAborted();
      const facts = source
        .split(/;? \[ \d\] /)
        .slice(1)
        .map((fact) => fact.split(" | "));
      let generatedTokens = 0;

      const texts = (written: string, beams: number, draft = "") => {
        if (facts.length === 0) return "another relation";
        if (written === "[RES]") return sentence(facts, { direct: true, beams });
        const [, opening] = /^\[RES\] (.+)/.exec(written) ?? [];
        if (opening)
          return [sentence(facts, { direct: true, beams })]
            .flat()
            .flatMap((text) => (text.startsWith(opening) ? text.slice(opening.length).trim() : []));
        if (written.endsWith("[RES]")) return aggregate(draft);
        const numbers = /\[ ([\d ]+)\]$/.exec(written)![1]!.split(" ");
        return sentence(
          numbers.map((number) => facts[Number(number) - 1]!),
          { direct: false, beams },
        );
      };
      return {
        async write(written, { candidates = 1, draft }) {
          signal.throwIfAborted();
          generatedTokens++;
          return [texts(written, candidates, draft)]
            .flat()
            .slice(0, candidates)
            .map((text) => ({ text, finish: "stop" }));
        },
        async choose(questions) {
          signal.throwIfAborted();
          return questions.map(({ written, choices }) => {
            if (!written.startsWith("[SEQ]"))
              return { index: 0, logProbabilities: choices.map((text) => script.likes?.(text) ?? 0) };
            const chosen = written.slice(written.lastIndexOf("[")).split(" ").length - 1;
            return { index: chosen >= factsPerSentence ? choices.length - 1 : 0 };
          });
        },
        close: async () => ({ promptTokens: Math.ceil(source.length / 4), generatedTokens }),
      };
    },
  };
}

export const scriptedChecker = ({ entails }: Script = {}): EntailmentModel => ({
  async judge(premise, hypothesis, signal) {
    signal.throwIfAborted();
    const answer = entails?.(premise, hypothesis) ?? 0.99;
    return { tokens: 1, ...(typeof answer === "number" ? { entailment: answer, contradiction: 0 } : answer) };
  },
});

/** Prompts that show bare triples, which a script can take apart. */
export const TRIPLE_TEMPLATES = {
  ...readPrompts("bdmg"),
  fact: "{subject} | {predicate} | {object}",
  qualifier: " | {predicate}: {object}",
};

/** The real engine over a scripted model. */
export const fakeEngine = async (script: Script = {}) =>
  new ModelEngine(
    {
      model: scriptedModel(script),
      checker: scriptedChecker(script),
      shapes: script.shapes,
      manifest: { templates: TRIPLE_TEMPLATES, verifier: null, drafts: script.drafts },
      info: {
        base: "scripted",
        adapter: "scripted",
        verifier: "scripted",
        license: null,
        baseHash: "0",
        adapterHash: "1",
        adapterFolder: null,
        digest: "2",
        canPlan: true,
      },
      close: async () => {},
    },
    fakeStoryteller(script),
  );
