import type { Exchange } from "../../core/model.js";
import { remember } from "../../core/remember.js";
import { checkRoom } from "../chat.js";
import { checkLength } from "../decoding.js";
import type { Pointer } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import type { Defer, Methods, ReadingKey } from "../process/protocol.js";
import { bareFrame, chatFrame, type Frame } from "./chat.js";
import { choose } from "./choose.js";
import { Network, type Steps } from "./network.js";
import { Scheduler } from "./scheduler.js";
import { runTrial } from "./trial.js";
import { write } from "./write.js";

/** The model and adapters are each loaded by the first call that needs them. */
export function createMethods(device: Device, path: string, defer: Defer): Methods {
  let loadedNetwork: Network | undefined;
  const network = () => (loadedNetwork ??= new Network(device, path));
  const scheduler = new Scheduler(defer);
  const loras = new Map<string, Pointer>();
  const frames = new Map<string, Frame>();

  const loraAt = (adapter: string | null): Pointer | null =>
    adapter === null ? null : remember(loras, adapter, () => network().loadLora(adapter));
  const frameOf = (examples?: readonly Exchange[] | null): Frame => {
    const { tokenizer, window } = network();
    if (!examples) return bareFrame(tokenizer);
    return remember(frames, JSON.stringify(examples), () => {
      const frame = chatFrame(tokenizer, examples);
      checkRoom(frame.encode("").length, window);
      return frame;
    });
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
    trial: () => runTrial(network()),
    inspect(text, examples) {
      const { tokenizer, window } = network();
      const limit = window - frameOf(examples).encode("").length;
      return { tokens: tokenizer.encodeText(text).length, limit, unspellable: tokenizer.unspellable(text) };
    },
    read({ source, examples }) {
      const { length } = frameOf(examples).encode(source);
      checkLength("The source", length, network().window);
      return length;
    },
    write: (key, written, options) =>
      scheduler.run(key.id, withLora(key, write(network(), key.source + written, options, frameOf(key.examples)))),
    choose: (key, questions) =>
      scheduler.run(key.id, withLora(key, choose(network(), key.source, questions, frameOf(key.examples)))),
    close: (id) => scheduler.close(id),
  };
}
