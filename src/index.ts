export {
  type CitedDocument,
  citedTriples,
  type DocumentsRequest,
  forLangChain,
  forLlamaIndex,
  writeDocuments,
} from "./batch/documents.js";
export {
  type PerEntityOptions,
  type PerEntityRequest,
  type PerEntitySummary,
  writePerEntity,
} from "./batch/per-entity.js";
export type { CallOptions, Engine, EngineOptions, FetchProgress } from "./core/engine.js";
export { GraphtellError, type ErrorCode } from "./core/errors.js";
export type {
  Facts,
  Fault,
  Frame,
  Frames,
  KgToTextEvent,
  KgToTextRequest,
  KgToTextResult,
  Skipped,
  Span,
  Triple,
  TripleInput,
  Verdict,
  VerifyRequest,
} from "./core/schemas.js";
export type { ScoreRequest, Scores } from "./core/scores.js";
export type { StoryEvent, StoryRequest, StoryResult } from "./core/story.js";
export { createEngine } from "./engine/index.js";
export { readGraph, type Graph, type GraphSource, type ReadOptions } from "./input/index.js";
export { score } from "./lab/scoring/index.js";
