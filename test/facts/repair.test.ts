import { expect, test } from "vitest";
import type { KgToTextRequest } from "../../src/index.js";
import { fakeEngine, plainSentence, type Script } from "../support/engine.js";

const triples: KgToTextRequest["triples"] = [
  ["Ada", "home", "London"],
  ["Ada", "field", "Logic"],
  ["London", "river", "Thames"],
];
const write = async (script: Script, options: Partial<KgToTextRequest> = {}) =>
  (await fakeEngine(script)).kgToText({ triples, ...options });
const traced = async (...args: Parameters<typeof write>) =>
  (await write(...args)).sentences.map(({ text, triples, writer }) => [writer, triples, text]);
const aboutRiver = (facts: string[][]) => facts.some(([, predicate]) => predicate === "river");
const REWRITTEN = [["repair", [0, 1, 2], "Ada has home London and Ada has field Logic and London has river Thames."]];

test("each subset gets a sentence", async () => {
  expect(await traced({})).toEqual([
    ["model", [0, 1], "Ada has home London and Ada has field Logic."],
    ["model", [2], "London has river Thames."],
  ]);
});

test("a fact that a sentence leaves out is planned again", async () => {
  const sentences = await traced({ sentence: (facts) => plainSentence(facts.slice(0, 1)) }, { check: false });
  expect(sentences.map(([, cited]) => cited)).toEqual([[0], [1], [2]]);
});

test("a fact that a sentence takes in is not said twice", async () => {
  const sentence = () => "Ada, of the field Logic, has her home in London on the river Thames.";
  expect(await traced({ sentence })).toEqual([["model", [0, 1, 2], sentence()]]);
});

test("the text after [RES] is returned, with its own provenance", async () => {
  const aggregate = () => "The river of London is the Thames. Ada has her home in London and her field is Logic.";
  expect((await traced({ aggregate })).map(([, cited]) => cited)).toEqual([[2], [0, 1]]);
});

test("if that text fails where the sentences pass, the sentences are returned", async () => {
  const result = await write({ aggregate: (joined) => joined.replace("Thames", "Seine") });
  expect(result).toMatchObject({ verified: true, text: expect.stringContaining("Thames") });
  expect(result.sentences.map(({ writer }) => writer)).toEqual(["model", "model"]);
});

test("unchecked too, a text after [RES] that loses a value gives way to the sentences", async () => {
  const aggregate = () => "Ada has home London.";
  expect((await write({ aggregate }, { check: false })).text).toContain("Thames");
});

test("a word that two values share does not count as stating both", async () => {
  const clubs: KgToTextRequest["triples"] = [
    ["Ada", "club", "FC Orla"],
    ["Ada", "club", "FC Tessel"],
  ];
  const sentence = (facts: string[][]) => plainSentence(facts.slice(0, 1));
  expect((await write({ sentence }, { triples: clubs, check: false })).text).toMatch(/FC Orla.*FC Tessel/);
});

test("the first beam that states its whole subset is taken", async () => {
  const sentence = (facts: string[][]) => [plainSentence(facts.slice(0, 1)), plainSentence(facts)];
  expect((await traced({ sentence }, { check: false })).map(([, cited]) => cited)).toEqual([[0, 1], [2]]);
});

test("where no whole text passes, a failing sentence is replaced by the first beam that does, and its neighbour is kept", async () => {
  const wrong = "London has the Thames, 346 long.";
  const sentence = (facts: string[][]) =>
    aboutRiver(facts) ? [wrong, "The Thames is the river of London."] : plainSentence(facts);
  expect(await traced({ sentence })).toEqual([
    ["model", [0, 1], "Ada has home London and Ada has field Logic."],
    ["repair", [2], "The Thames is the river of London."],
  ]);
});

test("a sentence that gives another fact's value to its own subject is rewritten", async () => {
  const sentence: Script["sentence"] = (facts, { direct }) =>
    aboutRiver(facts) && !direct ? "London has river Thames and field Logic." : plainSentence(facts);
  expect(await traced({ sentence })).toEqual(REWRITTEN);
});

