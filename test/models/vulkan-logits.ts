// Prints a model's logits on Vulkan, in a process of its own as in the product. Usage: MODEL LORA TARGET
import { openDevice } from "../../src/models/ggml/device.js";
import { Network } from "../../src/models/t5/network.js";
import { force, SOURCES } from "./support.js";

const [model, lora, target] = process.argv.slice(2);
const device = await openDevice("vulkan", 1);
const network = new Network(device, model);
const tokens = network.tokenizer.encode(target);
const logits = (adapter) =>
  force(network, adapter, SOURCES[1], target, 5, (prediction) => tokens.map(prediction.logit)).flat();
console.log(
  JSON.stringify({ device: device.report.device, base: logits(null), tuned: logits(network.loadLora(lora)) }),
);
