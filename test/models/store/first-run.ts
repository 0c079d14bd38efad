// A first run in a process of its own, for tests to kill. With "stall" it stops half-way through writing the GGUF.
import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { writeGguf } from "../../../src/models/ggml/gguf-writer.js";
import { resolveModel } from "../../../src/models/store/index.js";

async function stall(path: string) {
  await writeFile(path, "GGUF, half written");
  console.log("stalled");
  await sleep(60_000);
}

const { path } = await resolveModel("hf:acme/tiny", { writeGguf: process.argv[2] === "stall" ? stall : writeGguf });
const native = (process.report.getReport() as { sharedObjects: string[] }).sharedObjects.filter((file) =>
  /ggml|koffi|llama/.test(file),
);
console.log(JSON.stringify({ path, native }));
