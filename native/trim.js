// Deletes from a node_modules folder the native builds that a CPU of this kind, under glibc, never loads.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

const [modules] = process.argv.slice(2);
const { platform, arch } = process;
const KEPT = {
  "@node-llama-cpp": `${platform}-${arch}`,
  "@libsql": `${platform}-${arch}-gnu`,
  "onnxruntime-node/bin/napi-v3": platform,
  [`onnxruntime-node/bin/napi-v3/${platform}`]: arch,
};

for (const [folder, kept] of Object.entries(KEPT)) {
  const builds = readdirSync(join(modules, folder));
  if (!builds.includes(kept)) throw new Error(`${folder} has no build for ${kept}.`);
  for (const build of builds) if (build !== kept) rmSync(join(modules, folder, build), { recursive: true });
}
