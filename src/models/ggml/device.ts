import koffi from "koffi";
import { GraphtellError } from "../../core/errors.js";
import type { GpuSetting } from "../../core/model.js";
import { spelt } from "../../core/spelling.js";
import { bindNative, type Native, type Pointer } from "./api.js";
import { loadGgml } from "./libraries.js";

export interface DeviceReport {
  /** Such as "cpu (AMD EPYC)" or "cuda (NVIDIA H100)". */
  device: string;
  /** Why each GPU that was considered is not used. */
  reasons: string[];
  /** For Flan-T5 on the CPU: which of our kernels run, or why none do. */
  kernels?: string;
}

export interface Device extends Native {
  report: DeviceReport;
  handle: Pointer;
  backend: Pointer;
  isCpu: boolean;
  threads: number;
  /** Those threads, on the CPU. */
  pool?: Pointer;
}

const DEVICE_TYPE = { cpu: 0, gpu: 1 };
const PoolParams = koffi.struct({
  cpumask: koffi.array("bool", 512),
  n_threads: "int",
  prio: "int",
  poll: "uint32_t",
  strict_cpu: "bool",
  paused: "bool",
});
/** Workers spin for a few milliseconds, which bridges two steps; ggml's default of 50 holds a core long after. */
const POLL = 2;

export async function openDevice(gpu: GpuSetting, threads: number): Promise<Device> {
  const { gpus, ...libraries } = await loadGgml(gpu);
  const native = bindNative(libraries);
  const { ggml, registry } = native;
  const reasons: string[] = [];
  const start = (kind: string, handle: Pointer): Device => ({
    ...native,
    report: { device: `${kind} (${ggml.backend_dev_description(handle).trim()})`, reasons },
    handle,
    threads,
    backend: ggml.backend_dev_init(handle, null),
    isCpu: kind === "cpu",
  });

  for (const plugin of gpus) {
    const found = "problem" in plugin ? plugin.problem : findGpu(native, plugin.registration, gpu === "auto");
    const device = typeof found === "string" ? undefined : start(plugin.kind, found);
    if (device?.backend) return device;
    reasons.push(`${plugin.kind}: ${device ? "its device did not start" : found}`);
  }
  if (gpu !== "auto" && gpu !== "off") {
    throw new GraphtellError(
      "model_unavailable",
      `Cannot run on ${reasons[0]}. Use ${spelt({ gpu: "auto" })} or ${spelt({ gpu: "off" })}.`,
    );
  }
  const cpu = registry.dev_by_type(DEVICE_TYPE.cpu);
  if (!cpu) throw new GraphtellError("model_unavailable", "No CPU build of ggml loaded. Reinstall graphtell.");
  const device = start("cpu", cpu);
  return { ...device, pool: keepThreads(device) };
}

/** The plug-in's best device, or why there is none. */
function findGpu({ ggml }: Native, registration: Pointer, dedicatedOnly: boolean): Pointer | string {
  const length = ggml.backend_reg_dev_count(registration);
  const all = Array.from({ length }, (_, i) => ggml.backend_reg_dev_get(registration, i));
  const dedicated = all.find((handle) => ggml.backend_dev_type(handle) === DEVICE_TYPE.gpu);
  if (dedicated) return dedicated;
  if (!all[0]) return "no device was found";
  return dedicatedOnly ? `its only device is integrated, which is used only when ${spelt("gpu")} names it` : all[0];
}

/** Without a pool of its own, the CPU back end starts and joins its threads for every graph. */
function keepThreads({ ggml, backend, handle, threads }: Device): Pointer {
  const call = (name: string, result: string, types: string[], ...args: unknown[]): unknown => {
    const address = ggml.backend_reg_get_proc_address(ggml.backend_dev_backend_reg(handle), name);
    return koffi.call(address, koffi.proto(result, types), ...args);
  };
  const params = Buffer.alloc(koffi.sizeof(PoolParams));
  ggml.threadpool_params_init(params, threads);
  params.writeUInt32LE(POLL, koffi.offsetof(PoolParams, "poll"));
  const pool = call("ggml_threadpool_new", "void*", ["void*"], params) as Pointer;
  call("ggml_backend_set_n_threads", "void", ["void*", "int"], backend, threads);
  call("ggml_backend_cpu_set_threadpool", "void", ["void*", "void*"], backend, pool);
  return pool;
}
