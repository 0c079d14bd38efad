import PQueue from "p-queue";
import { GraphtellError } from "../core/errors.js";
import { Refusal } from "./errors.js";

export interface LaneOptions {
  running: number;
  waiting: number;
  /** In seconds, the wait included. */
  timeLimit: number;
  /** Ends every request, with its reason. */
  stopping: AbortSignal;
  onAdmit(waitedSeconds: number): void;
}

/** A bounded queue for one kind of work, so that slow kinds cannot take the places of quick ones. */
export class Lane {
  readonly queue: PQueue;

  constructor(private readonly options: LaneOptions) {
    this.queue = new PQueue({ concurrency: options.running });
  }

  async run<Result>(client: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal, leave } = await this.enter(client);
    try {
      return await work(signal);
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      leave();
    }
  }

  async *stream<Event>(
    client: AbortSignal | undefined,
    work: (signal: AbortSignal) => AsyncIterable<Event>,
  ): AsyncGenerator<Event, void> {
    const { signal, leave } = await this.enter(client);
    try {
      yield* work(signal);
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      leave();
    }
  }

  /** Waits for a place. It is held until the signal aborts, whether or not the work has noticed. */
  private enter(client?: AbortSignal): Promise<{ signal: AbortSignal; leave(): void }> {
    const { running, waiting, timeLimit, stopping, onAdmit } = this.options;
    const causes = client ? [client, stopping] : [stopping];
    for (const cause of causes) cause.throwIfAborted();
    if (this.queue.pending + this.queue.size >= running + waiting) {
      throw new Refusal("overloaded", "The queue is full. Try again shortly.");
    }

    const arrived = performance.now();
    const place = new AbortController();
    const { signal } = place;
    const timer = setTimeout(() => place.abort(timedOut(timeLimit)), timeLimit * 1000);
    const follow = (event: Event) => place.abort((event.target as AbortSignal).reason);
    for (const cause of causes) cause.addEventListener("abort", follow);
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      for (const cause of causes) cause.removeEventListener("abort", follow);
    });
    return new Promise((admit, refuse) => {
      const hold = () => {
        onAdmit((performance.now() - arrived) / 1000);
        admit({ signal, leave: () => place.abort() });
        return new Promise<never>(() => {});
      };
      this.queue.add(hold, { signal }).catch(refuse);
    });
  }
}

const timedOut = (seconds: number) =>
  new GraphtellError(
    "timed_out",
    `The request did not finish within the limit of ${seconds} seconds. Send less at a time, or send it to /jobs.`,
  );
