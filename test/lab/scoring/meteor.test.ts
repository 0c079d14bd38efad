import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { score } from "../../../src/lab/scoring/index.js";

const folder = mkdtempSync(join(tmpdir(), "graphtell-meteor-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

const meteor = async (hypothesis, reference, options = {}) =>
  (await score({ hypotheses: [hypothesis], references: [[reference]] }, options)).meteor;

const TABLE = "0.5\narmed forces\narmy\n0.25\ncar\nmotor vehicle\n";

// A whole match has no penalty, so one word scores its module's weight.
test.for([
  ["baymaxes", "baymax", 60],
  // METEOR 1.5 drops a lone pair that matches both by stem and as synonyms.
  ["airports", "airport", 0],
  ["film", "movie", 80],
  ["films", "movie", 80],
  ["bought", "purchased", 80],
  ["could", "can", 0],
  ["g3", "gi", 0],
  ["constructor", "valueof", 0],
])("%s against %s scores %d", async ([hypothesis, reference, expected]) => {
  expect((await meteor(hypothesis, reference)).score).toBeCloseTo(expected);
});

test("a paraphrase matches from either side, and the signature names the table", async () => {
  const paraphrases = file("table.gz", gzipSync(TABLE));
  // "the" weighs 0.25, other words 0.75, and a paraphrase counts 0.6.
  const [short, long] = [(1 + 0.6 * 0.75) / 1.75, (1 + 0.6 * 1.5) / 2.5];
  const fMean = (precision, recall) => (100 * precision * recall) / (0.85 * precision + 0.15 * recall);

  const forward = await meteor("The army left.", "The armed forces left.", { paraphrases });
  const backward = await meteor("The armed forces left.", "The army left.", { paraphrases });

  expect(forward.score).toBeCloseTo(fMean(short, long));
  expect(backward.score).toBeCloseTo(fMean(long, short));
  expect(forward.signature).toMatch(/synonym\+paraphrase\|table:[0-9a-f]{8}\|/);
  expect((await meteor("a", "a")).signature).not.toContain("paraphrase");
});

test.for([
  ["missing", undefined],
  ["unpacked", TABLE],
  ["truncated", gzipSync(TABLE).subarray(0, 30)],
  ["empty", gzipSync("")],
  ["prose", gzipSync("Three lines\nof something\nelse\n")],
  ["half-a-pair", gzipSync(`${TABLE}0.1\nlone\n`)],
])("a table that is %s is refused by name", async ([name, bytes]) => {
  const paraphrases = bytes ? file(name, bytes) : join(folder, name);
  await expect(meteor("a", "a", { paraphrases })).rejects.toMatchObject({
    code: "invalid_file",
    message: expect.stringContaining(paraphrases),
  });
});

test("a text stuck in a loop is still aligned", async () => {
  const loop = "the city of ".repeat(100);
  const recall = 125 / 125.75;
  const oneChunk = (100 * recall * (1 - 0.6 * (1 / 300) ** 0.2)) / (0.85 + 0.15 * recall);
  expect((await meteor(loop, `${loop}Aarhus`)).score).toBeCloseTo(oneChunk);
});
