import { expect, test } from "vitest";
import { fakeEngine } from "../support/engine.js";

// The model ignores the glossary, so the text is the entry itself.
const write = async (triples, glossary) =>
  (await fakeEngine({ sentence: () => "Pump has it." })).kgToText({ triples, glossary });

test.each([
  ["{subject} is waterproof", true, "Pump is waterproof."],
  ["{subject} is waterproof", false, "Pump is not waterproof."],
  ["{subject} is not leaky", false, "It is not true that Pump is not leaky."],
  ["{subject} floats", "no", "It is not true that Pump floats."],
])("%s words the flag %s", async (wording, object, text) => {
  const result = await write([["Pump", "wp", object]], { wp: wording });
  expect(result.text).toBe(text);
  expect(result.triples[0].object).toBe(String(object));
});

test("any other value needs its place in the entry", async () => {
  await expect(write([["Pump", "wp", "IP68"]], { wp: "{subject} is waterproof" })).rejects.toMatchObject({
    code: "invalid_request",
    message: expect.stringContaining('"wp" must hold both'),
  });
});

test.each([
  ["indd", ["unused_glossary_key"]],
  ["idn", ["unused_glossary_key"]],
  ["ind", []],
  ["maker", []],
])("for the predicate ind, the key %s warns of %j", async (key, codes) => {
  const { warnings } = await write([["Pump", "ind", "gout"]], { [key]: "{subject} treats {object}" });
  expect(warnings.map(({ code }) => code)).toEqual(codes);
});
