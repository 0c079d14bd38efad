import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { program } from "../../src/cli/program.js";
import { AS_FLAGS } from "../../src/cli/spelling.js";
import { packagePath } from "../../src/core/package.js";
import { spelt, useSpellings } from "../../src/core/spelling.js";
import { AS_QUERY } from "../../src/http/query.js";
import { read } from "../input/support.js";

const SURFACES = { library: [], "command line": [AS_FLAGS], service: [AS_QUERY, AS_FLAGS] };

test.each([
  ["library", "`labelColumn`", '`format: "table", idColumn: "Part no"`', "`conceptNet`"],
  ["command line", "--label-column", '--format table --id-column "Part no"', "--conceptnet"],
  ["service", "?label-column", "?format=table&id-column=Part+no", "--conceptnet"],
])("the %s spells a setting its own way", (surface, ...expected) => {
  useSpellings(SURFACES[surface]);
  expect([spelt("labelColumn"), spelt({ format: "table", idColumn: "Part no" }), spelt("conceptNet")]).toEqual(
    expected,
  );
});

test("the library's errors and reasons name its options, and leave a user's words alone", async () => {
  useSpellings(SURFACES.library);
  await expect(read("a.csv", "s,p,o\nA,b,C", { depth: 1 })).rejects.toThrow("Name one with `entity`.");
  await expect(read("a.csv", "s,p,o\nA,b,C", { format: "--lang" })).rejects.toThrow('"--lang"');
  const { skipped } = await read("a.csv", "subject,predicate,object\nOslo,country,Norway\nOslo,P31,city");
  expect(skipped).toMatchObject([{ why: expect.stringContaining("`labels`") }]);
});

test("a query that is advised gives the value back", () => {
  useSpellings(SURFACES.service);
  const givesBack = (sheet: string) => new URLSearchParams(spelt({ sheet })).get("sheet") === sheet;
  fc.assert(fc.property(fc.string({ unit: "grapheme", maxLength: 5 }), givesBack), { seed: 1 });
});

test("each setting that a message names is some command's flag", () => {
  useSpellings(SURFACES["command line"]);
  const flagsOf = (command) => [...command.options.map(({ long }) => long), ...command.commands.flatMap(flagsOf)];
  const flags = flagsOf(program());
  const named = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => readFileSync(packagePath(`src/${name}`), "utf8"))
    .filter((source) => source.includes("core/spelling.js"))
    .flatMap((source) => [...source.matchAll(/spelt\((?:"|\{ )(\w+)/g)])
    .map(([, name]) => spelt(name));
  expect(named).toContain("--gpu");
  expect(named.filter((flag) => !flags.includes(flag))).toEqual([]);
});
