// A child that does as it is told. Given "parent", it instead starts such a child, blocks it, and prints its id.
import { writeSync } from "node:fs";
import { Child } from "../../src/system/child/child.js";
import { host } from "../../src/system/child/host.js";
import { block } from "../support/processes.js";

if (process.argv[2] === "parent") {
  const child = new Child({ script: new URL(import.meta.url), name: "It", advice: "", stallSeconds: Infinity });
  await child.callWith({ onEvent: (pid) => console.log(String(pid)) })("block");
}

host(async ({ method, args, emit }) => {
  if (method === "block") {
    emit(process.pid);
    setImmediate(block);
    await new Promise(() => {});
  }
  if (method === "die") {
    writeSync(2, args[0]);
    process.exit(3);
  }
  return process.pid;
});
