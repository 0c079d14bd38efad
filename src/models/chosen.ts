import { openDecoder } from "./llama/index.js";
import type { Backend } from "./process/client.js";
import { isServerUrl, Server } from "./remote/index.js";
import type { EngineOptions } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { allLicenses } from "../core/license.js";
import type { Exchange, LanguageModel } from "../core/model.js";
import { quote } from "../core/parse.js";
import {
  findModel,
  type PlainLora,
  progressOnStderr,
  type ResolvedAdapter,
  resolveAdapterOrLora,
  type ResolvedModel,
  resolveModel,
} from "./store/index.js";
import { PRESETS } from "./store/presets.js";
import { Once } from "../core/once.js";

export type Tuning = ResolvedAdapter | PlainLora | null;

export const nameOf = (tuning: Tuning): string | null =>
  tuning && ("manifest" in tuning ? tuning.manifest.name : tuning.name);

/** A manifest's terms already include its base's. */
export const licenseOf = (base: ResolvedModel, tuning: Tuning): string | null =>
  !tuning ? base.license : "manifest" in tuning ? tuning.manifest.license : allLicenses(base.license, tuning.license);

/** The model and adapters that the options name. Facts and stories share a decoder's process, or its server. */
export class ChosenModel {
  private readonly name: string;
  private readonly server: Server | null;
  private readonly bases = new Once<ResolvedModel>();
  private readonly backends = new Once<Backend>();
  private readonly closing = new AbortController();

  constructor(private readonly options: EngineOptions) {
    const { model = "base", modelTimeout: timeout, modelConcurrency: concurrency } = options;
    this.name = model;
    this.server = isServerUrl(model) ? new Server({ url: model, timeout, concurrency }) : null;
  }

  /** Fetches and converts it on first use. A server's model has its URL as its path. */
  base(): Promise<ResolvedModel> {
    const { onProgress = progressOnStderr() } = this.options;
    return this.bases.of("", async () => {
      if (!this.server)
        return resolveModel(this.name, { onProgress, signal: this.closing.signal, architecture: "any" });
      const { name, sha256 } = await this.server.describe();
      return {
        name,
        sha256,
        path: this.server.url,
        architecture: "served",
        revision: null,
        fingerprint: "",
        license: null,
      };
    });
  }

  /** The same without fetching: null if it is not in the cache. */
  find(): Promise<ResolvedModel | null> {
    return this.server ? this.base() : findModel(this.name, { architecture: "any" });
  }

  /** Null for Flan-T5, which a preset is without being fetched. */
  async decoder(): Promise<ResolvedModel | null> {
    const base = PRESETS.has(this.name) ? null : await this.base();
    return base?.architecture === "t5" ? null : base;
  }

  /** The default comes first. Without a base, they are checked for all but their fit. */
  async tunings(base: ResolvedModel | null): Promise<[Tuning, ...Tuning[]]> {
    const { adapter, adapters = [] } = this.options;
    if (this.server && [adapter ?? "none", ...adapters].some((name) => name !== "none")) {
      const message =
        "A server's model takes no adapter from here. Load the LoRA there, and name it after # in the URL.";
      throw new GraphtellError("invalid_adapter", message);
    }
    const tunings: [Tuning, ...Tuning[]] = [await resolveAdapterOrLora(adapter, base)];
    for (const given of adapters) {
      const tuning = await resolveAdapterOrLora(given, base);
      const name = nameOf(tuning) ?? "none";
      const twin = tunings.find((other) => (nameOf(other) ?? "none") === name);
      if (twin === undefined) tunings.push(tuning);
      if (twin === undefined || twin?.weightsPath === tuning?.weightsPath) continue;
      const message = `Two adapters are called ${quote(name)}, so a request could not pick ${given}. Give one, or change the name in its manifest.json.`;
      throw new GraphtellError("invalid_request", message);
    }
    return tunings;
  }

  /** A decoder, as it continues a text or, given examples, as a chat. A server's always has examples. */
  async open(lora: string | null, examples?: readonly Exchange[]): Promise<LanguageModel> {
    if (this.server) return this.server.withExamples(examples ?? []);
    const { threads, gpu } = this.options;
    const { path } = await this.base();
    this.closing.signal.throwIfAborted();
    return (await this.backends.of("", () => openDecoder({ path, threads, gpu }))).withAdapter(lora, examples);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.server?.close();
    await Promise.allSettled([...this.backends.values()].map(async (backend) => (await backend).close()));
  }
}
