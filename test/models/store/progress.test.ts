import { expect, onTestFinished, test, vi } from "vitest";
import { progressOnStderr } from "../../../src/models/store/index.js";

/** What a 100 MB download at 4 MB a second writes. */
function written(terminal: object) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const chunks: string[] = [];
  const onProgress = progressOnStderr({ ...terminal, write: (chunk: string) => chunks.push(chunk) } as never);
  onProgress({ stage: "check", what: "config.json", done: 10, total: 10 });
  for (let done = 1; done <= 100; done++) {
    onProgress({ stage: "download", what: "weights", done: done * 1e6, total: 1e8 });
    vi.advanceTimersByTime(250);
  }
  return chunks;
}

test("a log gets the first line, the last, and one every ten seconds", () => {
  expect(written({})).toEqual([1, 41, 81, 100].map((percent) => `Downloading weights: ${percent}% of 100 MB\n`));
});

test("a terminal gets one line, redrawn", () => {
  const chunks = written({ isTTY: true, columns: 80 });
  expect(chunks[49]).toContain(`${"█".repeat(10)}${"░".repeat(10)} 50% of 100 MB`);
  expect(chunks.join("").match(/\n/g)).toHaveLength(1);
});
