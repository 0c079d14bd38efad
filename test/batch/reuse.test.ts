import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { engineAnswerer } from "../../src/batch/answerer.js";
import { openInput } from "../../src/batch/input.js";
import { answerAll } from "../../src/batch/run.js";
import { GraphtellError } from "../../src/core/errors.js";
import { runBatch } from "../../src/jobs/batch.js";
import { tempFile } from "../support/temp-file.js";
import { jsonLines, linesOf, names, notingEngine, request, requests } from "../jobs/support.js";

const crash = () => Promise.reject(new GraphtellError("model_unavailable", "The model stopped."));

async function batch(given, { before = undefined, digest = undefined, ...options } = {}) {
  const [asked, notes] = [[], []];
  const output = options.output ?? tempFile("out.jsonl");
  const loadEngine = () => notingEngine(asked, before, digest);
  const input = tempFile("in.jsonl", jsonLines(given));
  const summary = await runBatch({ input, output, task: "text", loadEngine, tell: (n) => notes.push(n), ...options });
  return { summary, asked, notes, output, lines: linesOf(output) };
}

test("only what changed is written again, whatever its place and id", async () => {
  const old = await batch(requests(8));
  const edits = fc.array(fc.record({ shop: fc.nat(11), moved: fc.boolean() }), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(edits, async (picks) => {
    const given = picks.map(({ shop, moved }, id) => ({ ...request(`Shop${shop}`, moved ? "Bergen" : "Oslo"), id }));
    const { asked, lines, summary } = await batch(given, { reuse: old.output });
    const fresh = picks.filter(({ shop, moved }) => moved || shop >= 8);
    expect(asked).toEqual(fresh.map(({ shop }) => `Shop${shop}`));
    expect(summary).toMatchObject({ records: picks.length, reused: picks.length - fresh.length });
    picks.forEach((pick, id) => {
      if (fresh.includes(pick))
        expect(lines[id]).toMatchObject({ id, text: expect.stringContaining(`Shop${pick.shop} `) });
      else expect(lines[id]).toEqual({ ...old.lines[pick.shop], id });
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

describe("results without the checks' version", () => {
  async function earlierOutput(count, edit = (text) => text) {
    const { lines } = await batch(requests(count));
    const old = lines.map((line) => ({ ...line, fingerprint: line.fingerprint.slice(0, 35), usage: { old: true } }));
    return { lines, path: tempFile("old.jsonl", edit(jsonLines(old))) };
  }

  test("have the fingerprint's first 35 characters", async () => {
    // The first half of the SHA-256 of ["text","2",{"triples":[["A","location","Oslo"]]}].
    const [{ fingerprint }] = (await batch([request("A")])).lines;
    expect(fingerprint).toMatch(/^v1-c077f1e1776aa22cab268f7e9be9aec2[0-9a-f]{4}$/);
  });

  test.each([
    ["resumed", (path) => ({ output: path }), "kept"],
    ["reused", (path) => ({ reuse: path }), "reused"],
    ["reused in place", (path) => ({ output: path, reuse: path }), "reused"],
  ])("are checked again when %s, and written again only if they fail", async (_, optionsFor, count) => {
    const old = await earlierOutput(3, (text) => text.replace(/(?<="text":"Shop1[^"]*)Oslo/g, "Paris"));
    const { lines, summary, output } = await batch(requests(4), optionsFor(old.path));
    expect(summary).toMatchObject({ records: 4, rechecked: 3, [count]: 2, verified: 4 });
    expect(lines.map(({ usage }) => usage.old)).toEqual([true, undefined, true, undefined]);
    expect(lines.slice(0, 3)).toMatchObject(old.lines.map(({ text, fingerprint }) => ({ text, fingerprint })));
    expect(await batch(requests(4), { output })).toMatchObject({ asked: [], summary: { kept: 4, rechecked: 0 } });
  });

  test("keep what their request says was skipped", async () => {
    const skipped = [{ code: "unknown_key", what: "the key x", why: "It is ignored." }];
    const given = [{ ...request("A"), skipped }];
    const [line] = (await batch(given)).lines;
    const output = tempFile("old.jsonl", jsonLines([{ ...line, fingerprint: line.fingerprint.slice(0, 35) }]));
    expect(await batch(given, { output })).toMatchObject({ summary: { rechecked: 1, kept: 1 }, lines: [{ skipped }] });
  });

  test("stay as they are under another input or model, or while the model is down", async () => {
    const { path: output } = await earlierOutput(3);
    const before = readFileSync(output, "utf8");
    await expect(batch(requests(3), { output, before: (name) => name === "Shop1" && crash() })).rejects.toThrow(
      "resume",
    );
    await expect(batch(requests(2), { output })).rejects.toThrow("Cannot resume");
    await expect(batch(requests(3), { output, digest: "another" })).rejects.toThrow("Cannot resume");
    expect(readFileSync(output, "utf8")).toBe(before);
  });
});

test("an update drops the records that a file lacks, unless the file was cut in mid-line", async () => {
  const { output } = await batch(requests(6));
  const cut = tempFile("cut.jsonl", jsonLines(requests(4)).slice(0, -9));
  const { lines, summary } = await batch([], { input: cut, output, reuse: output });
  expect(lines.map(({ id, error }) => error?.code ?? id)).toEqual(names(6).toSpliced(3, 0, "invalid_file"));
  expect(summary).toMatchObject({ records: 4, failed: 1, retained: 3 });
  expect((await batch(requests(2), { output, reuse: output })).lines).toHaveLength(2);
});

describe("an update from a pipe", () => {
  const bare = (name, place?) => ({ triples: request(name, place).triples });

  async function piped(before, after) {
    const { output } = await batch(before);
    const input = { ...(await openInput(tempFile("in.jsonl", jsonLines(after)))), total: undefined, isWhole: false };
    const open = async () => engineAnswerer(await notingEngine([]), "text");
    await answerAll(input, open, { output, reuse: output, task: "text" });
    return linesOf(output).map(({ triples: [{ subject, object }] }) => `${subject} ${object}`);
  }

  test("keeps each result once, whichever lines without ids it has", async () => {
    const property = fc.asyncProperty(fc.shuffledSubarray(names(5), { minLength: 1 }), async (some) => {
      const expected = [...new Set([...some, ...names(5)])].map((name) => `${name} Oslo`);
      const [all, part] = [names(5), some].map((list) => list.map((name) => bare(name)));
      expect(await piped(all, part)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  test("replaces a record that has changed, by its id or its line", async () => {
    const after = [bare("A", "Bergen"), request("C", "Bergen")];
    expect(await piped([bare("A"), request("B"), request("C")], after)).toEqual(["A Bergen", "C Bergen", "B Oslo"]);
  });

  test("keeps a record whose id is another line's number", async () => {
    expect(await piped([bare("A"), { ...bare("B"), id: 1 }], [bare("A")])).toEqual(["A Oslo", "B Oslo"]);
  });
});

test("errors and damaged lines are done again, and ignored fields are reported afresh", async () => {
  const given = [{ ...request("A"), old: 1 }, ...["B", "C", "D", "E"].map((name) => request(name))];
  const old = await batch(given, { before: (name) => name === "B" && crash() });
  writeFileSync(old.output, readFileSync(old.output, "utf8").replace('{"id":"C"', "\0\0").slice(0, -20));
  const { asked, notes, lines } = await batch(given.with(0, { ...request("A"), new: 1 }), { reuse: old.output });
  expect(asked).toEqual(["B", "C", "E"]);
  expect(notes).toEqual([expect.stringContaining("2 damaged")]);
  expect(lines[0].warnings).toEqual([{ code: "ignored_field", message: expect.stringContaining('"new"') }]);
});

test("another model or setting reuses nothing, and says so", async () => {
  const { output: reuse } = await batch(requests(2));
  for (const change of [{ digest: "another" }, { defaults: { beams: 1 } }]) {
    const notes = [expect.stringContaining("nothing in")];
    expect(await batch(requests(2), { reuse, ...change })).toMatchObject({ asked: names(2), notes });
  }
});

test("changed records that lie far apart still run together", async () => {
  const { output: reuse } = await batch([request("Same")]);
  const given = names(4).flatMap((name) => [
    request(name),
    ...names(40, name).map((id) => ({ ...request("Same"), id })),
  ]);
  let release;
  const together = new Promise((resolve) => (release = resolve));
  const before = (name) => (name === "Shop3" ? release() : together);
  expect((await batch(given, { reuse, before })).summary).toMatchObject({ records: 164, reused: 160 });
});

test.each([
  ["missing", () => tempFile("old.jsonl"), "no such file"],
  ["an input", () => tempFile("old.jsonl", jsonLines(requests(2))), "not the output of graphtell batch"],
  ["a folder", () => tempFile(""), "plain file"],
])("an old file that is %s is refused before any model loads, and no output is left", async (_, reuse, message) => {
  const options = { output: tempFile("out.jsonl"), reuse: reuse(), loadEngine: () => expect.unreachable() };
  await expect(batch(requests(1), options)).rejects.toThrow(message);
  expect(existsSync(options.output)).toBe(false);
});

test("an output that is its own source stays whole until the update is, which resumes", async () => {
  const output = tempFile("out.jsonl");
  const update = (given, options?) => batch(given, { output, reuse: output, ...options });
  await update(requests(3));
  chmodSync(output, 0o600);
  const yesterday = readFileSync(output, "utf8");
  const today = [request("New"), request("Shop2"), request("Shop0")];
  const stopAt = (count) => () => ({ update: (done) => done < count || expect.unreachable("cut"), stop() {} });

  await expect(update(today, { startProgress: stopAt(3) })).rejects.toThrow("cut");
  expect(readFileSync(output, "utf8")).toBe(yesterday);
  const { asked, summary, lines } = await update(today);
  expect([asked, summary.kept, summary.reused]).toEqual([[], 2, 1]);
  expect(lines.map(({ id }) => id)).toEqual(["New", "Shop2", "Shop0"]);

  await expect(update([request("Draft"), ...today], { startProgress: stopAt(2) })).rejects.toThrow("cut");
  const later = await update(today.toReversed());
  expect(later).toMatchObject({ asked: [], notes: [expect.stringContaining("unfinished update")] });
  expect(later.lines).toEqual(lines.toReversed());

  await expect(update(today, { task: "verify" })).rejects.toThrow("Every record failed");
  expect(linesOf(output)).toEqual(later.lines);
  expect([readdirSync(dirname(output)), statSync(output).mode & 0o777]).toEqual([["out.jsonl"], 0o600]);
});

test("a story is reused under the same domain, whatever the text model", async () => {
  const given = [{ topic: "A dog" }, { topic: "A boat", sentences: 1 }, { topic: "A cave", domain: "none" }];
  const options = { task: "story", defaults: { sentences: 2 } };
  const old = await batch(given, options);
  expect(old.lines.map(({ sentences, error }) => error?.code ?? sentences.length)).toEqual([2, 1, "invalid_request"]);
  const again = await batch(given, { ...options, reuse: old.output, digest: "another" });
  expect([again.asked, again.lines]).toEqual([[], old.lines]);

  const loadEngine = async () => ({ ...(await notingEngine([])), storyDigest: async () => "retrained" });
  expect((await batch(given, { ...options, reuse: old.output, loadEngine })).summary.reused).toBe(0);
  await expect(batch(given, { task: "story", defaults: { domain: "none" } })).rejects.toThrow("no such domain");
});

test("the stories of 0.1.0 are kept under either realiser, but neither takes the other's", async () => {
  const under = (digest, reuse?) => {
    const loadEngine = async () => ({ ...(await notingEngine([])), storyDigest: async () => digest });
    return batch([{ topic: "A dog" }], { task: "story", loadEngine, reuse });
  };
  const [released, small] = [await under("roc"), await under("roc+small")];
  expect((await under("roc+large", released.output)).summary.reused).toBe(1);
  expect((await under("roc+large", small.output)).summary.reused).toBe(0);
});
