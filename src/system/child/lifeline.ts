import { createHook, executionAsyncResource } from "node:async_hooks";
import { Worker } from "node:worker_threads";
import koffi from "koffi";
import { LIFELINE_FD, NO_CALL, PULSE_MS } from "./protocol.js";
import { isAnyInTrouble } from "./supervisor.js";

const [BEATS, RUNNING, TROUBLED] = [0, 1, 2];
const [PR_SET_PDEATHSIG, SIGKILL] = [1, 9];
const OWNER = Symbol("the call that made this resource");

/** A write fails once the parent is gone, however it ended. */
const THREAD = `
  const { workerData: pulse } = require("node:worker_threads");
  setInterval(() => {
    try {
      require("node:fs").writeSync(${LIFELINE_FD}, JSON.stringify([...pulse]) + "\\n");
    } catch (error) {
      if (error.code !== "EAGAIN") process.kill(process.pid, "SIGKILL");
    }
  }, ${PULSE_MS});`;

/** A child's tie to its parent. It holds during synchronous work, since it has a thread of its own. */
export class Lifeline {
  private readonly pulse = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));

  constructor() {
    const { pulse } = this;
    pulse[RUNNING] = NO_CALL;
    new Worker(THREAD, { eval: true, execArgv: [], workerData: pulse }).unref();
    setInterval(() => {
      Atomics.add(pulse, BEATS, 1);
      pulse[TROUBLED] = Number(isAnyInTrouble());
    }, PULSE_MS).unref();
    // Linux can also end a child that is frozen, thread and all.
    if (process.platform === "linux") koffi.load(null).func("int prctl(int, unsigned long)")(PR_SET_PDEATHSIG, SIGKILL);
  }

  /** Follows each call through its promises and timers, so that the parent knows which one holds the thread. */
  traceCalls(): void {
    const { pulse } = this;
    createHook({
      init: (_id, _type, _trigger, resource) => void Reflect.set(resource, OWNER, pulse[RUNNING]),
      before: () => void (pulse[RUNNING] = Reflect.get(executionAsyncResource(), OWNER) ?? NO_CALL),
    }).enable();
  }

  runAs(call: number, work: () => void): void {
    this.pulse[RUNNING] = call;
    work();
    this.pulse[RUNNING] = NO_CALL;
  }
}
