import { randomInt } from "node:crypto";
import type { CallOptions, Storyteller } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import type { Labeller } from "../core/labeller.js";
import { parseRequest } from "../core/parse.js";
import type { ModelInfo } from "../core/schemas.js";
import {
  type StoryAblation,
  type StoryEvent,
  StoryRequest,
  type StoryResult,
  type StorySentence,
} from "../core/story.js";
import type { ConceptGraph } from "./concepts/concept-graph.js";
import { tell } from "./mrg.js";
import type { OpenRealiser } from "./realise/realiser.js";
import { PLANNERS_WITHOUT } from "./reason/ablations.js";
import { chainPlanner } from "./reason/planner.js";
import { Wishes } from "./reason/wishes.js";
import { gapAfter } from "../core/language/chinese.js";
import { Calls, resultOf } from "../core/calls.js";

const DEFAULTS = { sentences: 4, temperature: 0.6 };

export type DomainChoice = Pick<StoryRequest, "domain" | "conceptGraph">;

export interface OpenDomain {
  graph: ConceptGraph;
  labeller: Labeller;
  openRealiser: OpenRealiser;
  info: ModelInfo;
}

/** Where a storyteller gets its graphs and models. */
export interface Domains {
  open(choice: DomainChoice): Promise<OpenDomain>;
  digest(choice: DomainChoice): Promise<string>;
  close(): Promise<void>;
}

/** The storyteller over any domains. */
export class DomainStoryteller implements Storyteller {
  private readonly calls = new Calls();

  constructor(
    private readonly domains: Domains,
    private readonly without?: StoryAblation,
  ) {}

  story(request: StoryRequest, options?: CallOptions): Promise<StoryResult> {
    return resultOf<StoryResult>(this.streamStory(request, options));
  }

  async *streamStory(given: StoryRequest, options?: CallOptions): AsyncGenerator<StoryEvent, void> {
    const request = parseRequest(StoryRequest, given);
    const steps = request.plan?.length ?? 0;
    const { sentences = steps || DEFAULTS.sentences } = request;
    const { seed = randomInt(2 ** 31) } = request;
    if (steps > sentences) {
      const message = `plan has ${steps} steps, but sentences is ${sentences}. Drop some steps, or leave sentences out.`;
      throw new GraphtellError("invalid_request", message, { details: { path: "plan" } });
    }
    const topic = request.topic.normalize().replace(/\s+/g, " ").trim();
    if (!/[^\s\p{C}]/u.test(topic)) {
      const message = "topic is blank. Give an opening sentence, or a few words.";
      throw new GraphtellError("invalid_request", message, { details: { path: "topic" } });
    }
    const wishes = new Wishes(request);

    const { signal, end } = this.calls.begin(options);
    try {
      const domain = await unlessAborted(this.domains.open(request), signal);
      const started = performance.now();
      const realiser = await domain.openRealiser(topic, signal, wishes.included);
      const { temperature = realiser.temperature ?? DEFAULTS.temperature } = request;
      const written: StorySentence[] = [];
      const plan: string[][] = [];
      const telling = tell({
        ...{ topic, sentences, temperature, seed, wishes, realiser, signal },
        graph: domain.graph,
        labeller: domain.labeller,
        planner: this.without ? PLANNERS_WITHOUT[this.without] : chainPlanner,
      });
      let text = "";
      let next, tokens;
      try {
        for (next = await telling.next(); !next.done; next = await telling.next()) {
          const { text: sentence, paths, concepts, opensParagraph } = next.value;
          text += (text && (opensParagraph ? "\n\n" : gapAfter(text))) + sentence;
          plan.push(concepts);
          written.push({ text: sentence, start: text.length - sentence.length, end: text.length, paths });
          yield { event: "sentence", data: written.at(-1)! };
          signal.throwIfAborted();
        }
      } finally {
        tokens = await realiser.close();
      }
      const usage = { ...tokens, milliseconds: Math.round(performance.now() - started) };
      yield {
        event: "done",
        data: { text, sentences: written, plan, seed, warnings: next.value, model: domain.info, usage },
      };
    } finally {
      end();
    }
  }

  storyDigest(choice: DomainChoice): Promise<string> {
    return this.domains.digest(choice);
  }

  close(): Promise<void> {
    this.calls.close();
    return this.domains.close();
  }
}

/** A load is shared, so it goes on for the next request. */
const unlessAborted = <Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> =>
  new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    work.then(resolve, reject);
  });
