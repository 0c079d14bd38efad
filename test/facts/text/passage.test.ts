import { expect, test } from "vitest";
import { linkerAgreement } from "../../../bench/linker.js";
import { Passage } from "../../../src/facts/text/passage.js";
import { needShared } from "../../support/shared.js";

const fact = (subject: string, predicate: string, object: string) => ({ subject, predicate, object });

test("a sentence ends after an abbreviation, but never inside a name", () => {
  const facts = [fact("Tom Reed", "club", "Hull City A.F.C."), fact("Tom Reed", "hit", "Stop! In Time")];
  const passage = new Passage("Tom Reed plays for Hull City A.F.C. He sang Stop! In Time.", facts);
  expect(passage.link()).toEqual([
    { text: "Tom Reed plays for Hull City A.F.C.", facts: [0] },
    { text: "He sang Stop! In Time.", facts: [1] },
  ]);
});

test("an object inside a longer name does not draw its fact to that sentence", () => {
  const facts = [fact("Aarhus Airport", "city served", "Aarhus"), fact("Aarhus Airport", "elevation", "25")];
  const linked = new Passage("Aarhus Airport is 25 high. It serves Aarhus.", facts).link();
  expect(linked.map((sentence) => sentence.facts)).toEqual([[1], [0]]);
});

test("85% of triples go to the sentence that the enriched corpus gives them", async (context) => {
  const { texts, share } = await linkerAgreement(needShared(context, "data/webnlg/enriched_v1.6_en.tar.gz"), "dev");
  expect(texts).toBeGreaterThan(500);
  expect(share).toBeGreaterThanOrEqual(0.85);
});
