import type { GpuSetting } from "./model.js";
import type {
  Facts,
  Frames,
  KgToTextEvent,
  KgToTextRequest,
  KgToTextResult,
  ModelInfo,
  Verdict,
  VerifyRequest,
} from "./schemas.js";
import type { REALISERS, StoryEvent, StoryRequest, StoryResult } from "./story.js";

export interface EngineOptions {
  /**
   * A preset (`base`, the default), a GGUF file, a model folder, `hf:owner/name[:quantisation]`, or an
   * OpenAI-compatible server's `URL[#model]`, whose key is `GRAPHTELL_MODEL_KEY`.
   */
  model?: string;
  /** A shipped adapter's name, an adapter folder, a decoder's LoRA GGUF, or `none`. Default: the model's shipped one. */
  adapter?: string;
  /** Further adapters, in the same forms. A request picks one by its manifest's name, or its file's. */
  adapters?: string[];
  /** `none` for the exact checks alone, or an adapter whose house style the checks let pass, as they do the writer's own. */
  verifier?: string;
  /** Fill records in from wordings that all of their shape share: far faster in bulk, and stiffer. Default false. */
  shapes?: boolean;
  /** The seconds that a server has for one call, up to 300. Default 120. */
  modelTimeout?: number;
  /** The most calls to a server at once. Default 4. */
  modelConcurrency?: number;
  /** Folders that `graphtell train story` wrote. A story request may name these, besides the shipped domains. */
  domains?: string[];
  /** What writes the shipped `story` domain: a large model with a few examples (the default), or the domain's own small one. */
  realiser?: (typeof REALISERS)[number];
  /** ConceptNet's assertions file, or a head-relation-tail list. Default: the one that was last named. */
  conceptNet?: string;
  /** Default: all cores, or as many as a container's CPU quota covers. */
  threads?: number;
  /** Default "auto". */
  gpu?: GpuSetting;
  /** Told of a first run's download and conversion. Default: a progress line on standard error. */
  onProgress?: (progress: FetchProgress) => void;
}

export interface FetchProgress {
  /** `wait` is for another run that prepares the model, and `pause` for the hub's rate limit. */
  stage: "download" | "check" | "convert" | "wait" | "pause";
  what: string;
  /** In bytes. */
  done: number;
  total: number;
}

/** What writes the text. */
export interface EngineModel extends ModelInfo {
  /** The SHA-256 of the model's file or, for a user's own GGUF, of its size and time; for a server's, of its URL and name. */
  baseHash: string;
  adapterHash: string | null;
  adapterFolder: string | null;
  /** Of every set of weights, the prompts and the house style. Work is resumed only under the same one. */
  digest: string;
  /** What version 0.1.0 had as `digest` for the same choice of model. */
  releasedDigest?: string;
  /** If not, every request is written in mode direct. */
  canPlan: boolean;
}

export interface CallOptions {
  signal?: AbortSignal;
}

/** A domain's models are fetched and loaded when its first story is asked for. */
export interface Storyteller {
  story(request: StoryRequest, options?: CallOptions): Promise<StoryResult>;
  /** A bad request fails the first `next()`, before any event. */
  streamStory(request: StoryRequest, options?: CallOptions): AsyncGenerator<StoryEvent, void>;
  /**
   * Of the domain and concept graph that such a request would use. Work is reused only under the same one.
   * Where a domain has two realisers, the chosen one follows a "+", and what precedes that is the digest of 0.1.0.
   */
  storyDigest(request: Pick<StoryRequest, "domain" | "conceptGraph">): Promise<string>;
  close(): Promise<void>;
}

/** An engine in a process of its own, which is replaced when it dies or stalls. */
export interface EngineApart extends Engine {
  /** False while it, or one of its models, is stalled or waits to be replaced. */
  isAnswering(): boolean;
}

/** Requests are validated here, and concurrent ones share batches. */
export interface Engine extends Storyteller {
  /** What writes when a request names no adapter. */
  readonly model: EngineModel;
  /** The names that a request may give as `adapter`, the default first. */
  readonly adapters: readonly string[];
  kgToText(request: KgToTextRequest, options?: CallOptions): Promise<KgToTextResult>;
  /** A bad request fails the first `next()`, before any event. */
  streamKgToText(request: KgToTextRequest, options?: CallOptions): AsyncGenerator<KgToTextEvent, void>;
  verify(request: VerifyRequest, options?: CallOptions): Promise<Verdict>;
  /** How each predicate is worded, doubtful ones first. No model is asked. */
  glossary(request: Facts, options?: CallOptions): Promise<Frames>;
}
