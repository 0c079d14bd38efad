import fc from "fast-check";
import { expect, test } from "vitest";
import { readHypotheses, readReferences } from "../../src/input/formats/score-files.js";
import { SAVED_AS, tempFile } from "../support/temp-file.js";

test.each(Object.keys(SAVED_AS))("any lines saved with %s are read back", async (way) => {
  // In UTF-16, "ਊ" is two line-feed bytes. U+2028 ends no line.
  const line = fc.string({ unit: fc.constantFrom("a", " ", "é", "ਊ", "🍵", "\u2028", "x".repeat(30_000)) });
  const property = fc.asyncProperty(fc.array(line), async (some) => {
    const lines = [...some, "last"];
    expect(await readHypotheses(tempFile("lines.txt", SAVED_AS[way](`${lines.join("\n")}\n`)))).toEqual(lines);
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});

test("an empty hypothesis counts, even the last", async () => {
  expect(await readHypotheses(tempFile("h.txt", "\na\n\n"))).toEqual(["", "a", ""]);
});

test("blank lines separate entries of references", async () => {
  expect(await readReferences(tempFile("r.txt", "a\nb\n \nc\n\n"))).toEqual([["a", "b"], ["c"]]);
});

test("bytes that do not decode are refused with their line", async () => {
  const file = tempFile("h.txt", Buffer.from("one\ntwo\nZo\xeb\nfour\n", "latin1"));
  await expect(readHypotheses(file)).rejects.toThrow(/line 3, is not utf-8 text.*--encoding/);
});
