import fc from "fast-check";
import { expect, test } from "vitest";
import { Templates } from "../../src/facts/bdmg/prompts.js";
import { Writer } from "../../src/facts/bdmg/writer.js";
import { readingOf } from "../../src/facts/fact.js";
import { prepare } from "../../src/facts/prepare.js";
import { Describer } from "../../src/facts/repair.js";
import { Verifier } from "../../src/facts/verify/index.js";
import { Metered } from "../../src/models/metered.js";
import type { KgToTextRequest } from "../../src/index.js";
import { fakeEngine, plainSentence, type Script, scriptedModel, TRIPLE_TEMPLATES } from "../support/engine.js";

const triples: KgToTextRequest["triples"] = [
  ["Ada", "home", "London"],
  ["Ada", "tutor", "Morgan"],
  ["London", "river", "Thames"],
];
const write = async (script: Script, options: Partial<KgToTextRequest> = {}) =>
  (await fakeEngine(script)).kgToText({ triples, ...options });
const traced = async (...args: Parameters<typeof write>) =>
  (await write(...args)).sentences.map(({ text, triples, writer }) => [writer, triples, text]);
const aboutRiver = (facts: string[][]) => facts.some(([, predicate]) => predicate === "river");
const REWRITTEN = [
  ["model", [0, 1], "Ada has home London and Ada has tutor Morgan."],
  ["repair", [2], "London has river Thames."],
];

test("each subset gets a sentence", async () => {
  expect(await traced({})).toEqual([
    ["model", [0, 1], "Ada has home London and Ada has tutor Morgan."],
    ["model", [2], "London has river Thames."],
  ]);
});

test("a fact that a sentence leaves out is planned again", async () => {
  const sentences = await traced({ sentence: (facts) => plainSentence(facts.slice(0, 1)) }, { check: false });
  expect(sentences.map(([, cited]) => cited)).toEqual([[0], [1], [2]]);
});

test("a fact that a sentence takes in is not said twice", async () => {
  const sentence = () => "Ada, of the tutor Morgan, has a home in London on the river Thames.";
  expect(await traced({ sentence })).toEqual([["model", [0, 1, 2], sentence()]]);
});

/** The script's prompts are an adapter's, which is not asked for T. */
async function rewriting(aggregate: Script["aggregate"], options: Partial<KgToTextRequest> = {}) {
  const prompts = Object.assign(new Templates(TRIPLE_TEMPLATES), { rewrites: true });
  const { signal } = new AbortController();
  const writer = new Writer(new Metered(scriptedModel({ aggregate }), signal), prompts);
  const describer = new Describer(writer, options.check === false ? undefined : new Verifier());
  return (await describer.describe(prepare({ triples }).facts, { mode: "bdmg", beams: 1 })).sentences;
}

test("the text after [RES] is returned, with its own provenance, unless the model can only copy", async () => {
  const aggregate = () => "The river of London is the Thames. Ada has a home in London and the tutor Morgan.";
  expect((await rewriting(aggregate)).map(({ facts }) => facts)).toEqual([[2], [0, 1]]);
  expect((await traced({ aggregate })).map(([, cited]) => cited)).toEqual([[0, 1], [2]]);
});

test("if that text fails where the sentences pass, the sentences are returned", async () => {
  const sentences = await rewriting((joined) => `${joined.slice(0, -1)} and Seine.`);
  expect(sentences).toMatchObject([{ writer: "model" }, { writer: "model", text: "London has river Thames." }]);
});

