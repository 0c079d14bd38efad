// Runs before each test file. Those of the quick suite share a process, so each starts afresh here.
import { vi } from "vitest";
import { AS_FLAGS } from "../../src/cli/spelling.js";
import { useSpellings } from "../../src/core/spelling.js";

vi.unstubAllEnvs();
vi.useRealTimers();
// Tests read messages as the command line gives them. core/spelling.test.ts has the other surfaces.
useSpellings([AS_FLAGS]);
