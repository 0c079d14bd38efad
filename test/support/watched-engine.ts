import type { Engine } from "../../src/core/engine.js";
import { fakeEngine } from "./engine.js";

/** The real engine, with `before` awaited ahead of each request: a test's way to count, delay or fail them. */
export async function watchedEngine(before: (request, signal: AbortSignal) => unknown): Promise<Engine> {
  const engine = await fakeEngine();
  return {
    model: engine.model,
    adapters: engine.adapters,
    close: () => engine.close(),
    async kgToText(request, options) {
      await before(request, options.signal);
      return engine.kgToText(request, options);
    },
    glossary: (request, options) => engine.glossary(request, options),
    storyDigest: (request) => engine.storyDigest(request),
    async story(request, options) {
      await before(request, options.signal);
      return engine.story(request, options);
    },
    async *streamStory(request, options) {
      await before(request, options.signal);
      yield* engine.streamStory(request, options);
    },
    async verify(request, options) {
      await before(request, options.signal);
      return engine.verify(request, options);
    },
    async *streamKgToText(request, options) {
      await before(request, options.signal);
      yield* engine.streamKgToText(request, options);
    },
  };
}
