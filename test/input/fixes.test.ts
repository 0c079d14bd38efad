import { expect, test } from "vitest";
import { lines, read } from "./support.js";

test.each([
  ["an encoding", "a.csv", Buffer.from("subject,predicate,object\nZo\xeb,fee,\x8040\n", "latin1"), "Zoë | fee | €40"],
  ["a last predicate", "a.csv", "Ada Roe,Bo Lee,works for\nCy Tan,Bo Lee,works for\n", "Ada Roe | works for | Bo Lee"],
])("the error about %s has a fix that reads the file", async (_, name, contents, fact) => {
  const { message, details } = await read(name, contents).catch((error) => error);
  expect(message.startsWith(details.problem)).toBe(true);
  expect(details.problem).not.toMatch(/ --\w/);
  const readings = details.fixes.map(({ options }) => read(name, contents, options).then(lines, () => []));
  expect((await Promise.all(readings)).flat()).toContain(fact);
});
