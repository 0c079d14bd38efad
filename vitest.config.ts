import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** A model, a corpus, another program, or a mocked module, which would leak in the process that quick tests share. */
const NEEDS_MORE =
  /support\/(models|python|redis|chromium|databases|shared)\.js|create(Engine|EngineApart|Storyteller)\(|child_process|vi\.(do)?mock\(/i;
/** These get the same through their helpers, or wait for seconds. */
const SLOW = [
  ...["batch/batch", "http/load", "http/observing", "http/service", "jobs/", "lab/training/", "mcp/stdio"],
  ...["models/decoding", "models/store/originals", "playground/", "released/", "system/"],
];

const files = readdirSync(here("test"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".test.ts"))
  .map((name) => `test/${name.replaceAll("\\", "/")}`);
const isHeavy = (file: string) =>
  SLOW.some((start) => file.startsWith(`test/${start}`)) || NEEDS_MORE.test(readFileSync(here(file), "utf8"));
const heavy = files.filter(isHeavy);

export default defineConfig({
  // The examples import the package by its name.
  resolve: { alias: { graphtell: here("src/index.ts") } },
  // Tests on a real model share the machine's cores, and the first of them downloads it.
  test: {
    setupFiles: "test/support/setup.ts",
    testTimeout: 120_000,
    hookTimeout: 900_000,
    // The default leaves one of two cores idle, and the slowest tests use one thread.
    maxWorkers: 2,
    // They run in the order of their names, so the quick tests fill the wait for the last heavy one.
    projects: [
      { extends: true, test: { name: "heavy", include: heavy } },
      {
        extends: true,
        test: { name: "quick", include: files.filter((file) => !heavy.includes(file)), isolate: false },
      },
    ],
  },
});
