// The engine's process, over the scripted model. It stalls, fails or dies when a graph tells it to.
import { once } from "node:events";
import { hostEngine } from "../../src/http/engine-host.js";
import { fakeEngine } from "../support/engine.js";

hostEngine(({ onProgress }) =>
  fakeEngine({
    async onRead(source, signal) {
      if (source.includes("Die")) process.kill(process.pid, "SIGKILL");
      if (source.includes("Fail")) throw Object.assign(new RangeError("As told."), { code: "EMFILE" });
      if (!source.includes("Stall")) return;
      onProgress({ what: "stalled" });
      await once(signal, "abort");
      onProgress({ what: "aborted" });
    },
  }),
);
