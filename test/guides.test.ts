import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../src/core/package.js";
import { createEngine } from "../src/index.js";
import { needShared } from "./support/shared.js";

// The guides' own commands, on the built package and the real models. test/cli/process.test.ts runs `serve`.
beforeAll(async () => (await createEngine()).close());

const blocksOf = (guide, language) =>
  [...readFileSync(packagePath(`docs/${guide}.md`), "utf8").matchAll(/^```(\w+)\n(.+?)\n```$/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

/** A folder that holds the examples, and a shell in it. */
function workshop() {
  const folder = mkdtempSync(join(tmpdir(), "graphtell-guide-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(packagePath("examples"), join(folder, "examples"));
  const command = `graphtell() { "${process.execPath}" "${packagePath("dist/main.js")}" "$@"; }`;
  return {
    folder,
    run: (script) => promisify(execFile)("bash", ["-ec", `${command}\n${script}`], { cwd: folder }),
    read: (file) => readFileSync(join(folder, file), "utf8"),
  };
}

test("Describe a catalogue", async () => {
  const { run, read } = workshop();
  const outputs = [];
  for (const block of blocksOf("catalogue", "sh")) outputs.push((await run(block)).stdout);
  expect(outputs[1]).toContain(blocksOf("catalogue", "text")[0].replace("…", ""));
  const [header, row] = blocksOf("catalogue", "csv")[0].split("\n");
  expect(read("copy.csv")).toContain(header);
  expect(read("copy.csv")).toContain(row.slice(0, row.indexOf("The ")));
  expect(read("copy.csv")).toMatch(/Harbour Desk Lamp [^"]*€89\.90/);
}, 300_000);

test("Feed a graph to RAG", async () => {
  const { run, read } = workshop();
  await run(blocksOf("rag", "sh")[0]);
  const texts = read("chunks.jsonl")
    .match(/.+/g)
    .map((line) => JSON.parse(line).text);
  expect(texts).toContainEqual(expect.stringMatching(/^(?!.*Cologne)(?=.*Basel).*Rhine/));
});

test("Check an answer", async () => {
  await expect(workshop().run(blocksOf("checking", "sh")[0])).rejects.toMatchObject({
    code: 3,
    stdout: expect.stringContaining("Paris"),
  });
});

test("Write a story, with the realiser that is quick to fetch", async () => {
  const { stdout } = await workshop().run(`${blocksOf("stories", "sh")[0]} --realiser small --sentences 1`);
  expect(stdout).toMatch(/^\S.+\n {2}[●○] \S+ → /);
}, 600_000);

test("Train on your own texts, as far as a dry run", async () => {
  const [train] = blocksOf("own-data", "sh")[0].split("\n");
  const { stdout } = await workshop().run(`${train} --dry-run --json`);
  expect(JSON.parse(stdout).skipped).toEqual([]);
});

test("Reproduce the papers, on two entries", async (context) => {
  const release = needShared(context, "data/webnlg/release_v2_constrained.tar.gz");
  const { folder, run, read } = workshop();
  await run(`tar xf "${release}" -C "${folder}"\n${blocksOf("evaluation", "sh")[0]} --limit 2`);
  expect(read("runs/base/hypotheses.txt").match(/.+/g)).toHaveLength(2);
}, 300_000);
