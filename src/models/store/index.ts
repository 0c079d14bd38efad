export { type PlainLora, resolveAdapter, resolveAdapterOrLora, type ResolvedAdapter } from "./adapters.js";
export { convertAdapter } from "../convert/adapter.js";
export { type CacheReport, inspectCache } from "./inspect.js";
export { resolveMerged } from "./merged.js";
export { fetchSource, findModel, resolveModel } from "./models.js";
export type { ResolvedModel } from "./resolved.js";
export { progressOnStderr } from "./progress.js";