test("a value that the model misspells goes through a stand-in", async () => {
  const sentences = await traced({ sentence: (facts) => plainSentence(facts).replace("Thames", "Thamas") });
  expect(sentences).toContainEqual(["repair", [2], "London has river Thames."]);
});

test("facts that fail together are written apart", async () => {
  const sentence = (facts: string[][]) => plainSentence(facts) + (facts.length > 1 ? " So says Plato." : "");
  expect((await traced({ sentence }, { mode: "direct" })).map(([writer]) => writer)).toEqual(["model"]);
  const joined = (facts: string[][]) =>
    facts.length > 1 ? `For Plato, ${plainSentence(facts)}` : plainSentence(facts);
  expect((await traced({ sentence: joined })).map(([writer, cited]) => [writer, cited])).toEqual([
    ["repair", [0]],
    ["repair", [1]],
    ["model", [2]],
  ]);
});

const doubting = (confidence: number): Script => ({ states: (_, fact) => (aboutRiver([fact]) ? confidence : 0.99) });

test("a template is the last resort, and strict refuses it", async () => {
  expect((await traced(doubting(0.01)))[1]).toEqual(["template", [2], "The river of London is Thames."]);
  await expect(write(doubting(0.01), { strict: true })).rejects.toMatchObject({ code: "not_verified" });
});

test("on weak evidence the model's sentence is kept and reported", async () => {
  const result = await write(doubting(0.3));
  expect(result).toMatchObject({
    verified: false,
    triples: [{ stated: true }, { stated: true }, { stated: false, confidence: 0.3 }],
  });
  expect(result.sentences[1]).toMatchObject({ writer: "repair", text: "London has river Thames." });
  await expect(write(doubting(0.3), { strict: true })).rejects.toThrow(/London \| river \| Thames/);
});

test("check: false asks the verifier nothing, and claims nothing", async () => {
  const sources: string[] = [];
  const result = await write({ onRead: (source) => sources.push(source) }, { check: false });
  expect(sources).toHaveLength(1);
  expect(result).toMatchObject({ verified: null, model: { verifier: null } });
  expect(result.triples.map(({ stated, confidence }) => [stated, confidence])).toEqual(Array(3).fill([null, null]));
});

test.each([
  ["says a value twice", "London has river Thames and river Thames."],
  ["slips into another language", "London has river Thames astazi."],
])("a sentence that %s is rewritten", async (_, wrong) => {
  const sentence: Script["sentence"] = (facts, { direct }) =>
    aboutRiver(facts) && !direct ? wrong : plainSentence(facts);
  expect(await traced({ sentence })).toEqual(REWRITTEN);
});

test("a pronoun may not reach back over a sentence about something else", async () => {
  const graph: KgToTextRequest["triples"] = [
    ["Orla Tower", "town", "Ansel"],
    ["Ansel", "river", "Tessel"],
    ["Orla Tower", "owner", "Acme"],
  ];
  const [town, river, owner] = ["Orla Tower is in Ansel.", "Ansel is on the Tessel.", "It belongs to Acme."];
  const told = async (...sentences: string[]) => {
    const sentence = (facts: string[][]) => (facts.length === 3 ? sentences.join(" ") : plainSentence(facts));
    return (await write({ sentence }, { triples: graph, mode: "direct" })).text;
  };
  expect(await told(town, owner, river)).toBe(`${town} ${owner} ${river}`);
  expect(await told(town, river, owner)).toBe(`${town} ${river} Orla Tower has owner Acme.`);
});

test("a value with quotation marks is not put in a second pair", async () => {
  const sentence = ([[subject, , object]]: string[][]) => `${subject} has the nickname "${object}".`;
  const { text } = await write({ sentence }, { triples: [["Orla", "nickname", 'The "Old Candle"']] });
  expect(text).toBe('Orla has the nickname The "Old Candle".');
});

test("an id given as a subject gets a warning", async () => {
  expect((await write({}, { triples: [["Q42", "home", "London"]] })).warnings).toMatchObject([{ code: "id_as_name" }]);
  expect((await write({})).warnings).toEqual([]);
});

