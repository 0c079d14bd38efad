import { expect, test } from "vitest";
import { Templates } from "../../../src/facts/bdmg/prompts.js";
import { readPrompts } from "../../../src/core/prompts.js";

const facts = [
  { subject: "A", predicate: "country", object: "B" },
  { subject: "B", predicate: "capital", object: "{subject}" },
];

test("a target continues the very prefixes that generation forces", () => {
  const templates = new Templates(readPrompts("bdmg"));
  const steps = [
    { facts: [1], text: "One." },
    { facts: [0, 2], text: "Two." },
  ];
  expect(templates.beforeResult(steps)).toBe("[SEQ] [ 2] One. [ 1 3] Two. [RES]");
  expect(templates.selecting(steps.slice(0, 1), [0]) + templates.pick(2) + templates.closed).toBe(
    "[SEQ] [ 2] One. [ 1 3]",
  );
});

test("without an adapter the prompt is the plain one, and a value is never a slot", () => {
  const templates = new Templates(readPrompts("plain"));
  expect(templates.source(facts)).toBe("Generate a sentence about this data: A, country, B; B, capital, {subject}");
  expect([templates.canPlan, templates.beforeResult()]).toEqual([false, ""]);
});

test("a manifest without its templates is refused", () => {
  expect(() => new Templates({ source: "x" })).toThrow(/lacks these templates: item/);
});
