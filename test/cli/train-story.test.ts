import { afterEach, expect, test, vi } from "vitest";
import { print } from "../../src/cli/print.js";
import { trainStoryCommand } from "../../src/cli/train-story.js";

vi.mock("../../src/lab/training/story/train.js", () => ({ trainDomain: async () => ({ training: { texts: 20 } }) }));
vi.mock("../../src/cli/print.js", async (original) => ({ ...(await original<object>()), print: vi.fn() }));
afterEach(() => vi.clearAllMocks());

test.each([
  ["product", "./product"],
  ["lamps", "lamps"],
])("a domain built in %s is offered as %s, which no shipped one shadows", async (out, name) => {
  await trainStoryCommand().parseAsync(["--data", "texts.jsonl", "--out", out], { from: "user" });
  expect(print).toHaveBeenCalledWith(`Built from 20 texts. Use it with graphtell story --domain ${name}`);
});
