import { expect, test } from "vitest";
import { holdsBothWays, mayHoldBothWays } from "../../src/core/language/symmetry.js";

test.each([
  ["is married to", true, true],
  ["CO_AUTHOR_OF", true, true],
  ["interacts with", true, true],
  ["knows", true, false],
  ["old friend of", false, true],
  ["duets with", false, true],
  ["diagnosed with", false, false],
  ["next", false, false],
  ["founded", false, false],
])("%s: sure on an undirected edge %s, and likely in a text %s", (words, sure, likely) =>
  expect([holdsBothWays(words), mayHoldBothWays(words)]).toEqual([sure, likely]),
);
