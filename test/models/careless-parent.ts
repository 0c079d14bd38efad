// Opens a model, prints its process id and never closes it. Usage: careless-parent.ts MODEL.gguf idle|busy
import { subscribe } from "node:diagnostics_channel";
import { openT5 } from "../../src/models/t5/index.js";

const [path, mode] = process.argv.slice(2);
let child;
subscribe("child_process", (message) => (child = message.process));
const model = await (await openT5({ path, threads: 1, gpu: "off" })).withAdapter(null);
const reading = await model.read("Tell a story.", new AbortController().signal);
console.log(String(child.pid));
while (mode === "busy") await reading.write("", { maxTokens: 100, stop: [] });
