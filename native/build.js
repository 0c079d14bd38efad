// Compiles the kernels into dist/kernels. They only add speed, so the build goes on without them where it must.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

const AVX2 = ["-mavx2", "-mfma", "-mf16c"];
const BUILDS = { avx512: [...AVX2, "-mavx512f", "-mavx512vnni"], avx2: AVX2 };
// Left to fuse products and sums as it likes, the compiler could round one row differently from several.
const FLAGS = ["-O3", "-shared", "-fPIC", "-Wall", "-Wextra", "-ffp-contract=off", "-fno-math-errno"];

const here = import.meta.dirname;
const folder = join(here, "..", "dist", "kernels");
const sources = readdirSync(here).flatMap((name) => (name.endsWith(".c") ? [join(here, name)] : []));

if (process.platform === "linux" && process.arch === "x64") {
  mkdirSync(folder, { recursive: true });
  for (const [name, instructions] of Object.entries(BUILDS)) {
    const library = join(folder, `${name}.so`);
    const args = [...FLAGS, ...instructions, ...sources, "-lm", "-o", `${library}.new`];
    // A running model has the old file mapped, so it is replaced and not written over.
    if (spawnSync("cc", args, { stdio: "inherit" }).status === 0) renameSync(`${library}.new`, library);
    else
      process.stderr.write(
        `The ${name} kernels were not built, so Flan-T5 may run slower. Install gcc, and build again.\n`,
      );
  }
}
