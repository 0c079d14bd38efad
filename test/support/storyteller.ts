import { GraphtellError } from "../../src/core/errors.js";
import type { Labeller } from "../../src/core/labeller.js";
import type { LanguageModel } from "../../src/core/model.js";
import type { StoryAblation } from "../../src/core/story.js";
import { DomainStoryteller } from "../../src/story/storyteller.js";
import { conceptGraph } from "../../src/story/concepts/concept-graph.js";
import { largeRealiser } from "../../src/story/realise/large-realiser.js";
import { decoderRealiser } from "../../src/story/realise/realiser.js";
import { readPrompts } from "../../src/core/prompts.js";
import { StoryTemplates } from "../../src/story/realise/prompts.js";

export interface StoryScript {
  /** The candidates for a sentence, likeliest first, given the cue's targets. */
  candidates?(targets: string[], context: { prompt: string; seed: number }): string[];
  /** What it would write with no path, while the plan is made. */
  sketches?(prompt: string): string[];
  isLarge?: boolean;
}

export const CONCEPTS = (
  "dog park ball river boat storm pier fish dinner kitchen cake party guest gift book library school teacher " +
  "lesson piano concert ticket train station city market apple orchard farmer horse barn lantern cave treasure"
).split(" ");

/** A ring: each concept leads to the next three. */
export const ringGraph = () =>
  conceptGraph(
    CONCEPTS.map((concept, index) => ({
      concept,
      share: 0.1,
      neighbours: [1, 2, 3].map((step) => ({
        concept: CONCEPTS[(index + step) % CONCEPTS.length],
        relation: "OccursWith",
      })),
    })),
  );

/** Believes the graph: the harder the pull, the likelier the target. */
export const trustingLabeller = (): Labeller => ({
  label: async (_context, neighbours) =>
    neighbours.map(({ pull }) => ({ target: pull / (2 + 2 * pull), intermediate: 0.25, other: 0.25 })),
});

function scriptedRealiser({ candidates, sketches = () => ["Time passed."] }: StoryScript, onRead): LanguageModel {
  const plain = (targets: string[], { seed }) => [`Chapter ${seed} had a ${targets[0] ?? `twist${seed}`}.`];
  return {
    inspect: async (text) => ({ tokens: Math.ceil(text.length / 4), limit: 512, unspellable: [] }),
    async read(source, signal) {
      await onRead?.(source, signal);
      signal.throwIfAborted();
      let generatedTokens = 0;
      return {
        async write(written, { sampling, candidates: count }) {
          signal.throwIfAborted();
          // More are asked for than of candidates.
          if (count > 4) return sketches(written).map((text) => ({ text, finish: "stop" }));
          generatedTokens++;
          const cue = (/\[\d(?:: )?([^\]]+)?\]$/.exec(written) ?? /\n\d+ ?([^!:]+)?!?:$/.exec(written))[1];
          const targets = cue?.split(", ").map((target) => target.split(" ")[0]) ?? [];
          const texts = (candidates ?? plain)(targets, { prompt: source + written, seed: sampling.seed });
          return texts.map((text) => ({ finish: "stop", ...(typeof text === "string" ? { text } : text) }));
        },
        close: async () => ({ promptTokens: Math.ceil(source.length / 4), generatedTokens }),
      };
    },
  };
}

/** The real storyteller, over the ring and scripted models. */
export function fakeStoryteller(script: StoryScript & { onRead?: unknown } = {}, without?: StoryAblation) {
  const known = ({ domain = "story" }) => {
    if (domain !== "story") throw new GraphtellError("invalid_request", "There is no such domain. Name story.");
  };
  const domains = {
    async open(choice) {
      known(choice);
      const model = scriptedRealiser(script, script.onRead);
      return {
        graph: await ringGraph(),
        labeller: trustingLabeller(),
        openRealiser: script.isLarge
          ? largeRealiser(model)
          : decoderRealiser(model, new StoryTemplates(readPrompts("story")), 32),
        info: { base: "scripted", adapter: "story", verifier: null, license: null },
      };
    },
    digest: async (choice) => (known(choice), `story ${choice.conceptGraph ?? "pmi"}`),
    close: async () => {},
  };
  return new DomainStoryteller(domains, without);
}
