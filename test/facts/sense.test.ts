import { expect, test } from "vitest";
import { fakeEngine } from "../support/engine.js";

// The fake model agrees with every text, so each verdict is that of the plain checks.
const isStated = async (predicate, object, text) =>
  (await (await fakeEngine()).verify({ triples: [["Orla", predicate, object]], text })).triples[0].stated;

test.each([
  ["nonRefundable", false, "Orla is not refundable.", false],
  ["nonRefundable", false, "Orla is non-refundable.", false],
  ["nonRefundable", false, "Orla is refundable.", true],
  ["nonRefundable", false, "Orla is not non-refundable.", true],
  ["nonRefundable", false, "Orla has no seat and is refundable.", true],
  ["nonRefundable", true, "Orla is refundable.", false],
  ["nonRefundable", true, "Orla is not refundable.", true],
  ["noExperienceRequired", false, "Orla does not require experience.", false],
  ["noExperienceRequired", false, "Orla requires no experience.", false],
  ["noExperienceRequired", false, "Orla requires experience.", true],
  ["glutenFree", false, "Orla is gluten-free.", false],
  ["glutenFree", false, "Orla is not gluten free.", true],
  ["glutenFree", false, "Orla contains gluten.", true],
  ["glutenFree", true, "Orla is free of gluten.", true],
  ["inactive", false, "Orla is not active.", false],
  ["inactive", false, "Orla is active.", true],
  ["insured", true, "Orla is insured.", true],
  ["insured", false, "Orla is not insured.", true],
  ["insured", false, "Orla is uninsured.", true],
  ["insured", false, "Orla is insured.", false],
  ["inStock", false, "Orla is out of stock.", true],
])("a negative flag: %s | %s, told as: %s", async (predicate, object, text, stated) => {
  expect(await isStated(predicate, object, text)).toBe(stated);
});

test.each([
  ["population", 709000, "Orla has a population of less than 709,000.", false],
  ["population", 709000, "Orla has more than 709000 people.", false],
  ["population", 709000, "Orla, which may be old, has a population of 709000.", true],
  ["minimumAge", 18, "The age for Orla is at least 18.", true],
  ["acquiredBy", "Borum", "Orla may be acquired by Borum.", false],
  ["acquiredBy", "Borum", "Orla was almost acquired by Borum.", false],
  ["acquiredBy", "Borum", "Was Orla acquired by Borum?", false],
  ["possibleCause", "damp", "Orla may be caused by damp.", true],
  ["album", "Almost Home?", "Orla has the album Almost Home?", true],
])("a hedge: %s | %s, told as: %s", async (predicate, object, text, stated) => {
  expect(await isStated(predicate, object, text)).toBe(stated);
});

test.each([
  ["jo.ann@brevix.example", "joann@brevix.example", false],
  ["ann@brevix.example", "jo.ann@brevix.example", false],
  ["jo.ann@brevix.example", "jo.ann@brevix.example", true],
  ["https://brevix.example/Ab-c?x=1", "https://brevix.example/abc/x=1", false],
  ["https://brevix.example/a", "https://brevix.example/a/b", false],
  ["https://brevix.example/a?x=1&y=2", "(https://brevix.example/a?x=1&y=2)", true],
  ["https://brevix.example/", "https://brevix.example/", true],
  ["XK-12", "XK-12-A", false],
  ["XK-12", "B-XK-12", false],
  ["XK-12", "xk 12", true],
  ["5G", "5G-capable", true],
])("an identifier: %s, told as %s", async (object, told, stated) => {
  expect(await isStated("link", object, `The link of Orla is ${told}.`)).toBe(stated);
});
