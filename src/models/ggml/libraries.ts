import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import koffi, { type LibraryHandle } from "koffi";
import type { GpuSetting } from "../../core/model.js";
import { remember } from "../../core/remember.js";
import { unloadable } from "./requirements.js";

export interface GgmlLibraries {
  /** `ggml_*` and `gguf_*`. */
  base: LibraryHandle;
  /** The list of devices. */
  registry: LibraryHandle;
  /** `llama_*`. */
  llama: LibraryHandle;
  /** Runs a native call and returns what it logged, which is otherwise discarded. */
  withLog<T>(call: () => T): { result: T; log: string };
}

export type GpuKind = Exclude<GpuSetting, "auto" | "off">;
/** A GPU plug-in that was asked for: its ggml registration, or why it did not load. */
export type GpuPlugin = { kind: GpuKind } & ({ registration: bigint } | { problem: string });

const SYSTEM = { darwin: "mac", win32: "win" }[process.platform as string] ?? process.platform;
const PLATFORM = `${SYSTEM}-${process.arch === "arm" ? "armv7l" : process.arch}`;
const HOST_BUILD = PLATFORM === "mac-arm64" ? `${PLATFORM}-metal` : PLATFORM;

let libraries: GgmlLibraries | undefined;
const plugins = new Map<GpuKind, GpuPlugin>();

/**
 * Loads node-llama-cpp's prebuilt ggml without node-llama-cpp, which is slow to start and may compile as it is installed.
 * Its builds share one ABI, so a GPU is a plug-in to the CPU build, and one that lacks its driver fails at once.
 */
export async function loadGgml(gpu: GpuSetting): Promise<GgmlLibraries & { gpus: GpuPlugin[] }> {
  const loaded = (libraries ??= loadHostBuild());
  const usual: GpuKind[] = SYSTEM === "mac" ? ["metal"] : ["cuda", "vulkan"];
  const kinds = gpu === "off" ? [] : gpu === "auto" ? usual : [gpu];
  return { ...loaded, gpus: kinds.map((kind) => remember(plugins, kind, () => loadPlugin(loaded, kind))) };
}

/** The files of one `@node-llama-cpp/*` package whose names match. Throws if it is not installed. */
function buildFiles(build: string, pattern: RegExp): string[] {
  const bins = join(createRequire(import.meta.url).resolve(`@node-llama-cpp/${build}`), "..", "..", "bins");
  return readdirSync(bins, { recursive: true, withFileTypes: true })
    .filter((file) => pattern.test(file.name))
    .map((file) => join(file.parentPath, file.name));
}

function loadHostBuild(): GgmlLibraries {
  try {
    const file = (name: string) => buildFiles(HOST_BUILD, new RegExp(`^(lib)?${name}\\.(.+\\.)?(so|dylib|dll)$`))[0]!;
    const base = koffi.load(file("ggml-base"), { global: true });
    const registry = koffi.load(file("ggml"), { global: true });
    const llama = koffi.load(file("llama"));
    const withLog = routeLog(base, llama);
    // Not `ggml_backend_load_all`, which would start Metal too, as a Mac's package holds both.
    registry.func("void* ggml_backend_load(const char*)")(bestCpuBuild());
    return { base, registry, llama, withLog };
  } catch (cause) {
    throw unloadable(`@node-llama-cpp/${HOST_BUILD}`, cause);
  }
}

/** They stay loaded, since a process that had unloaded them crashed later on Vulkan. */
const scored: LibraryHandle[] = [];

/** Each of several builds scores itself for this processor, and 0 if it cannot run on it. */
function bestCpuBuild(): string {
  const files = buildFiles(HOST_BUILD, /^(lib)?ggml-cpu(-.+)?\.(so|dll)$/);
  if (files.length === 1) return files[0]!;
  scored.push(...files.map((file) => koffi.load(file)));
  const scores = scored.slice(-files.length).map((build) => build.func("int ggml_backend_score()")() as number);
  return files[scores.indexOf(Math.max(...scores))]!;
}

function routeLog(base: LibraryHandle, llama: LibraryHandle): GgmlLibraries["withLog"] {
  const WARNING = 3;
  const setLogger = llama.func("void llama_log_set(void*, void*)"); // ggml's too
  // A JavaScript logger would deadlock a native thread while this one computes, so a harmless C function stands in.
  const discard: unknown = base.symbol("ggml_version");
  let lines: string[] = [];
  const collect = koffi.register(
    (level: number, line: string) => void (level >= WARNING && lines.push(line.trim())),
    koffi.pointer(koffi.proto("void", ["int", "const char*", "void*"])),
  );
  setLogger(discard, null);
  return (call) => {
    lines = [];
    setLogger(collect, null);
    try {
      return { result: call(), log: lines.join("; ") };
    } finally {
      setLogger(discard, null);
    }
  };
}

function loadPlugin({ registry, withLog }: GgmlLibraries, kind: GpuKind): GpuPlugin {
  const load = registry.func("void* ggml_backend_load(const char*)");
  let problem = `no ${kind} build is installed for ${PLATFORM}`;
  // The `-ext` package holds the build for the previous major version of CUDA.
  for (const build of kind === "cuda" ? ["cuda", "cuda-ext"] : [kind]) {
    for (const file of installedPlugins(`${PLATFORM}-${build}`, kind)) {
      const { result, log } = withLog(() => load(file) as bigint | null);
      if (result) return { kind, registration: result };
      problem = `its driver or runtime did not load (${log.split(`${file}: `).at(-1)})`;
    }
  }
  return { kind, problem };
}

function installedPlugins(build: string, kind: GpuKind): string[] {
  try {
    return buildFiles(build, new RegExp(`^(lib)?ggml-${kind}\\.(so|dll)$`));
  } catch {
    return [];
  }
}
