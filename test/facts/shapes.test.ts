import fc from "fast-check";
import { expect, test } from "vitest";
import { readingOf } from "../../src/facts/fact.js";
import { compose } from "../../src/facts/shapes/compose.js";
import { prepare } from "../../src/facts/prepare.js";
import { canFill, Pattern, shapeOf } from "../../src/facts/shapes/shape.js";
import { fakeEngine, plainSentence, type Script } from "../support/engine.js";

const rowOf = (name, cells) => ({ triples: Object.entries(cells).map(([column, value]) => [name, column, value]) });
const shaped = (name, cells, person?) => shapeOf(prepare(rowOf(name, cells)).facts, new Map([[name, person]]), "sorts");
const ORLA = rowOf("Orla", { maker: "Acme", colour: "dark red", width_cm: 40 });
const BRIX = rowOf("Brix", { maker: "Holm", colour: "cherry red", width_cm: 81.5 });

async function engineWith(script: Script = {}) {
  const read: string[] = [];
  const onRead = (source, signal) => (read.push(source), script.onRead?.(source, signal));
  return { read, engine: await fakeEngine({ factsPerSentence: 3, ...script, shapes: true, onRead }) };
}

test("a second record of a shape is filled in without the model, which never sees a record's values", async () => {
  const { engine, read } = await engineWith();
  await engine.kgToText(ORLA);
  const before = read.length;
  const result = await engine.kgToText(BRIX);
  expect(result.text).toBe("Brix has maker Holm, has colour cherry red and has width cm 81.5 cm.");
  expect(result).toMatchObject({ verified: true, sentences: [{ reused: true, writer: "model", triples: [0, 1, 2] }] });
  expect([read.length, result.usage.generatedTokens]).toEqual([before, 0]);
  expect(read.join()).not.toMatch(/Orla|Acme|dark|40/);
});

test("records get different wordings, and each the same whatever came before it", async () => {
  const sentence = (facts) => ["has", "now has", "also has"].map((verb) => plainSentence(facts).replace("has", verb));
  const rows = "Orla Brix Calo Dune Eska Fjor Gant Hurl".split(" ").map((name) => rowOf(name, { width_cm: 40 }));
  const textsOf = async (requests) => {
    const { engine } = await engineWith({ sentence });
    return (await Promise.all(requests.map((request) => engine.kgToText(request)))).map(({ text }) => text);
  };
  const texts = await textsOf(rows);
  expect(new Set(texts.map((text) => text.split(" ")[1])).size).toBeGreaterThan(1);
  expect((await textsOf(rows.toReversed())).toReversed()).toEqual(texts);
});

test("rows that leave other cells empty need no new shape", async () => {
  const { engine, read } = await engineWith();
  await engine.kgToText(ORLA);
  const before = read.length;
  await engine.kgToText(rowOf("Brix", { maker: "Holm", width_cm: 3 }));
  await engine.kgToText(rowOf("Calo", { width_cm: 9, colour: "pale red" }));
  expect(read.length).toBe(before);
});

test("a record whose filled sentence fails the exact checks goes to the model", async () => {
  const { engine, read } = await engineWith({
    sentence: ([[subject, predicate, value]]) => `${subject} has a ${value} ${predicate} made to measure.`,
  });
  const told = async (maker) => (await engine.kgToText(rowOf("Orla", { polish: maker, width_cm: 40 }))).sentences;
  expect((await told("Holm")).every(({ reused }) => reused)).toBe(true);
  expect(read.join()).not.toContain("Orla");
  // The wording now tells this value twice.
  expect((await told("Measure")).some(({ reused }) => !reused)).toBe(true);
  expect(read.join()).toContain("Orla");
});

const composed = (clauses, manner = {}) => {
  const facts = clauses.map(([, object, predicate = "has"]) => ({ subject: "Orla", predicate, object }));
  const sentences = clauses.map(([text], index) => ({ text, facts: [index], writer: "model" }));
  return compose(sentences, facts, () => ({ name: "Orla", owning: "its", ...manner }));
};
const [OAK, RED, WEIGHT] = [
  ["Orla is made of oak.", "oak"],
  ["Orla is red.", "red"],
  ["Orla weighs 2 kg.", "2 kg"],
];
const [WIDE, DEEP] = [
  ["Orla is 40 cm wide.", "40 cm"],
  ["Orla is 30 cm deep.", "30 cm"],
];
const LINING = ["The lining of Orla is silk.", "silk"];

