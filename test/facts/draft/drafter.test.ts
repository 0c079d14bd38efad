import { expect, test } from "vitest";
import { phraseIn } from "../../../src/facts/draft/clause.js";
import { fakeEngine, type Script } from "../../support/engine.js";

const rowOf = (name, cells) => ({ triples: Object.entries(cells).map(([column, value]) => [name, column, value]) });
const ORLA = rowOf("Orla Desk", { material: "solid oak", weight_kg: 40, price_eur: 120 });
const BRIX = rowOf("Brix Desk", { material: "smoked oak", weight_kg: 8.5, price_eur: 99 });

async function engineWith(script: Script = {}) {
  const seen: string[] = [];
  const onRead = (source, signal) => (seen.push(source), script.onRead?.(source, signal));
  const entails = (premise, claim) => (seen.push(claim), script.entails?.(premise, claim));
  return { seen, engine: await fakeEngine({ drafts: true, sentence: () => [], ...script, onRead, entails }) };
}

test("a column is told in the phrasebook's words, once the checker has passed them", async () => {
  const { engine, seen } = await engineWith({ entails: () => 0.93 });
  const result = await engine.kgToText(rowOf("Orla Desk", { weight_kg: 40 }));
  expect(result).toMatchObject({
    text: "The Orla Desk weighs 40 kg.",
    sentences: [{ writer: "model", supported: true }],
    triples: [{ confidence: 0.93 }],
  });
  expect(seen).toContain("Well put: Orla Desk weighs 40 kg.");
});

test("a clause that the checker doubts gives way to the reading's own words", async () => {
  const { engine } = await engineWith({ entails: () => 0.3 });
  const { sentences } = await engine.kgToText(rowOf("Orla Desk", { weight_kg: 40 }));
  expect(sentences).toMatchObject([{ text: "The Orla Desk has a weight of 40 kg.", writer: "repair" }]);
});

test("the writer words a column that the phrasebook lacks, and drops its words only if the checker is all but sure", async () => {
  const textBy = async (sentence, sureness, options = {}) => {
    const { engine } = await engineWith({ sentence: () => sentence, entails: () => sureness });
    return (await engine.kgToText({ ...rowOf("Orla", { zorble: "green" }), ...options })).text;
  };
  expect(await textBy("Orla has a green zorble.", 0.9)).toBe("Orla has a green zorble.");
  expect(await textBy("Orla is green.", 0.9)).toBe("Orla's zorble is green.");
  expect(await textBy("Orla is green.", 0.999)).toBe("Orla is green.");
  expect(await textBy("Orla is green.", 0.999, { check: false })).toBe("Orla's zorble is green.");
});

test("a clause that barely passes gives way to one of which the checker is surer", async () => {
  const textIf = async (ofBooks) => {
    const entails = (_premise, claim) => (claim.includes("weighs") ? ofBooks : 0.8);
    const { engine } = await engineWith({ sentence: () => "Orla Desk is 40 kg in weight.", entails });
    return (await engine.kgToText(rowOf("Orla Desk", { weight_kg: 40 }))).text;
  };
  expect(await textIf(0.85)).toBe("The Orla Desk weighs 40 kg.");
  expect(await textIf(0.6)).not.toContain("weighs");
});

test("figures of two columns are never told in the same words", async () => {
  const { engine } = await engineWith();
  const { text } = await engine.kgToText(rowOf("Orla Desk", { price: "£90", cost: "£40" }));
  expect(text).toMatch(/price of £90/);
  expect(text).toMatch(/cost of £40/);
});

test("the writer may not tell a past value as the present one", async () => {
  const entails = (_premise, claim) => (claim.includes("costs") ? 0.9 : 0.1);
  const { engine } = await engineWith({ sentence: () => "Orla costs £899.", entails });
  expect((await engine.kgToText(rowOf("Orla", { "was price": "£899" }))).text).toBe("Orla's price was £899.");
});

test("the writer chooses among the drafts", async () => {
  const request = rowOf("Orla Desk", { replaces: "Calo", "ships from": "Hull", fits: "Brix" });
  const textIf = async (sign) =>
    (await (await engineWith({ likes: (text) => sign * text.length })).engine.kgToText({ ...request, beams: 8 })).text;
  expect((await textIf(1)).length).toBeGreaterThan((await textIf(-1)).length);
});

test("the writer says where an article belongs", async () => {
  const textIf = async (liked, triple) => {
    const { engine } = await engineWith({ likes: (text) => (text.includes(liked) ? 9 : 0) });
    return (await engine.kgToText({ triples: [triple] })).text;
  };
  const surgery = ["Ida Roe", "underwent", "hip operation"];
  expect(await textIf(" a hip", surgery)).toBe("Ida Roe underwent a hip operation.");
  expect(await textIf("underwent hip", surgery)).toBe("Ida Roe underwent hip operation.");
  const inOwnName = ["Orle Obelisk Trust", "visited", "Orle Obelisk"];
  expect(await textIf("visited the Orle", inOwnName)).toMatch(/Trust visited the Orle Obelisk\.$/);
  const visit = ["Ida Roe", "visited", "Orle Obelisk"];
  expect(await textIf(" the Orle", visit)).toBe("Ida Roe visited the Orle Obelisk.");
  expect(await textIf("visited Orle", visit)).toBe("Ida Roe visited Orle Obelisk.");
});

