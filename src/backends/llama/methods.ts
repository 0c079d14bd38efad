import { checkLength } from "../decoding.js";
import type { Pointer } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import type { Defer, Methods, ReadingKey } from "../process/protocol.js";
import { choose } from "./choose.js";
import { Network, type Steps, TEXT_LIMIT } from "./network.js";
import { Scheduler } from "./scheduler.js";
import { write } from "./write.js";

/** The model and adapters are each loaded by the first call that needs them. */
export function createMethods(device: Device, path: string, defer: Defer): Methods {
  let loadedNetwork: Network | undefined;
  const network = () => (loadedNetwork ??= new Network(device, path));
  const scheduler = new Scheduler(defer);
  const loras = new Map<string, Pointer>();

  const loraAt = (adapter: string | null): Pointer | null => {
    if (adapter === null) return null;
    if (!loras.has(adapter)) loras.set(adapter, network().loadLora(adapter));
    return loras.get(adapter)!;
  };
  function* withLora<T>({ adapter }: ReadingKey, steps: Steps<T>): Steps<T> {
    network().useLora(loraAt(adapter));
    return yield* steps;
  }

  return {
    describe: () => device.report,
    load(adapter) {
      network();
      loraAt(adapter);
    },
    inspect(text) {
      const { tokenizer } = network();
      return { tokens: tokenizer.encode(text).length, limit: TEXT_LIMIT, unspellable: tokenizer.unspellable(text) };
    },
    read({ source }) {
      const { length } = network().tokenizer.encode(source);
      checkLength("The source", length, TEXT_LIMIT);
      return length;
    },
    write: (key, written, options) =>
      scheduler.run(key.id, withLora(key, write(network(), key.source + written, options))),
    choose: (key, questions) => scheduler.run(key.id, withLora(key, choose(network(), key.source, questions))),
    close: (id) => scheduler.close(id),
  };
}
