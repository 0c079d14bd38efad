import { spelt } from "../../core/spelling.js";
import { Child, type Listener } from "../../system/child/child.js";
import { usableCores } from "../../system/cores.js";
import type { Calls, Settings } from "./protocol.js";
import { Turns, type TurnTaker } from "./turns.js";

/** A large decoder on a few cores can take minutes to read one prompt. */
const LONGEST_STEP_SECONDS = 300;
const WORK = new Set(["write", "choose", "judge"]);

const turns = new Turns();

/** One run of a model's process, which takes turns with the others at the cores. */
export class ModelProcess extends Child<Calls> implements TurnTaker {
  hasWorked = false;
  private readonly takesTurns: boolean;
  private working = 0;

  constructor(script: URL, settings: Settings) {
    super({
      script,
      name: "The model's process",
      advice: `A later call restarts it. If this recurs, check free memory or try ${spelt({ gpu: "off" })}.`,
      stallSeconds: LONGEST_STEP_SECONDS,
      args: [JSON.stringify(settings)],
      // llama.cpp builds a decoder's graph, so only this makes Vulkan add up its products in single precision.
      env: { GGML_VK_DISABLE_F16: "1", GGML_NO_BACKTRACE: "1" },
    });
    this.takesTurns = 2 * settings.threads > usableCores();
    if (this.takesTurns) void this.pause();
  }

  get busy(): boolean {
    return this.working > 0;
  }

  // A process that has died needs none of these, and the calls that matter report it.
  pause(): Promise<void> {
    return this.setUp("pause").catch(() => {});
  }

  resume(): void {
    this.setUp("resume").catch(() => {});
  }

  /** Frees a reading, or withdraws a pair. */
  release(id: number): void {
    this.setUp("close", id).catch(() => {});
  }

  protected override async send(method: string, args: unknown[], listener: Listener): Promise<never> {
    const answered = super.send(method, args, listener);
    if (!WORK.has(method)) return answered;
    this.working++;
    if (this.takesTurns) turns.request(this);
    const result = await answered.finally(() => this.working--);
    this.hasWorked = true;
    return result;
  }
}
