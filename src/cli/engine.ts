import type { Engine, EngineOptions, Storyteller } from "../core/engine.js";
import type { StoryAblation } from "../core/story.js";
import { engineOptions, type ModelFlags } from "./options.js";

export type CreateEngine = (options: EngineOptions) => Promise<Engine>;

/** Imports the engine only when a command needs it, so that the others start fast. */
export const createEngineLazily: CreateEngine = async (options) =>
  (await import("../engine/index.js")).createEngine(options);

/** For a command that serves many callers, none of whom may stall the others. */
export const createEngineApart: CreateEngine = async (options) =>
  (await import("../engine/apart.js")).createEngineApart(options);

export type CreateStoryteller = (options: EngineOptions, without?: StoryAblation) => Promise<Storyteller>;

export const createStorytellerLazily: CreateStoryteller = async (options, without) =>
  (await import("../engine/index.js")).createStoryteller(options, without);

export async function withEngine<Loaded extends Pick<Engine, "close">, Result>(
  createEngine: (options: EngineOptions) => Promise<Loaded>,
  flags: ModelFlags,
  work: (engine: Loaded) => Promise<Result>,
): Promise<Result> {
  const engine = await createEngine(engineOptions(flags));
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
