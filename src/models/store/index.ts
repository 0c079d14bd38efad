export { type PlainLora, resolveAdapter, resolveAdapterOrLora, type ResolvedAdapter } from "./adapters.js";
export { convertAdapter } from "../convert/adapter.js";
export { type CacheReport, inspectCache } from "./inspect.js";
export { resolveMerged } from "./merged.js";
export { fetchSource, findModel, type ResolvedModel, resolveModel } from "./models.js";
export { progressOnStderr } from "./progress.js";