const BARELY = "London is made of Thames.";
const halfSure: Script["states"] = (text) => (text.includes("made of") ? 0.6 : 0.99);

test("a sentence that only just passes gives way to a surer one", async () => {
  const sentence: Script["sentence"] = (facts) =>
    aboutRiver(facts) ? [BARELY, "The Thames is the river of London."] : plainSentence(facts);
  expect(await traced({ sentence, states: halfSure })).toEqual([
    ["model", [0, 1], "Ada has home London and Ada has field Logic."],
    ["repair", [2], "The Thames is the river of London."],
  ]);
});

test("with no surer sentence to be had, it stays, and no template is used", async () => {
  const sentence: Script["sentence"] = (facts) => (aboutRiver(facts) ? BARELY : plainSentence(facts));
  expect(await traced({ sentence, states: halfSure })).toContainEqual(["model", [2], BARELY]);
});

test.each([
  ["Norway", ["start time"], "since: 1990"],
  ["Norway", ["start time", "end time"], "start time: 1990 | end time: 1990"],
  ["4100", ["point in time"], "as of: 1990"],
  ["Norway", ["start time", "to"], "start time: 1990 | to: 1990"],
  ["2008 Gold Medal", ["point in time"], "point in time: 1990"],
])("with the object %s, the writer sees %j as %s, and the triple keeps its own", async (object, times, shown) => {
  const qualifiers = times.map((predicate) => ({ predicate, object: "1990" }));
  const sources: string[] = [];
  const result = await write(
    { onRead: (source) => sources.push(source) },
    { triples: [{ subject: "Orla", predicate: "has", object, qualifiers }], check: false },
  );
  expect(sources[0]).toContain(`${object} | ${shown}`);
  expect(result.triples[0]?.qualifiers).toEqual(qualifiers);
});

test("the verifier is asked about a time by its own name", async () => {
  const asked: string[] = [];
  const states: Script["states"] = (_, fact) => (asked.push(...fact), 0.99);
  const qualifiers = [{ predicate: "start time", object: "1990" }];
  await write({ states }, { triples: [{ subject: "Orla", predicate: "ally", object: "Norway", qualifiers }] });
  expect(asked).toContain("start time: 1990");
  expect(asked).not.toContain("since: 1990");
});

const FOREWORD: Partial<KgToTextRequest> = { triples: [["Night Trains", "foreword author", "Ada Moss"]] };
const BLURRED = "Ada Moss is the author of Night Trains.";

test("a sentence that drops a word of its predicate gives way to one that keeps it, whichever beam that is", async () => {
  const whole = "Ada Moss is the author of the foreword to Night Trains.";
  const sentence = () => [BLURRED, "Ada Moss wrote Night Trains.", "Night Trains is by Ada Moss.", whole];
  expect(await traced({ sentence }, FOREWORD)).toEqual([["repair", [0], whole]]);
});

test("with no fuller sentence to be had, it stays", async () => {
  const sentence = () => [BLURRED, "Ada Moss wrote Night Trains."];
  expect(await traced({ sentence }, FOREWORD)).toEqual([["model", [0], BLURRED]]);
});

test.each([
  ["date of birth", "1815", "Ada was born in 1815.", "The date of birth of Ada is 1815."],
  ["author", "Moss", "Ada was written by Moss.", "The author of Ada is Moss."],
  ["manufacturing location", "Oslo", "Ada is manufactured in Oslo.", "The manufacturing location of Ada is Oslo."],
])("%s may be put in other words", async (predicate, object, natural, stiff) => {
  const { text } = await write({ sentence: () => [natural, stiff] }, { triples: [["Ada", predicate, object]] });
  expect(text).toBe(natural);
});

test.each([
  ["Yale Press", "Yale", "Yale Press is the owner of Yale Press.", "Yale is the owner of Yale Press."],
  ["Yale", "Yale Trust", "Yale Trust is the owner.", "Yale Trust is the owner of Yale."],
])("%s and %s are each named, though one holds the other", async (subject, object, wrong, right) => {
  const { text } = await write({ sentence: () => [wrong, right] }, { triples: [[subject, "owner", object]] });
  expect(text).toBe(right);
});

