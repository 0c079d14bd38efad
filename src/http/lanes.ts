import { setMaxListeners } from "node:events";
import type { Engine } from "../core/engine.js";
import type { Facts } from "../core/schemas.js";
import { Lane } from "./admission.js";
import type { Metrics } from "./metrics.js";

/** Past either, a request keeps the model busy for tens of seconds. */
const SMALL = { triples: 50, textLength: 10_000 };
const WAITING_SCORES = 8;

export interface Limits {
  /** How many small requests may wait for the model. */
  maxQueue: number;
  /** In seconds. */
  timeLimit: number;
}

export type Lanes = Record<"small" | "large" | "story" | "read" | "score", Lane>;
export type AdmittedEngine = Pick<
  Engine,
  "kgToText" | "streamKgToText" | "verify" | "glossary" | "story" | "streamStory"
>;

export function createLanes({ maxQueue, timeLimit }: Limits, stopping: AbortSignal, metrics: Metrics): Lanes {
  setMaxListeners(0, stopping);
  const lane = (name: keyof Lanes, running: number, waiting: number) => {
    const onAdmit = (seconds: number) => metrics.admitted(name, seconds);
    const made = new Lane({ running, waiting, timeLimit, stopping, onAdmit });
    metrics.watch(name, made.queue);
    return made;
  };
  const fewer = Math.ceil(maxQueue / 4);
  return {
    // Enough at once to fill the model's batches.
    small: lane("small", 32, maxQueue),
    large: lane("large", 4, fewer),
    story: lane("story", 1, fewer),
    read: lane("read", 2, fewer),
    score: lane("score", 1, WAITING_SCORES),
  };
}

/** The engine as every route sees it: each call waits in its lane, has a time limit, and is counted. */
export function admittedEngine(engine: () => Engine, lanes: Lanes, metrics: Metrics): AdmittedEngine {
  const laneFor = ({ triples, text = "" }: Facts & { text?: string }) =>
    triples.length > SMALL.triples || text.length > SMALL.textLength ? lanes.large : lanes.small;
  return {
    async kgToText(request, options) {
      const ready = engine();
      const result = await laneFor(request).run(options?.signal, (signal) => ready.kgToText(request, { signal }));
      metrics.described(result);
      return result;
    },
    async *streamKgToText(request, options) {
      const ready = engine();
      const events = laneFor(request).stream(options?.signal, (signal) => ready.streamKgToText(request, { signal }));
      for await (const event of events) {
        if (event.event === "done") metrics.described(event.data);
        yield event;
      }
    },
    async verify(request, options) {
      const ready = engine();
      const verdict = await laneFor(request).run(options?.signal, (signal) => ready.verify(request, { signal }));
      metrics.verified(verdict);
      return verdict;
    },
    async glossary(request, options) {
      const ready = engine();
      return laneFor(request).run(options?.signal, (signal) => ready.glossary(request, { signal }));
    },
    async story(request, options) {
      const ready = engine();
      const result = await lanes.story.run(options?.signal, (signal) => ready.story(request, { signal }));
      metrics.told(result);
      return result;
    },
    async *streamStory(request, options) {
      const ready = engine();
      const events = lanes.story.stream(options?.signal, (signal) => ready.streamStory(request, { signal }));
      for await (const event of events) {
        if (event.event === "done") metrics.told(event.data);
        yield event;
      }
    },
  };
}
