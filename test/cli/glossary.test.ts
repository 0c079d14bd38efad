import { expect, test, vi } from "vitest";
import { run } from "../../src/cli/program.js";
import { completion, mockServer } from "../models/mock-server.js";
import { tempFile } from "../support/temp-file.js";

async function glossary(triples, ...flags) {
  const outcome = { status: 0, stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((outcome[name] += text)));
  }
  await run(["glossary", tempFile("graph.json", JSON.stringify(triples)), ...flags]);
  vi.restoreAllMocks();
  [outcome.status, process.exitCode] = [Number(process.exitCode ?? 0), undefined];
  return outcome;
}

test("it prints a file that --glossary takes back, for more triples than a request holds", async () => {
  const triples = Array.from({ length: 10_001 }, (_, n) => [`Host ${n}`, "DEPENDS_ON", "Core"]);
  const { stdout } = await glossary(triples);
  expect(JSON.parse(stdout)).toEqual({
    "// depends on": "Host 0 depends on Core. (grammar, 10001 triples)",
    "depends on": "{subject} depends on {object}",
  });
  const edited = tempFile("glossary.json", stdout.replace("{subject} depends on", "{subject} needs"));
  const { predicates } = JSON.parse((await glossary(triples.slice(0, 2), "--glossary", edited, "--json")).stdout);
  expect(predicates).toMatchObject([{ source: "glossary", count: 2, example: "Host 0 needs Core." }]);
});

test.each([
  ["upstr_svc", "Core", '"The upstream service of {subject} is {object}."', "The upstream service of Gate is Core."],
  ["net_wt_kg", "2", "The net weight of {subject} is {object} kg", "The net weight of Gate is 2 kg."],
  ["net_wt_kg", "2", "The net weight of {subject} is {object}", null],
  ["net_wt_kg", "2", "The net weight of {subject} is {object} kgf", null],
  ["fee_eur", "2", "{subject} costs ${object}", null],
  ["does_not_call", "Core", "{subject} calls {object}", null],
  ["calls", "Core", "{subject} calls Core", null],
  ["calls", "Core", "{subject} calls {object} on {date}", null],
  ["calls", "Core", "Sure! Here it is: {subject} calls {object}", null],
  ["birthPlace", "Oslo", "{subject} hails from {object}", null],
])("for %s | %s a chat model proposes %s", async (predicate, object, reply, example) => {
  const server = Object.assign(await mockServer(), { reply: () => completion(reply) });
  const triples = [["Gate", predicate, object]];
  const { stdout } = await glossary(triples, "--json", "--model", server.url);
  if (example) expect(JSON.parse(stdout).predicates).toMatchObject([{ source: "model", example }]);
  else expect(stdout).toBe((await glossary(triples, "--json")).stdout);
});

test("a model that cannot chat is refused", async () => {
  expect(await glossary([["Gate", "calls", "Core"]], "--model", "base")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no chat model"),
  });
});