test("a sentence that keeps its predicate does not give way to a surer one that blurs it", async () => {
  const whole = "Ada Moss wrote the foreword as an author for Night Trains.";
  const states = (text) => (text.includes("wrote") ? 0.7 : 0.95);
  expect((await write({ sentence: () => [whole, BLURRED], states }, FOREWORD)).text).toBe(whole);
});

test.each([
  ["county seat", "Lind", "The seat of Ada is Lind.", "The county seat of Ada is Lind."],
  ["birth name", "Lind", "The name of Ada is Lind.", "Ada was born Lind."],
  ["foreword author", "Foreword Ltd", "Ada is by the author Foreword Ltd.", "Ada's foreword author is Foreword Ltd."],
])("a word of %s is not made up for by a lookalike or a value", async (predicate, object, blurred, whole) => {
  const { text } = await write({ sentence: () => [blurred, whole] }, { triples: [["Ada", predicate, object]] });
  expect(text).toBe(whole);
});

test("a value is not named by another fact's longer one", async () => {
  const whole = "Acme's owner is Yale and its rival is Yale Trust.";
  const sentence = () => ["Acme has an owner and its rival is Yale Trust.", whole];
  const triples: KgToTextRequest["triples"] = [
    ["Acme", "owner", "Yale"],
    ["Acme", "rival", "Yale Trust"],
  ];
  expect((await write({ sentence }, { triples })).text).toBe(whole);
});

test("a bar is copied from a value, but not from the prompt", async () => {
  const textOf = async (object, ...drafts) =>
    (await write({ sentence: () => drafts }, { triples: [["Ada", "motto", object]] })).text;
  expect(await textOf("Onward", "Ada has motto | Onward.", "Ada's motto is Onward.")).toBe("Ada's motto is Onward.");
  expect(await textOf("A | B", "Ada's motto is A | B.")).toBe("Ada's motto is A | B.");
});

test("a noun that no fact has gives way to a sentence without it", async () => {
  const sentence = () => ["Ada joined the club in 2011.", "Ada joined in 2011."];
  expect((await write({ sentence }, { triples: [["Ada", "joined", 2011]] })).text).toBe("Ada joined in 2011.");
});

test.each([
  ["weight", "0.3", "Ada knows Bo and weighs 0.3.", "Ada knows Bo with a weight of 0.3."],
  ["weight", "0.3", "Ada knows Bo, weighs 0.3.", "Ada knows Bo (weight: 0.3)."],
  ["status", "disputed", "Ada, who knows Bo, is disputed.", "Ada knows Bo (disputed)."],
])("the qualifier %s is not told of the subject", async (predicate, object, wrong, right) => {
  const triples = [{ subject: "Ada", predicate: "knows", object: "Bo", qualifiers: [{ predicate, object }] }];
  expect((await write({ sentence: () => [wrong, right] }, { triples })).text).toBe(right);
});

test.each([
  ["npm", "Npm has owner Bo.", "npm has owner Bo."],
  ["billing-api", "Billing-api has owner Bo.", "billing-api has owner Bo."],
  ["rice", "Rice has owner Bo.", "Rice has owner Bo."],
])("%s opens a sentence in its right case", async (subject, written, text) => {
  expect((await write({ sentence: () => written }, { triples: [[subject, "owner", "Bo"]] })).text).toBe(text);
});

test("an id that looks like a date is not told as one", async () => {
  const textOf = async (predicate) => (await write({}, { triples: [["Ada", predicate, "1234-05-06"]] })).text;
  expect(await textOf("recordId")).toBe("Ada has record id 1234-05-06.");
  expect(await textOf("birth")).toBe("Ada has birth May 6, 1234.");
});

test("a value is not split into other words", async () => {
  const sentence = () => ["The me has the room Loft.", "The theme has the room Loft."];
  const { text } = await write({ sentence }, { triples: [["theme", "room", "Loft"]] });
  expect(text).toBe("The theme has the room Loft.");
});