test.each([
  [[OAK, RED, WEIGHT], {}, "Orla is made of oak, is red and weighs 2 kg."],
  [[OAK, RED, WEIGHT], { fronts: true }, "Made of oak, Orla is red and weighs 2 kg."],
  [[OAK, WEIGHT], { name: "The Orla", isPlural: true }, "The Orla are made of oak and weigh 2 kg."],
  [[["Orla is a desk.", "desk", "type"], OAK], {}, "Orla is a desk made of oak."],
  [[RED, WEIGHT, WIDE, DEEP], {}, "Orla is red and weighs 2 kg. Orla is 40 cm wide and 30 cm deep."],
  [
    [
      ["Orla is not red.", "no"],
      ["Orla is soft.", "soft"],
    ],
    {},
    "Orla is not red and is soft.",
  ],
  [
    [
      ["Orla was built in 2011.", "2011"],
      ["Orla was built by Acme.", "Acme"],
    ],
    {},
    "Orla was built in 2011 by Acme.",
  ],
  [
    [
      ["Orla has a rating of 3.", "3"],
      ["Orla has 22 rooms.", "22"],
    ],
    {},
    "Orla has a rating of 3 and has 22 rooms.",
  ],
  [
    [["Orla is a case for phones.", "case for phones", "type"], OAK],
    {},
    "Orla is a case for phones and is made of oak.",
  ],
  [
    [["Orla was owned by Acme.", "Acme"], RED, WEIGHT],
    { fronts: true },
    "Orla was owned by Acme, is red and weighs 2 kg.",
  ],
  [
    [
      ["Orla was sold in 2011.", "2011"],
      ["Orla is sold by Acme.", "Acme"],
    ],
    {},
    "Orla was sold in 2011 and is sold by Acme.",
  ],
  [[RED, LINING], {}, "Orla is red, and its lining is silk."],
  [[RED, LINING], { owning: undefined }, "Orla is red. Orla's lining is silk."],
  [[["Orla is sold by Acme, which is big.", "Acme"], RED], {}, "Orla is sold by Acme, which is big. Orla is red."],
  [[["Acme makes Orla.", "Acme"], RED], {}, "Acme makes Orla. Orla is red."],
])("%j, in the manner %j, are joined as %j", (clauses, manner, text) => {
  expect(
    composed(clauses, manner)
      .map(({ text }) => text)
      .join(" "),
  ).toBe(text);
});

