// The command, over the scripted model. Its first load fails, and a fact about Nowhere is never finished.
import { once } from "node:events";
import { mcpCommand } from "../../src/cli/mcp.js";
import { GraphtellError } from "../../src/core/errors.js";
import { fakeEngine } from "../support/engine.js";

async function onRead(source, signal) {
  if (!source.includes("Nowhere")) return;
  console.log("reading");
  await once(signal, "abort");
  console.log("abandoned");
}

let loads = 0;
async function createEngine() {
  console.log("loading");
  if (++loads === 1) throw new GraphtellError("model_unavailable", "The download failed.");
  return fakeEngine({ onRead });
}

await mcpCommand(createEngine, () => fakeEngine()).parseAsync([], { from: "user" });
