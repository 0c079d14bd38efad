import { describeDevice } from "../backends/t5/index.js";
import type { EngineOptions } from "../core/engine.js";
import { messageOf } from "../core/errors.js";
import { quote } from "../core/parse.js";
import { findModel, inspectCache, resolveAdapter, type CacheReport } from "../store/index.js";

export interface Diagnosis {
  node: string;
  /** Null if none can be used. */
  device: string | null;
  /** Why each GPU that was considered is not used. */
  gpus: string[];
  cache: Omit<CacheReport, "models" | "problems">;
  /** Each with the adapter that it runs with by default. */
  models: (CacheReport["models"][number] & { adapter: string | null })[];
  /** What the options would run. Null if that is not ready. */
  chosen: { model: string; adapter: string | null } | null;
  problems: string[];
}

/** Reports on the machine, the cache, and the model and adapter that the options name. It changes nothing. */
export async function diagnose({ gpu = "auto", ...names }: EngineOptions): Promise<Diagnosis> {
  const { models, problems, ...cache } = await inspectCache();
  const noting = <Value>(attempt: Promise<Value>): Promise<Value | null> =>
    attempt.catch((error: unknown) => (problems.push(messageOf(error)), null));
  const device = await noting(describeDevice(gpu));
  const withAdapter = async (model: CacheReport["models"][number]): Promise<Diagnosis["models"][number]> => {
    if (model.architecture !== "t5") return { ...model, adapter: null };
    const found = await noting(findModel(model.path).then((base) => resolveAdapter(undefined, base)));
    return { ...model, adapter: found?.manifest.name ?? null };
  };

  const base = await findModel(names.model ?? "base").then(
    (found) => {
      if (!found && names.model !== undefined)
        problems.push(`The model ${quote(names.model)} is not in the cache. \`graphtell pull\` prepares it.`);
      return found;
    },
    (error: unknown) => (problems.push(messageOf(error)), null),
  );
  const chosen = await noting(
    resolveAdapter(names.adapter, base).then(
      (adapter) => base && { model: base.name, adapter: adapter?.manifest.name ?? null },
    ),
  );
  return {
    node: process.version,
    device: device?.device ?? null,
    gpus: device?.reasons ?? [],
    cache,
    models: await Promise.all(models.map(withAdapter)),
    chosen,
    problems: [...new Set(problems)],
  };
}
