import { expect, test } from "vitest";
import { prepare } from "../../../src/facts/prepare.js";
import { Passage } from "../../../src/facts/text/passage.js";
import { Questions } from "../../../src/facts/verify/questions.js";
import { readAloud } from "../../../src/facts/verify/review.js";

const { facts } = prepare({
  triples: [
    ["Ada Moss", "founded", "Tessel Works"],
    ["Ada Moss", "lives in", "Oslo"],
    ["Tessel Works", "owns", "Orvan"],
  ],
});
const on = (text) => {
  const passage = new Passage(readAloud(text, facts), facts);
  return { questions: new Questions(passage), last: passage.sentences.length - 1 };
};

test.each([
  ["Ada Moss sang. She read. She lives in Oslo.", 1, "Ada Moss: She lives in Oslo."],
  ["Ada Moss sang. Rain fell. Moss lives in Oslo.", 1, "Moss lives in Oslo."],
  ["Ada Moss founded Tessel Works. It owns Orvan.", 2, "Ada Moss founded Tessel Works. It owns Orvan."],
  [
    "Tessel Works grew. Rain fell. Snow fell. The firm owns Orvan.",
    2,
    "Tessel Works grew. Snow fell. The firm owns Orvan.",
  ],
  ["Tessel Works owns:\n- Ash\n- Orvan", 2, "Tessel Works owns: Orvan"],
  ["## Ada Moss\n- **Firm:** none\n- **Home:** Oslo", 1, "Ada Moss Home: Oslo"],
])("in %j, fact %i is looked for in %j", (text, fact, premise) => {
  const { questions, last } = on(text);
  expect(questions.states(facts[fact], last).premise).toBe(premise);
});

test.each([
  ["Ada Moss founded Tessel Works, which owns Orvan, in May.", "Tessel Works owns Orvan."],
  ["Ada Moss founded Tessel Works, whose brand is Orvan.", "Tessel Works's brand is Orvan."],
  ["Ada Moss sold Orvan, which Tessel Works owns.", "Orvan Tessel Works owns."],
  ["Ada Moss, of Tessel Works, which is small, owns Orvan.", undefined],
])("the relative clause of %j is %j", (text, premise) => {
  expect(on(text).questions.statesInClause(facts[2], 0)?.premise).toBe(premise);
});

test("a name is shown as its reading spells it", () => {
  expect(on("ada moss lives in oslo .").questions.states(facts[1], 0).premise).toBe("Ada Moss lives in Oslo.");
});

test("a claim says whom its pronoun means, so that another's fact cannot support it", () => {
  const { questions, last } = on("Tessel Works grew. It lives in Oslo.");
  expect(questions.supports(last, [], [facts[1]])).toEqual({
    premise: "Ada Moss lives in Oslo.",
    hypothesis: "Tessel Works: It lives in Oslo.",
  });
});

test("an item that states nothing is read with the line that introduces it", () => {
  const { questions, last } = on("Tessel Works owns:\n- Orvan\n- Oslo");
  expect(questions.supports(last, []).hypothesis).toBe("Tessel Works owns: Oslo");
});
