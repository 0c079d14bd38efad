import { z } from "zod";
import type { Engine, EngineOptions, Storyteller } from "../core/engine.js";
import { GPU_SETTINGS } from "../core/model.js";
import { parseRequest } from "../core/parse.js";
import { REALISERS, type StoryAblation } from "../core/story.js";
import { ChosenModel } from "../models/chosen.js";
import { StoredDomains } from "../story/domain/index.js";
import { load, type Pulled, pullModel } from "./load.js";
import { ModelEngine } from "./model-engine.js";
import { DomainStoryteller } from "../story/storyteller.js";

export { diagnose, type Diagnosis } from "./diagnose.js";
export { checkRequest, checkSettings } from "./model-engine.js";

const Options = z.strictObject({
  model: z.string().optional(),
  adapter: z.string().min(1).optional(),
  adapters: z.array(z.string().min(1)).optional(),
  verifier: z.string().optional(),
  shapes: z.boolean().optional(),
  // Node's `fetch` waits no longer for an answer to begin.
  modelTimeout: z.number().positive().max(300).optional(),
  modelConcurrency: z.int().min(1).optional(),
  domains: z.array(z.string()).optional(),
  realiser: z.enum(REALISERS).optional(),
  conceptNet: z.string().optional(),
  threads: z.int().min(1).optional(),
  gpu: z.enum(GPU_SETTINGS).optional(),
  onProgress: z.function().optional(),
});

/** Loads a model, fetching it on first use. Call `close` when done. */
export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  const { chosen, domains } = partsFor(options);
  await domains.check();
  const loaded = await load(options, chosen);
  try {
    return new ModelEngine(loaded, new DomainStoryteller(domains));
  } catch (error) {
    await loaded.close();
    throw error;
  }
}

/** Writes stories alone, so it never loads Flan-T5. */
export const createStoryteller = (options: EngineOptions, without?: StoryAblation): Storyteller =>
  new DomainStoryteller(partsFor(options).domains, without);

/** Fetches and converts the model, and the named domains' too, so that later runs need no network. */
export async function pull(options: EngineOptions): Promise<Pulled & { stories: { model: string; path: string }[] }> {
  const { chosen, domains } = partsFor(options);
  await domains.check();
  const stories = (await domains.pull()).map(({ name, path }) => ({ model: name, path }));
  return { ...(await pullModel(options, chosen)), stories };
}

function partsFor(options: EngineOptions): { chosen: ChosenModel; domains: StoredDomains } {
  parseRequest(Options, options, ["options"]);
  const chosen = new ChosenModel(options);
  return { chosen, domains: new StoredDomains(options, chosen) };
}
