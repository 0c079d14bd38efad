import { setMaxListeners } from "node:events";
import { basename, resolve } from "node:path";
import { GraphtellError, messageOf } from "../../core/errors.js";
import type { Exchange, GpuSetting, LanguageModel, Reading } from "../../core/model.js";
import { Supervisor } from "../../system/child/supervisor.js";
import { usableCores } from "../../system/cores.js";
import { OWN_WARNING } from "../../system/faults.js";
import type { Generated } from "../decoding.js";
import type { DeviceReport } from "../ggml/device.js";
import { requireAgreement } from "./agreement.js";
import { ModelProcess } from "./model-process.js";
import type { ReadingKey, Settings } from "./protocol.js";

export interface BackendOptions {
  /** A GGUF file. */
  path: string;
  /** Default, and at most: all cores. ggml's threads spin, so more of them than cores is far slower. */
  threads?: number;
  /** Default "auto". */
  gpu?: GpuSetting;
}

export interface Backend extends DeviceReport {
  /**
   * The base with a LoRA GGUF, or alone. All share the weights and one process. Only a decoder takes examples, and only
   * Flan-T5 a scale for the LoRA's effect.
   */
  withAdapter(loraGgufPath: string | null, examples?: readonly Exchange[], scale?: number): Promise<LanguageModel>;
  close(): Promise<void>;
}

interface Started {
  supervisor: Supervisor<ModelProcess>;
  report: DeviceReport;
}

/** Starts a model in a process that runs `script`, and keeps it running. */
export async function supervise(
  script: URL,
  { path, threads = usableCores(), gpu = "auto" }: BackendOptions,
): Promise<Started> {
  if (!Number.isInteger(threads) || threads < 1) {
    throw new GraphtellError("invalid_request", `Cannot run on ${threads} threads. Give a whole number from 1.`);
  }
  return start(script, { path: resolve(path), threads: Math.min(threads, usableCores()), gpu });
}

/** The same for a model that writes. */
export async function openBackend(script: URL, options: BackendOptions): Promise<Backend> {
  const { supervisor, report } = await supervise(script, options);
  let readings = 0;
  return {
    ...report,
    close: () => supervisor.close(),
    async withAdapter(loraGgufPath, examples, scale = 1) {
      const adapter = loraGgufPath === null ? null : resolve(loraGgufPath);
      await supervisor.live().setUp("load", adapter, scale);
      return {
        inspect: async (text) => supervisor.live().call("inspect", text, examples),
        read: (source, signal) => openReading({ id: readings++, source, adapter, scale, examples }, signal, supervisor),
      };
    },
  };
}

/** Loads the model. A GPU must also agree with the CPU; if it does not, "auto" starts again there. */
async function start(script: URL, settings: Settings): Promise<Started> {
  const child = new ModelProcess(script, settings);
  let report: DeviceReport | undefined;
  const onCpu = () => report?.device.startsWith("cpu");
  try {
    report = await child.setUp("describe");
    if (onCpu()) await child.setUp("load", null);
    else await requireAgreement(child, report.device, script, settings);
    const again: Settings = onCpu() ? { ...settings, gpu: "off" } : { ...settings, compared: report.device };
    return { supervisor: new Supervisor(child, () => new ModelProcess(script, again)), report };
  } catch (error) {
    await child.stop();
    if (settings.gpu !== "auto" || onCpu()) throw error;
    const fallback = await start(script, { ...settings, gpu: "off" });
    const reason = `${report?.device ?? "gpu"}: ${messageOf(error)}`;
    fallback.report.reasons.push(reason);
    // `doctor` loads no model, so it would still name the GPU.
    process.emitWarning(`${basename(settings.path)} runs on the CPU, since it failed on ${reason}`, OWN_WARNING);
    return fallback;
  }
}

async function openReading(
  key: ReadingKey,
  signal: AbortSignal,
  supervisor: Supervisor<ModelProcess>,
): Promise<Reading> {
  signal.throwIfAborted();
  // Many readings share a caller's signal, and Node warns of a leak at the eleventh listener.
  setMaxListeners(0, signal);
  const usage = { promptTokens: 0, generatedTokens: 0 };
  const waiting = new Set<(reason: unknown) => void>();
  let closed = false;

  const close = () => {
    if (!closed) supervisor.current.release(key.id);
    closed = true;
    signal.removeEventListener("abort", abort);
  };
  const abort = () => {
    for (const reject of waiting) reject(signal.reason);
    close();
  };
  const call = <T>(send: (child: ModelProcess) => Promise<T>) =>
    new Promise<T>((resolve, reject) => {
      signal.throwIfAborted();
      if (closed) throw new GraphtellError("invalid_request", "The reading is closed. Read the source again.");
      const child = supervisor.live();
      waiting.add(reject);
      void send(child)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  const count = <T>({ value, generatedTokens }: Generated<T>): T => {
    usage.generatedTokens += generatedTokens;
    return value;
  };

  signal.addEventListener("abort", abort);
  try {
    usage.promptTokens = await call((child) => child.call("read", key));
  } catch (error) {
    close();
    throw error;
  }
  return {
    write: (written, options) => call((child) => child.call("write", key, written, options)).then(count),
    choose: (questions) => call((child) => child.call("choose", key, questions)).then(count),
    async close() {
      close();
      return { ...usage };
    },
  };
}
