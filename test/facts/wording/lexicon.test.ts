import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/core/package.js";

const FOLDER = packagePath("datasets/lexicon");

test.each(readdirSync(FOLDER))("%s has one sound frame for each id", (name) => {
  const [header, ...rows] = readFileSync(`${FOLDER}/${name}`, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  expect(header.slice(0, 2)).toEqual(["#", expect.stringMatching(/^https?:/)]);
  expect(new Set(rows.map(([id]) => id)).size).toBe(rows.length);
  const isSound = ([, , frame, flags = ""]: string[]) =>
    /^(\{object\},)?\{subject\}$/.test((frame.match(/\{[^{}]*\}/g) ?? []).sort().join()) &&
    /^(?:(?:strict|symmetric)[ ,]?)*$/.test(flags);
  expect(rows.filter((row) => !isSound(row))).toEqual([]);
});