test("unchecked too, a text after [RES] that loses a value gives way to the sentences", async () => {
  expect((await rewriting(() => "Ada has home London.", { check: false })).at(-1).text).toContain("Thames");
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

test("a failing sentence is replaced by the first beam that does, and its neighbour is kept", async () => {
  const wrong = "London has the river Thames, 346 long.";
  const sentence = (facts: string[][]) =>
    aboutRiver(facts) ? [wrong, "The Thames is the river of London."] : plainSentence(facts);
  expect(await traced({ sentence })).toEqual([
    ["model", [0, 1], "Ada has home London and Ada has tutor Morgan."],
    ["repair", [2], "The Thames is the river of London."],
  ]);
});

test("a sentence that gives another fact's value to its own subject is rewritten", async () => {
  const sentence: Script["sentence"] = (facts, { direct }) =>
    aboutRiver(facts) && !direct ? "London has river Thames and tutor Morgan." : plainSentence(facts);
  expect(await traced({ sentence })).toEqual(REWRITTEN);
});

test("a value that the model misspells goes through a stand-in", async () => {
  const sentences = await traced({ sentence: (facts) => plainSentence(facts).replace("Thames", "Thamas") });
  expect(sentences).toContainEqual(["repair", [2], "London has river Thames."]);
});

test("facts that fail together are written apart, and then joined", async () => {
  const sentence = (facts: string[][]) => plainSentence(facts) + (facts.length > 1 ? " So says Plato." : "");
  expect((await traced({ sentence }, { mode: "direct" })).map(([writer]) => writer)).toEqual(["model"]);
  const joined = (facts: string[][]) =>
    facts.length > 1 ? `For Plato, ${plainSentence(facts)}` : plainSentence(facts);
  expect(await traced({ sentence: joined })).toEqual([
    ["repair", [0, 1], "Ada has home London and has tutor Morgan."],
    ["model", [2], "London has river Thames."],
  ]);
});

const doubting: Script = { entails: (_, hypothesis) => (hypothesis.includes("Thames") ? 0.3 : undefined) };

test("a fact that no sentence passes for is told by its reading, and strict refuses that", async () => {
  const result = await write(doubting);
  expect(result).toMatchObject({ verified: true, faults: [] });
  expect(result.sentences[1]).toMatchObject({
    writer: "template",
    triples: [2],
    text: "The river of London is Thames.",
  });
  await expect(write(doubting, { strict: true })).rejects.toThrow(/London \| river \| Thames/);
});

test("a model's sentence that equals its reading is the model's, and needs no question", async () => {
  const script = { sentence: () => "The river of London is Thames.", entails: () => 0 };
  expect(await traced(script, { triples: [triples[2]] })).toEqual([["model", [0], "The river of London is Thames."]]);
});

test("whatever the writer says, each sentence returned has passed or is a reading, and each fact is cited once", async () => {
  const words = fc.constantFrom("Ada", "London", "Morgan", "Thames", "It", "has", "and", "famous", "7", "He", ".", "|");
  const texts = fc.array(fc.array(words, { minLength: 1, maxLength: 9 }), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(texts, async (scripted) => {
      let turn = 0;
      const sentence = () => scripted[turn++ % scripted.length].join(" ");
      const result = await write({ sentence, entails: (_, claim) => (claim.includes("famous") ? 0 : 1) });
      expect(result.verified).toBe(true);
      expect(result.text).not.toMatch(/famous|7|He|\|/);
      expect(result.sentences.flatMap((each) => each.triples).sort()).toEqual([0, 1, 2]);
      for (const name of ["Ada", "London", "Morgan", "Thames"]) expect(result.text).toContain(name);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  [[], "Odette has home Oslo."],
  [[["Odette", "gender", "male"]], "Odette has home Oslo and Odette has gender male."],
  [[["Odette", "gender", "female"]], "Odette has her home in Oslo."],
])("with %j, a gender comes only from the graph", async (gender, text) => {
  const sentence = (facts) => ["Odette has her home in Oslo.", plainSentence(facts)];
  const options = { triples: [["Odette", "home", "Oslo"], ...gender], mode: "direct", beams: 2 };
  expect((await write({ sentence }, options)).text).toBe(text);
});

test.each([
  ["Orla is made from the grape Syrah.", 0.91, "model"],
  ["Orla is made from the grape Syrah.", 0.85, "repair"],
  ["Orla is made from Syrah.", 0.98, "model"],
  ["Orla is made from Syrah.", 0.91, "repair"],
])("%j, which is just its fact by %s, is the %s's", async (text, just, writer) => {
  const sentence = (_, { direct }) => (direct ? "The grape of Orla is Syrah." : text);
  const entails = (_, claim) => (claim.startsWith("Exactly") ? just : 1);
  expect((await write({ sentence, entails }, { triples: [["Orla", "grape", "Syrah"]] })).sentences).toMatchObject([
    { writer },
  ]);
});

test.each([
  ["Orla was written by Ida.", true],
  ["Vale is owned by Ida.", false],
])('after %j, whether "it" may stand for Orla is %s', async (before, isSound) => {
  const { facts } = prepare({
    triples: [
      [before.slice(0, 4), "by", "Ida"],
      ["Tam", "covered", "Orla"],
      ["Orla", "on", "Vale"],
    ],
  });
  const texts = [
    ["Orla is on Vale.", 2],
    [before, 0],
    ["Tam covered it.", 1],
  ];
  const sentences = texts.map(([text, fact], index) => ({ text, facts: [fact], exact: index < 2 }));
  expect((await new Verifier().check(facts, sentences)).sound[2]).toBe(isSound);
});

test("a place needs no word for what kind of place it is", async () => {
  const script = { sentence: () => "Oslo is in Norway.", entails: () => 0.91 };
  expect((await write(script, { triples: [["Oslo", "country", "Norway"]] })).text).toBe("Oslo is in Norway.");
});

test.each([
  ["turns an attribute into a kind", ["style", "modern"], "Orla is a modern style."],
  ["puts an attribute in the past", ["office", "Leeds"], "Orla's office was Leeds."],
  ["takes a count for a name", ["owners", "1"], "Orla's owner is 1."],
  ["tells a flag twice", ["foldable", "true"], "Orla, which is foldable, is foldable."],
  ["leaves out a flag", ["foldable", "true"], "Orla is there."],
  ["tells a fact that it does not cite", ["width", "5"], "Orla has a width of 5 and is waterproof."],
])("a sentence that %s fails, whatever the entailment model says", async (_, [predicate, object], text) => {
  const { facts } = prepare({
    triples: [
      ["Orla", predicate, object],
      ["Orla", "waterproof", "true"],
    ],
  });
  expect((await new Verifier().check(facts, [{ text, facts: [0] }])).sound).toEqual([false]);
  expect((await new Verifier().check(facts, [{ text: readingOf(facts[0]), facts: [0] }])).sound).toEqual([true]);
});

test("an article suits the value after it", async () => {
  const { text } = await write({ sentence: () => "Orla has a M8 thread." }, { triples: [["Orla", "thread", "M8"]] });
  expect(text).toBe("Orla has an M8 thread.");
});

test("a pronoun must stand for what the sentence before is about", async () => {
  const { facts } = prepare({ triples });
  const after = async (text, cited) =>
    (
      await new Verifier().check(facts, [
        { text: "Ada has a home in London.", facts: [0] },
        { text, facts: [cited] },
      ])
    ).sound[1];
  expect([await after("Its tutor is Morgan.", 1), await after("Its river is the Thames.", 2)]).toEqual([true, false]);
});

test("beams are searched only if the likeliest sentence fails or reads badly", async () => {
  const widths: number[] = [];
  const sentence = (_, { beams }) => (widths.push(beams), ["Orla has a grape of Syrah.", "Orla is made from Syrah."]);
  const request = { triples: [["Orla", "grape", "Syrah"]] };
  expect([(await write({ sentence }, request)).text, widths]).toEqual(["Orla has a grape of Syrah.", [1]]);
  const entails = (premise, claim) => (claim.startsWith("Well") && premise.includes("grape of") ? 0.1 : 1);
  expect(await traced({ sentence, entails }, request)).toEqual([["model", [0], "Orla is made from Syrah."]]);
});

test("a glossary's words and signs reach the text", async () => {
  const options = { triples: [["Ada", "price", 5]], glossary: { price: "{subject} retails at £{object}" } };
  const sentence = () => ["Ada retails at 5.", "Ada costs £5.", "At £5, Ada retails."];
  expect((await write({ sentence }, options)).text).toBe("At £5, Ada retails.");
});

test("check: false asks the verifier nothing, and claims nothing", async () => {
  const sources: string[] = [];
  const result = await write({ entails: (premise) => sources.push(premise) }, { check: false });
  expect(sources).toEqual([]);
  expect(result).toMatchObject({ verified: null, model: { verifier: null }, sentences: [{ supported: null }, {}] });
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

test("a value with quotation marks is not put in a second pair", async () => {
  const sentence = ([[subject, , object]]: string[][]) => `${subject} has the nickname "${object}".`;
  const { text } = await write({ sentence }, { triples: [["Orla", "nickname", 'The "Old Candle"']] });
  expect(text).toBe('Orla has the nickname The "Old Candle".');
});

test("an id given as a subject gets a warning", async () => {
  expect((await write({}, { triples: [["Q42", "home", "London"]] })).warnings).toMatchObject([{ code: "id_as_name" }]);
  expect((await write({})).warnings).toEqual([]);
});

test.each([
  ["Norway", ["start time"], "since: 1990"],
  ["Norway", ["start time", "end time"], "start time: 1990 | end time: 1990"],
  ["410", ["point in time"], "as of: 1990"],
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

test.each([
  ["Yale Press", "Yale", "Yale Press is the owner of Yale Press.", "Yale is the owner of Yale Press."],
  ["Yale", "Yale Trust", "Yale Trust is the owner.", "Yale Trust is the owner of Yale."],
])("%s and %s are each named, though one holds the other", async (subject, object, wrong, right) => {
  const { text } = await write({ sentence: () => [wrong, right] }, { triples: [[subject, "owner", object]] });
  expect(text).toBe(right);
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
