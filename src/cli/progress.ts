import { SingleBar } from "cli-progress";

export interface Progress {
  /** `done` counts from the very start, work kept from an earlier run included. */
  update(done: number): void;
  stop(): void;
}

type Mark = { done: number; at: number };

/** The first records wait for their shapes, so the time left goes by the recent rate, once so many are done. */
const [WINDOW_MS, ENOUGH] = [20_000, 200];

/**
 * Shows "label 40/200, 1m20s left" on standard error: redrawn in place on a terminal, else a line every ten seconds.
 * `kept` is the work of an earlier run, which says nothing about the speed.
 */
export function startProgress(label: string, total: number | undefined, kept = 0): Progress {
  let [earlier, later] = [0, 1].map(() => ({ done: kept, at: performance.now() })) as [Mark, Mark];
  const line = (done: number) => {
    if (total === undefined) return `${label} ${done}`;
    const now = performance.now();
    if (now - later.at > WINDOW_MS && done > later.done) [earlier, later] = [later, { done, at: now }];
    if (done - kept < Math.min(total / 100, ENOUGH) || done <= earlier.done || done >= total)
      return `${label} ${done}/${total}`;
    const secondsEach = (now - earlier.at) / 1000 / (done - earlier.done);
    return `${label} ${done}/${total}, ${duration(secondsEach * (total - done))} left`;
  };
  const bar = new SingleBar({
    format: (_options, { value }) => line(value),
    stream: process.stderr,
    // Otherwise the bar turns wrapping off, and a killed run leaves the terminal that way.
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
  bar.start(total ?? Infinity, kept);
  return { update: (done) => bar.update(done), stop: () => bar.stop() };
}

function duration(seconds: number): string {
  const whole = Math.ceil(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m${whole % 60}s` : `${whole}s`;
}
