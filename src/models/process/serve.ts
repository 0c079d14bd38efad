import koffi from "koffi";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { ignoreStopSignals } from "../../system/signals.js";
import { type Device, openDevice } from "../ggml/device.js";
import type { Calls, CheckerMethods, Controls, Defer, Methods, Reply, Request, Settings } from "./protocol.js";

const [PR_SET_PDEATHSIG, SIGKILL] = [1, 9];

/** Makes this process a model's, so that a failed native assertion aborts it rather than the caller. */
export function serve(createMethods: (device: Device, path: string, defer: Defer) => Methods | CheckerMethods): void {
  ignoreStopSignals();
  // The channel closes however the parent ends.
  process.on("disconnect", () => process.exit());
  // That waits for the end of a step. Linux can also stop us in the middle of one, or in a driver that hangs.
  if (process.platform === "linux") koffi.load(null).func("int prctl(int, unsigned long)")(PR_SET_PDEATHSIG, SIGKILL);

  const { path, threads, gpu } = JSON.parse(process.argv[2]!) as Settings;
  const methods = openDevice(gpu, threads).then((device) => {
    const { defer, ...controls } = pausable(device);
    return { ...createMethods(device, path, defer), ...controls };
  });
  methods.catch(() => {}); // Every request reports it.

  const replies: Reply[] = [];
  process.on("message", (requests: Request[]) => {
    for (const request of requests) {
      void answer(methods, request).then((reply) => {
        // The tick follows all the replies of this step, and comes before the next step.
        if (replies.push(reply) === 1) process.nextTick(() => process.send!(replies.splice(0), () => {}));
      });
    }
  });
}

/** A model on a GPU leaves the cores free, so it never pauses. */
function pausable({ isCpu }: Device): Controls & { defer: Defer } {
  let paused = false;
  const held: (() => void)[] = [];
  const defer: Defer = (step) => void setImmediate(() => (paused ? held.push(step) : step()));
  return {
    defer,
    pause: () => void (paused = isCpu),
    resume() {
      paused = false;
      held.splice(0).forEach(defer);
    },
  };
}

async function answer(methods: Promise<Partial<Calls>>, { id, method, args }: Request): Promise<Reply> {
  try {
    return { id, result: await Reflect.apply((await methods)[method]!, undefined, args) };
  } catch (error) {
    if (error instanceof GraphtellError) {
      return { id, error: { code: error.code, message: error.message, details: error.details } };
    }
    return { id, error: { code: "model_unavailable", message: `The model failed: ${messageOf(error)}` } };
  }
}
