import { expect, test, vi } from "vitest";
import { GraphtellError } from "../../src/core/errors.js";
import { runBatch } from "../../src/jobs/batch.js";
import { jsonLines, linesOf, names, notingEngine, requests } from "../jobs/support.js";
import { tempFile } from "../support/temp-file.js";

// Windows' rules, on any system: a handle for appending cannot truncate, and an open file cannot be replaced.
vi.mock("node:fs/promises", async (original) => {
  const fs = await original();
  const handles = [];
  const refuse = (syscall) => Promise.reject(Object.assign(new Error("EPERM"), { syscall }));
  return {
    ...fs,
    async open(path, flags = "r", mode) {
      const handle = await fs.open(path, flags, mode);
      if (flags.startsWith("a")) handle.truncate = () => refuse("ftruncate");
      handles.push({ handle, path: await fs.realpath(path) });
      return handle;
    },
    rename: (from, to) =>
      handles.some(({ handle, path }) => path === to && handle.fd !== -1) ? refuse("rename") : fs.rename(from, to),
  };
});

test("a batch writes, fills a gap and updates in place under Windows' rules for open files", async () => {
  const [input, output] = [tempFile("in.jsonl", jsonLines(requests(3))), tempFile("out.jsonl")];
  const run = (options) => runBatch({ input, output, task: "text", loadEngine: () => notingEngine([]), ...options });
  const crash = (name) => name === "Shop1" && Promise.reject(new GraphtellError("model_unavailable", "Down."));
  expect(await run({ loadEngine: () => notingEngine([], crash) })).toMatchObject({ failed: 1 });
  expect(await run({})).toMatchObject({ kept: 2, failed: 0 });
  expect(await run({ reuse: output })).toMatchObject({ reused: 3 });
  expect(linesOf(output).map(({ id }) => id)).toEqual(names(3));
});
