import { GraphtellError, messageOf } from "../../core/errors.js";
import { host } from "../../system/child/host.js";
import { type Device, openDevice } from "../ggml/device.js";
import { driverStamp } from "../ggml/driver.js";
import type { Calls, CheckerMethods, Controls, Defer, Methods, Settings } from "./protocol.js";

/** Makes this process a model's, so that a failed native assertion aborts it rather than the caller. */
export function serve(createMethods: (device: Device, path: string, defer: Defer) => Methods | CheckerMethods): void {
  const settings = JSON.parse(process.argv[2]!) as Settings;
  const methods = openTrusted(settings).then((device): Partial<Calls> => {
    const { defer, ...controls } = pausable(device);
    return { ...createMethods(device, settings.path, defer), ...controls, driver: driverStamp };
  });
  methods.catch(() => {}); // Every call reports it.

  host(async ({ method, args }) => {
    try {
      return await Reflect.apply((await methods)[method as keyof Calls]!, undefined, args);
    } catch (error) {
      if (error instanceof GraphtellError) throw error;
      throw new GraphtellError("model_unavailable", `The model failed: ${messageOf(error)}`);
    }
  });
}

async function openTrusted({ gpu, threads, compared }: Settings): Promise<Device> {
  const device = await openDevice(gpu, threads);
  const isStranger = gpu === "auto" && compared && !device.isCpu && device.report.device !== compared;
  return isStranger ? openDevice("off", threads) : device;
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
