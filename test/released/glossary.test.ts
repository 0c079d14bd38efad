import { expect, test } from "vitest";
import { wordingOptions } from "../../src/cli/options.js";
import { fakeEngine } from "../support/engine.js";
import { fixture } from "./support.js";

test("a glossary, with and without an object in its entries, still words its predicates", async () => {
  const triples = [
    ["Aspirin", "indicatedFor", "pain"],
    ["Anorak", "waterproof", true],
  ];
  const options = await wordingOptions({ glossary: fixture("glossary.json") });
  const { text } = await (await fakeEngine({ factsPerSentence: 1 })).kgToText({ triples, ...options });
  expect(text).toMatch(/Aspirin is used to treat pain.*Anorak is waterproof/s);
});