test("a glossary's words are kept, and a free request gets the model's own", async () => {
  const { engine } = await engineWith({ sentence: () => "Orla Desk has a weight of just 40 kg." });
  const request = rowOf("Orla Desk", { weight: 40 });
  const glossary = { weight: "{subject} tips the scales at {object} kg" };
  expect((await engine.kgToText({ ...request, glossary })).text).toBe("The Orla Desk tips the scales at 40 kg.");
  expect((await engine.kgToText({ ...rowOf("Orla Desk", { weight_kg: 40 }), free: true })).text).toContain("just");
});

test("free text is quoted in a sentence of its own", async () => {
  const note = "it is best to keep this one out of the rain";
  const { sentences } = await (await engineWith()).engine.kgToText(rowOf("Orla Desk", { weight_kg: 4, note }));
  expect(sentences.find(({ text }) => text.includes(`"${note}`))?.triples).toEqual([1]);
});

test("two entities of one name are not told as one", async () => {
  const triples = [
    { subject: "Ida Roe", predicate: "born in", object: "Paris", objectId: "texas" },
    { subject: "Ida Roe", predicate: "visited", object: "Paris", objectId: "seine" },
    { subject: "Paris", subjectId: "seine", predicate: "capital of", object: "France" },
  ];
  const { text } = await (await engineWith()).engine.kgToText({ triples });
  expect(text).toBe("Ida Roe was born in Paris.\n\nIda Roe visited Paris, the capital of France.");
});

test("one value's qualifier is not spread over a list", async () => {
  const won = { subject: "Ida Roe", predicate: "won", object: "Birch" };
  const triples = [won, { ...won, object: "Ash", qualifiers: [{ predicate: "year", object: "1999" }] }];
  expect((await (await engineWith()).engine.kgToText({ triples })).text).toBe("Ida Roe won Ash in 1999 and Birch.");
});

test("a second record of a shape needs no model, which never sees a record's values", async () => {
  const { engine, seen } = await engineWith({ shapes: true });
  for (const name of ["Orla", "Calo", "Dune", "Eska", "Fjor", "Gant", "Hurl", "Ilva"])
    await engine.kgToText({ triples: ORLA.triples.map(([, ...cells]) => [`${name} Desk`, ...cells]) });
  const before = seen.length;
  const result = await engine.kgToText(BRIX);
  expect(result).toMatchObject({ verified: true, sentences: [{ reused: true, triples: [0, 1, 2] }] });
  expect(result.text).toMatch(/smoked oak.* 8\.5 kg.* €99/);
  expect(seen).toHaveLength(before);
  expect(seen.join()).not.toMatch(/Orla|solid|40|120/);
});

test("records are worded in several ways, and each the same whatever came before it", async () => {
  const cells = {
    made_by: "Acme",
    material: "oak",
    colour: "green",
    country_of_origin: "Poland",
    width_cm: 40,
    drawers: 2,
    price_eur: 9,
  };
  const rows = "Orla Brix Calo Dune Eska Fjor Gant Hurl".split(" ").map((name) => rowOf(`${name} Desk`, cells));
  const textsOf = async (requests) => {
    const { engine } = await engineWith({ shapes: true });
    return (await Promise.all(requests.map((request) => engine.kgToText(request)))).map(({ text }) => text);
  };
  const texts = await textsOf(rows);
  expect(new Set(texts.map((text) => text.replace(/\S+ Desk/, ""))).size).toBeGreaterThan(1);
  expect((await textsOf(rows.toReversed())).toReversed()).toEqual(texts);
});

test("an unchecked request leaves no verdict for a checked one", async () => {
  const { engine } = await engineWith({ shapes: true, entails: () => 0 });
  expect((await engine.kgToText({ ...ORLA, check: false })).text).toContain("weighs");
  expect((await engine.kgToText(ORLA)).text).not.toContain("weighs");
});

test("a filled sentence that fails the exact checks, list or not, is put more plainly", async () => {
  const { engine } = await engineWith({
    shapes: true,
    sentence: ([[s, , o]]) => `${s} gets zorble to measure from ${o}.`,
  });
  const told = async (...values) =>
    (await engine.kgToText({ triples: [["Orla", "rooms", 4], ...values.map((value) => ["Orla", "zorble", value])] }))
      .text;
  expect(await told("Holm", "Varn")).toContain("to measure from Holm and Varn");
  // That wording would tell this value twice.
  expect(await told("Holm", "Measure")).not.toContain("to measure");
});

test("a chain is no record", async () => {
  const { engine } = await engineWith({ shapes: true });
  const triples = ["Ada tutor Morgan", "Morgan home London", "London river Thames"].map((line) => line.split(" "));
  expect((await engine.kgToText({ triples })).sentences.filter(({ reused }) => reused)).toEqual([]);
});

test("cancelling the request that began a shape does not fail another that waits for it", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { engine, seen } = await engineWith({ shapes: true, onRead: () => held });
  const controller = new AbortController();
  const [first, second] = [engine.kgToText(ORLA, { signal: controller.signal }), engine.kgToText(BRIX)];
  await expect.poll(() => seen.length).toBeGreaterThan(0);
  controller.abort(new Error("left"));
  await expect(first).rejects.toThrow("left");
  release();
  expect((await second).text).toContain("smoked oak");
});

test.each([
  ["Orla was made by the Acme Guild.", "was made by _"],
  ["Orla's maker is Acme Guild.", "'s maker is _"],
  ["Orla was made by Acme.", undefined],
  ["Orla, a desk, was made by Acme Guild.", undefined],
  ["Orla was made by Acme Guild and is red.", undefined],
  ["Acme Guild made Orla.", undefined],
])("the writer's %j is the clause %j", (sentence, phrase) =>
  expect(phraseIn(sentence, { subject: "Orla", predicate: "maker", object: "Acme Guild" })).toBe(phrase),
);
