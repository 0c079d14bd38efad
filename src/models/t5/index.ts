import type { GpuSetting } from "../../core/model.js";
import { childScript } from "../../system/child/child.js";
import type { DeviceReport } from "../ggml/device.js";
import { type Backend, type BackendOptions, openBackend } from "../process/client.js";
import { ModelProcess } from "../process/model-process.js";

export type { Backend as T5 };

const SCRIPT = childScript(import.meta.url);

/** Runs a Flan-T5 GGUF. */
export const openT5 = (options: BackendOptions): Promise<Backend> => openBackend(SCRIPT, options);

/** The device that `openT5` would try. Throws if a named one is missing. */
export async function describeDevice(gpu: GpuSetting): Promise<DeviceReport> {
  const child = new ModelProcess(SCRIPT, { path: "", threads: 1, gpu });
  return child.setUp("describe").finally(() => child.stop());
}
