// The engine's process, over the scripted model. It waits, blocks, fails or dies when a graph tells it to.
import { once } from "node:events";
import { hostEngine } from "../../src/engine/host.js";
import { Child } from "../../src/system/child/child.js";
import { Supervisor } from "../../src/system/child/supervisor.js";
import { fakeEngine } from "../support/engine.js";
import { block } from "../support/processes.js";

const script = new URL("../system/obedient.ts", import.meta.url);
const startModel = () => new Child({ script, name: "The model's process", advice: "", stallSeconds: 300 });
let model;

hostEngine(async ({ onProgress }) => {
  const engine = await fakeEngine({
    async onRead(source, signal) {
      if (source.includes("Die")) process.kill(process.pid, "SIGKILL");
      if (source.includes("Fail")) throw Object.assign(new RangeError("As told."), { code: "EMFILE" });
      if (source.includes("Warn")) {
        process.emitWarning(source);
        process.emitWarning("It runs on the CPU.", "GraphtellWarning");
      }
      if (source.includes("Model")) {
        onProgress({ what: await (model ??= new Supervisor(startModel(), startModel)).live().call("pid") });
      }
      if (source.includes("Block")) {
        onProgress({ what: "blocked" });
        await new Promise(setImmediate);
        block();
      }
      if (!source.includes("Wait")) return;
      onProgress({ what: "waiting" });
      await once(signal, "abort");
      onProgress({ what: "aborted" });
    },
  });
  // The first text loads the language's tables, which on a busy machine would pass for a stall.
  await engine.kgToText({ triples: [["Oslo", "colour", "red"]] });
  return engine;
});
