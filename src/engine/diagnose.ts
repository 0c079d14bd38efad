import { describeDevice } from "../models/t5/index.js";
import type { EngineOptions } from "../core/engine.js";
import { messageOf } from "../core/errors.js";
import { quote } from "../core/parse.js";
import { findModel, inspectCache, resolveAdapter, type CacheReport } from "../models/store/index.js";
import { ChosenModel, nameOf } from "../models/chosen.js";
import { findChecker, readCheckerManifest } from "../models/store/checker.js";
import { resolveVerifier } from "./load.js";

export interface Diagnosis {
  node: string;
  /** Null if none can be used. */
  device: string | null;
  /** Why each GPU that was considered is not used. */
  gpus: string[];
  /** Which of our CPU kernels run Flan-T5, or why none do. Null on a GPU. */
  kernels: string | null;
  cache: Omit<CacheReport, "models" | "problems">;
  /** Each with the adapter that it runs with by default. */
  models: (CacheReport["models"][number] & { adapter: string | null })[];
  /** What the options would run. Null if that is not ready. */
  chosen: { model: string; adapter: string | null; verifier: string | null } | null;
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

  const chosen = await diagnoseChoice(names, problems);
  return {
    node: process.version,
    device: device?.device ?? null,
    gpus: device?.reasons ?? [],
    kernels: device?.kernels ?? null,
    cache,
    models: await Promise.all(models.map(withAdapter)),
    chosen,
    problems: [...new Set(problems)],
  };
}

/** A server is asked which models it has, and for no text. */
async function diagnoseChoice(options: EngineOptions, problems: string[]): Promise<Diagnosis["chosen"]> {
  const note = (error: unknown) => void problems.push(messageOf(error));
  const lacks = (what: string) => (note(`${what} is not in the cache. \`graphtell pull\` prepares it.`), null);
  try {
    const chosen = new ChosenModel(options);
    const base = await chosen.find().catch(note);
    if (base === null && options.model !== undefined) lacks(`The model ${quote(options.model)}`);
    const [tuning] = await chosen.tunings(base ?? null);
    if (!base) return null;
    const verifier = await resolveVerifier(options);
    if (verifier && !(await findChecker())) lacks("The entailment model, which checks texts,");
    const name = verifier && (await readCheckerManifest()).name;
    return { model: base.name, adapter: nameOf(tuning), verifier: name };
  } catch (error) {
    note(error);
    return null;
  }
}
