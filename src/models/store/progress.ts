import type { FetchProgress } from "../../core/engine.js";
import { megabytes } from "./files.js";

const VERBS = {
  download: "Downloading",
  check: "Checking",
  convert: "Converting",
  wait: "Waiting for another run to prepare",
  pause: "Waiting",
};
const BAR_WIDTH = 20;
const REDRAW_MILLISECONDS = 100;
const LOG_MILLISECONDS = 10_000;
const ERASE_LINE = "\r\x1b[K";

/** A bar on a terminal; otherwise a line as each step starts and ends, and one every ten seconds between. */
export function progressOnStderr(stream: NodeJS.WriteStream = process.stderr): (progress: FetchProgress) => void {
  let step = "";
  let shownAt = 0;
  return ({ stage, what, done, total }) => {
    const label = `${VERBS[stage]} ${what}`;
    const isNew = label !== step;
    const isLast = total > 0 && done >= total;
    // A step that is over at once, such as checking a small file, is not worth a line.
    if (isNew && isLast) return;
    const interval = stream.isTTY && total > 0 ? REDRAW_MILLISECONDS : LOG_MILLISECONDS;
    if (!isNew && !isLast && Date.now() - shownAt < interval) return;
    step = label;
    shownAt = Date.now();

    if (total === 0) return void stream.write(`${label}\n`);
    const amount = `${Math.floor((100 * done) / total)}% of ${megabytes(total)}`;
    if (!stream.isTTY) return void stream.write(`${label}: ${amount}\n`);
    const bar = "█".repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "░");
    const line = `${bar} ${amount}  ${label}`.slice(0, (stream.columns || 80) - 1);
    // The cursor waits at the line's start, so that an error message overwrites an unfinished bar.
    stream.write(`${ERASE_LINE}${line}${isLast ? "\n" : "\r"}`);
  };
}