test("joining keeps each fact once, in its order, in the sentence that has its value", () => {
  const some = fc.shuffledSubarray([OAK, RED, WEIGHT, WIDE, DEEP, LINING, ["Acme makes Orla.", "Acme"]]);
  fc.assert(
    fc.property(some, fc.boolean(), (clauses, fronts) => {
      const sentences = composed(clauses, { fronts });
      expect(sentences.flatMap(({ facts }) => facts)).toEqual([...clauses.keys()]);
      for (const { text, facts } of sentences) for (const fact of facts) expect(text).toContain(clauses[fact][1]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ["colour", ["red", "black", "white", "green"]],
  ["serves", ["Austin, Texas", "Paris, France", "Trinidad and Tobago"]],
])("many values of %s are each told, and can be told apart", async (predicate, values) => {
  const { engine } = await engineWith({
    factsPerSentence: 1,
    sentence: (facts) => facts.map(([s, , o]) => `${s} offers ${o}.`).join(" "),
  });
  const { text } = await engine.kgToText({ triples: values.map((value) => ["Orla", predicate, value]) });
  for (const value of values) expect(text.split(value)).toHaveLength(2);
  expect(text).not.toContain("Texas, Paris");
});

test.each([
  ["Vendel Boots", { price: 40, sole: "Rotek" }, /^The Vendel Boots have /],
  ["General Motors", { founder: "Durant", plants: 40 }, /^General Motors has /],
  [
    "Trail Jacket",
    { gender: "female", price: 40, sole: "Rotek", maker: "Acme", doors: 4 },
    /^(?!.*\b(?:[Hh]er|She)\b).* It has /,
  ],
])("the thing %s, with %j, is told as %s", async (name, cells, text) => {
  const { engine } = await engineWith({ entails: (_, claim) => (claim.endsWith("person.") ? 0 : 1) });
  expect((await engine.kgToText(rowOf(name, cells))).text).toMatch(text);
});

test("a fact whose every wording guesses at its subject is told by its reading, for all records", async () => {
  const { engine, read } = await engineWith({
    sentence: ([[subject, , width]]) => `${subject} is a desk ${width} wide.`,
  });
  const { sentences } = await engine.kgToText(rowOf("Orla", { width_cm: 40 }));
  expect(sentences).toMatchObject([{ text: "The width of Orla is 40 cm.", writer: "template", reused: true }]);
  expect(read.join()).not.toContain("Orla");
});

test("a chain, and a graph of Wikipedia's titles, are no records", async () => {
  const { engine } = await engineWith();
  const chain = ["Ada tutor Morgan", "Morgan home London", "London river Thames"].map((line) => line.split(" "));
  for (const request of [{ triples: chain }, { ...ORLA, names: "wiki" }])
    expect((await engine.kgToText(request)).sentences.filter(({ reused }) => reused)).toEqual([]);
});

test("cancelling the request that began a shape does not fail another that waits for it", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { engine, read } = await engineWith({ onRead: () => held });
  const controller = new AbortController();
  const [first, second] = [engine.kgToText(ORLA, { signal: controller.signal }), engine.kgToText(BRIX)];
  await expect.poll(() => read.length).toBeGreaterThan(0);
  controller.abort(new Error("left"));
  await expect(first).rejects.toThrow("left");
  release();
  expect((await second).text).toContain("Holm");
});

test.each([
  [{ doors: 1 }, { doors: 4 }],
  [{ in_stock: true }, { in_stock: false }],
  [{ due: "2031-01-05" }, { due: "2011-01-05" }],
  [{ weight: "5 kg" }, { weight: "5 g" }],
  [{ type: "sofa" }, { type: "desk" }],
  [{ status: "on hold" }, { status: "in transit" }],
])("%j and %j need different grammar or words, so they have different shapes", (one, other) => {
  expect(shaped("Orla", one).facts).not.toEqual(shaped("Orla", other).facts);
});

test.each([
  ["Orla", { colour: "olive" }, "Norvex is a green one.", "Orla is an olive one."],
  ["Orla", { colour: "olive" }, "Green is Norvex's colour.", "Olive is Orla's colour."],
  ["Orla", { wheel_in: 18 }, "Norvex has a 24-inch wheel.", "Orla has an 18-inch wheel."],
  ["Orla", { maker: "Acme Inc." }, "Norvex is made by Tolmark.", "Orla is made by Acme Inc."],
  ["Orla", { maker: "Tolmark", owner: "Norvex" }, "Tolmark and Baltor.", "Tolmark and Norvex."],
  ["Orla", { maker: "A$& (x)" }, "Norvex is made by Zd.", "Orla is made by A$& (x)."],
  ["Orla", { origin: "United States" }, "Norvex is from Tolmark.", "Orla is from the United States."],
  ["Orla", { origin: "Czech Republic" }, "Norvex is from Tolmark Republic.", "Orla is from the Czech Republic."],
  ["Orla", { maker: "United States Steel" }, "Norvex is made by Tolmark.", "Orla is made by United States Steel."],
  ["Orla", { mouth: "Black Sea" }, "Norvex's mouth is Zd.", "Orla's mouth is the Black Sea."],
  ["Orla", { plug: "UK" }, "Norvex's plug is KX-204.", "Orla's plug is UK."],
  ["Orla", { maker: "Yahoo!" }, "Norvex is made by Zd.", "Orla is made by Yahoo!"],
  ["Ida Roe", { age: 40 }, "Quell is 24.", "Roe is 40."],
])("for %s with %j, %j is filled in as %j", (name, cells, text, filled) => {
  const shape = shaped(name, cells, name.includes(" "));
  expect(new Pattern(text.replace("Zd", shape.facts[0].object), shape).filled(shape.values)).toBe(filled);
});

test.each([
  [{ weight: "2 kg" }, "Norvex weighs 24 kilo."],
  [{ sow_month: "May" }, "Norvex's Sow month is Tolmark."],
  [{ origin: "France" }, "Norvex is from the Tolmark."],
  [{ genre: "punk" }, "Norvex is an equipment band."],
  [{ migratory: true }, "Norvex are migratory."],
  [{ rank: 40 }, "Norvex ranks 24th."],
  [{ material: "oak" }, "Norvex is made of steel, one of many steels."],
  [{ sold: "2020-05-04" }, "Norvex was sold on March 14, 2016, a day in March."],
])("for %j, %j is no wording to share", (cells, text) => {
  const shape = shaped("Orla", cells);
  expect(canFill([text], shape)).toBe(false);
});

test("a shape's readings, filled in, are the record's own", () => {
  const value = fc.oneof(
    fc.integer({ min: 0, max: 99999 }),
    fc.constantFrom(
      "oak",
      "Olive",
      "Ida Roe",
      "€18.50",
      "2020-05-04",
      "AB-12",
      "yes",
      "Bank of Orm",
      "almonds",
      "8 kg",
    ),
  );
  const cells = fc.dictionary(fc.constantFrom("type", "colour", "maker", "width_cm", "contains", "sold"), value, {
    minKeys: 1,
    maxKeys: 4,
  });
  fc.assert(
    fc.property(
      fc.constantFrom("Orla", "Oslin Desk", "The Tin Queen", "edge-01"),
      cells,
      fc.constantFrom("heads", "sorts"),
      (name, row, words) => {
        const { facts } = prepare(rowOf(name, row));
        const shape = shapeOf(facts, new Map(), words);
        const filled = shape.facts.map((fact) => new Pattern(readingOf(fact), shape).filled(shape.values));
        expect(filled).toEqual(facts.map(readingOf));
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
