import { remember } from "../../core/remember.js";
import { checkLength } from "../decoding.js";
import type { Device } from "../ggml/device.js";
import type { Defer, Methods, ReadingKey } from "../process/protocol.js";
import { choose } from "./choose.js";
import { loadKernels } from "../ggml/kernels.js";
import { SOURCE_LIMIT } from "./limits.js";
import type { Lora } from "./lora.js";
import { Network } from "./network.js";
import type { OpenReading } from "./open-reading.js";
import { Scheduler } from "./scheduler.js";
import { runTrial } from "./trial.js";
import { write } from "./write.js";

/** The model, adapters and readings are each set up by the first call that needs them. */
export function createMethods(device: Device, path: string, defer: Defer): Methods {
  let loadedNetwork: Network | undefined;
  let startedScheduler: Scheduler | undefined;
  const network = () => (loadedNetwork ??= new Network(device, path));
  const scheduler = () => (startedScheduler ??= new Scheduler(network(), undefined, defer));
  const loras = new Map<string, Lora>();
  const readings = new Map<number, OpenReading>();

  const loraAt = (adapter: string | null, scale = 1): Lora | null =>
    adapter === null ? null : remember(loras, `${scale} ${adapter}`, () => network().loadLora(adapter, scale));
  const open = ({ id, source, adapter, scale }: ReadingKey): OpenReading =>
    remember(readings, id, () => {
      const { tokenizer } = network();
      const tokens = tokenizer.encode(source).concat(tokenizer.end);
      checkLength("The source", tokens.length, SOURCE_LIMIT);
      return scheduler().open(tokens, loraAt(adapter, scale));
    });

  return {
    describe() {
      if (!device.isCpu) return device.report;
      const kernels = loadKernels();
      return { ...device.report, kernels: typeof kernels === "string" ? `none, as ${kernels}` : kernels.name };
    },
    load(adapter, scale) {
      network();
      loraAt(adapter, scale);
    },
    trial: () => runTrial(network()),
    inspect(text) {
      const { tokenizer } = network();
      return {
        tokens: tokenizer.encode(text).length + 1,
        limit: SOURCE_LIMIT,
        unspellable: tokenizer.unspellable(text),
      };
    },
    read: (key) => open(key).tokens.length,
    write: (key, written, options) => scheduler().run(open(key), (context) => write(context, written, options)),
    choose: (key, questions) => scheduler().run(open(key), (context) => choose(context, questions)),
    close(id) {
      const reading = readings.get(id);
      readings.delete(id);
      if (reading) scheduler().close(reading);
    },
  };
}
