import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { evalCommand } from "../../../src/cli/eval.js";
import { GraphtellError } from "../../../src/core/errors.js";
import { needShared } from "../../support/shared.js";

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), "graphtell-eval-"))));
afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
  rmSync(folder, { recursive: true });
});

async function evalJson(args: string[], createEngine = () => expect.fail("No model should be loaded.")) {
  const stdout = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  await evalCommand(createEngine).parseAsync([...args, "--json"], { from: "user" });
  return { printed: JSON.parse(stdout.mock.calls.join("")), log: stderr.mock.calls.join("") };
}

test("a published system gets the reference scorer's figures on the 2017 test", async (context) => {
  const data = needShared(context, "data/webnlg/webnlg_challenge_2017.tar.gz");
  const hypotheses = needShared(context, "data/metrics/webnlg2017-test/melbourne.hyp.txt");
  const { printed } = await evalJson(["webnlg", "--data", data, "--hypotheses", hypotheses, "--export", folder]);

  expect(printed).toMatchObject({ release: "2017", entries: 1862, bySeen: [{ entries: 971 }, { entries: 891 }] });
  expect(printed.scores.bleu.score).toBeCloseTo(40.66, 1);
  expect(printed.scores.rougeL.score).toBeCloseTo(60.95, 1);
  const references = needShared(context, "data/metrics/webnlg2017-test/refs.txt");
  expect(readFileSync(join(folder, "references.txt"), "utf8").trimEnd()).toBe(
    readFileSync(references, "utf8").trimEnd(),
  );
});

test("flags reach the engine and its requests, and a failed entry makes the status 1", async () => {
  const data = join(folder, "dev.json");
  const examples = ["A", "B", "C", "D"].map((name) => ({ in: `<head> ${name} <rel> is in <tail> Z`, out: "A text." }));
  writeFileSync(data, JSON.stringify({ data: examples }));
  const kgToText = vi.fn().mockRejectedValue(new GraphtellError("not_verified", "No luck."));
  const model = { base: "fake", baseHash: "1", digest: "1", adapter: null, adapterHash: null, adapterFolder: null };
  const createEngine = vi.fn(async () => ({ model, kgToText, close() {} }));

  const flags = ["--limit", "2", "--beams", "3", "--names", "wiki", "--adapter", "none", "--out", folder];
  const { printed, log } = await evalJson(["rel2text", "--data", data, ...flags], createEngine);

  expect(createEngine).toHaveBeenCalledWith({ adapter: "none" });
  expect(kgToText.mock.calls).toEqual(
    ["A", "C"].map((name) => [{ beams: 3, names: "wiki", triples: [[name, "is in", "Z"]] }]),
  );
  expect(printed).toMatchObject({ entries: 2, entriesInSplit: 4 });
  expect(log).toContain("dev.json#3 failed: No luck.");
  expect(process.exitCode).toBe(1);
});

test("an export replaces no other file, and tokenised texts get a warning", async () => {
  const [data, hypotheses, references] = ["dev.json", "mine.txt", "references.txt"].map((name) => join(folder, name));
  writeFileSync(data, JSON.stringify({ data: [{ in: "<head> A <rel> is in <tail> Z", out: "A is in Z." }] }));
  writeFileSync(references, "Mine.");
  await expect(evalJson(["rel2text", "--data", data, "--export", folder])).rejects.toThrow("would be replaced");
  expect(readFileSync(references, "utf8")).toBe("Mine.");

  writeFileSync(hypotheses, "a is in z .\n");
  const { log } = await evalJson(["rel2text", "--data", data, "--hypotheses", hypotheses]);
  expect(log).toContain("tokenised and in lower case");
});
