import { existsSync } from "node:fs";
import koffi, { type LibraryHandle } from "koffi";
import { GraphtellError } from "../../core/errors.js";
import { packagePath } from "../../core/package.js";
import type { Pointer, Tensor } from "./api.js";

const BUILDS = ["avx512", "avx2"];
const OPERATIONS = ["quantise", "multiply", "store", "attend", "normalise", "gate", "rank"] as const;

/** The CPU operations of `native/`, which ggml runs as custom ones. */
export interface Kernels {
  name: string;
  operations: Record<(typeof OPERATIONS)[number], Pointer>;
  /** Rearranges a Q8_0 matrix for `multiply`. ggml's own operations can no longer read it. */
  pack(matrix: Tensor): void;
}

/** The fastest build that this processor runs, or why there is none. */
export function loadKernels(wanted = process.env.GRAPHTELL_KERNELS || "auto"): Kernels | string {
  if (!["auto", "off", ...BUILDS].includes(wanted)) {
    throw new GraphtellError("invalid_request", `GRAPHTELL_KERNELS is ${wanted}. Give auto, off, avx512 or avx2.`);
  }
  if (wanted === "off") return "GRAPHTELL_KERNELS is off";
  if (process.platform !== "linux" || process.arch !== "x64") return "they are for Linux on x86-64";
  let problem = "they were not built, which needs a C compiler";
  for (const name of wanted === "auto" ? BUILDS : [wanted]) {
    const path = packagePath(`dist/kernels/${name}.so`);
    if (!existsSync(path)) continue;
    const library = koffi.load(path);
    if (library.func("int supported()")()) return bind(name, library);
    problem = `this processor lacks ${name}`;
  }
  return problem;
}

const bind = (name: string, library: LibraryHandle): Kernels => ({
  name,
  operations: Object.fromEntries(OPERATIONS.map((symbol) => [symbol, library.symbol(symbol)])) as Kernels["operations"],
  pack: library.func("void pack(void*)"),
});
