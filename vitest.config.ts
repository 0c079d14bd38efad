import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // The examples import the package by its name.
  resolve: { alias: { graphtell: fileURLToPath(new URL("src/index.ts", import.meta.url)) } },
  // Tests on a real model share the machine's cores, and the first of them downloads it.
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 900_000,
    // The default leaves one of two cores idle, and the slowest tests use one thread.
    maxWorkers: 2,
  },
});
