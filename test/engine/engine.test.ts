import fc from "fast-check";
import { expect, test } from "vitest";
import type { KgToTextRequest, KgToTextResult } from "../../src/index.js";
import { fakeEngine, plainSentence, type Script } from "../support/engine.js";

const write = async (request: KgToTextRequest, script?: Script) => (await fakeEngine(script)).kgToText(request);

function expectTraced({ text, sentences, triples }: KgToTextResult) {
  for (const sentence of sentences) expect(text.slice(sentence.start, sentence.end)).toBe(sentence.text);
  expect(sentences.flatMap((sentence) => sentence.triples).sort((a, b) => a - b)).toEqual([...triples.keys()]);
}

test("names are read as wiki titles only when the graph looks like one", async () => {
  const subjects = async (request: KgToTextRequest) => (await write(request)).triples.map(({ subject }) => subject);
  expect(await subjects({ triples: [["Alan_Bean", "birthPlace", '"Wheeler"']] })).toEqual(["Alan Bean"]);
  expect(await subjects({ triples: [["Alan_Bean", "born", "x"]], names: "verbatim" })).toEqual(["Alan_Bean"]);
  expect(await subjects({ triples: [["fast_lru", "WRITTEN_IN", "C"]] })).toEqual(["fast_lru"]);
  expect(await subjects({ triples: [{ subject: "Alan_Bean", subjectId: "1", predicate: "p", object: "x" }] })).toEqual([
    "Alan_Bean",
  ]);
});

test("0 and false are facts; null and blank objects are skipped and reported", async () => {
  const result = await write({
    triples: [
      ["A", "stock", 0],
      ["A", "note", null],
      ["A", "tag", " "],
      ["A", "vegan", false],
    ],
  });
  expect(result.triples).toMatchObject([
    { object: "0", inputIndex: 0 },
    { object: "false", inputIndex: 3 },
  ]);
  expect(result.skipped.map(({ what }) => what)).toEqual(["triples[1]: A | note", "triples[2]: A | tag"]);
  expectTraced(result);
});

test("a repeated triple is said once and traced to the same sentence", async () => {
  const result = await write({
    triples: [
      ["Press", "foundingYear", "1962"],
      ["Press", "founding_year", 1962],
    ],
  });
  expect(result.sentences).toMatchObject([{ text: "Press has founding year 1962.", triples: [0, 1] }]);
});

test("two things with one name are not merged", async () => {
  const triples = ["1", "2"].map((subjectId) => ({
    subject: "Springfield",
    subjectId,
    predicate: "code",
    object: `A${subjectId}`,
  }));
  expect((await write({ triples })).text).toBe("Springfield has code A1.\n\nSpringfield has code A2.");
});

test("the glossary words a predicate, by its id or its words", async () => {
  const glossary = { indicatedFor: "{subject} is used to treat {object}" };
  const result = await write(
    { triples: [["Zorin", "indicated_for", "gout"]], glossary },
    { sentence: () => "Zorin is indicated for gout." },
  );
  expect(result.text).toBe("Zorin is used to treat gout.");
});

const treats = (object: string, more: object = {}) => ({ subject: "Zorin", predicate: "treats", object, ...more });

test.each([
  [{ negated: true }, "negated"],
  [{ isNegated: "perhaps" }, "unclear"],
  [{ is_true: 0 }, "negated"],
  [{ does_not_hold: true }, "unclear"],
  [{ negated: { value: true } }, "negated"],
  [{ properties: { polarity: "negative" } }, "negated"],
  [{ flags: ["NOT"] }, "negated"],
  [{ qualifiers: [{ predicate: "negated", object: "true" }] }, "negated"],
  [{ qualifiers: [{ predicate: "year", object: "1990", negated: true }] }, "negated"],
])("a triple with %j is not told", async (more, code) => {
  const result = await write({ triples: [treats("gout", more), treats("colds", { negated: false })] });
  expect(result.text).not.toContain("gout");
  expect(result.triples).toMatchObject([{ object: "colds", inputIndex: 1 }]);
  expect(result.skipped).toContainEqual(expect.objectContaining({ code, what: expect.stringContaining("gout") }));
});

test("a triple's dates and unit qualify it, and its other keys are reported", async () => {
  const { triples, skipped } = await write({ triples: [treats("gout", { end_date: 2001, start: 17 })] });
  expect(triples[0].qualifiers).toEqual([{ predicate: "end date", object: "2001" }]);
  expect(skipped).toMatchObject([{ code: "unknown_key", what: 'triples[0]: the key "start"' }]);
});

test.each<[string, unknown, string, RegExp]>([
  ["only denied triples", { triples: [treats("gout", { negated: true })] }, "invalid_graph", /"negated".*is denied/],
  ["no triples", { triples: [] }, "invalid_graph", /no triples/],
  ["only ids for predicates", { triples: [["Oslo", "P99017", "Norway"]] }, "invalid_graph", /--labels/],
  ["only empty objects", { triples: [["A", "b", null]] }, "invalid_graph", /null or blank/],
  [
    "a blank subject",
    {
      triples: [
        ["A", "b", "c"],
        [" ", "b", "c"],
      ],
    },
    "invalid_graph",
    /triples\[1\] has a blank subject/,
  ],
  ["a short triple", { triples: [["A", "b"]] }, "invalid_request", /triples\[0\]/],
  ["an overlong value", { triples: [["A", "b", "c".repeat(20_001)]] }, "input_too_long", /20,000/],
  [
    "a wording without its slots",
    { triples: [["A", "b", "c"]], glossary: { b: "treats" } },
    "invalid_request",
    /\{subject\}/,
  ],
  ["strict without checks", { triples: [["A", "b", "c"]], strict: true, check: false }, "invalid_request", /strict/],
  ["another adapter", { triples: [["A", "b", "c"]], adapter: "other" }, "invalid_request", /started with/],
])("%s is refused before the model is used", async (_, request, code, message) => {
  const onRead = () => expect.unreachable();
  await expect(write(request as KgToTextRequest, { onRead })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test.each([
  "Zofia Wrońska",
  "Þórsvík Øl",
  "青岚茶社",
  "🌾",
  "O’Brien 1990–1995",
  "9007199254740993",
  "https://example.org/a_b?c=1&d=2",
  '<b class="warn">',
  'The "Old Candle"',
  "[RES]",
  "cat | dog",
  "first line\nsecond line",
  "$& $1",
  "{object}",
  "Qx",
  "A long sentence. ".repeat(100).trim(),
])("the value %j arrives exactly, and the model sees only what it can spell", async (value) => {
  const sources: string[] = [];
  const result = await write(
    {
      triples: [
        ["Rule", "mark", value],
        ["Rule", "owner", "é"],
      ],
    },
    { onRead: (source) => sources.push(source) },
  );
  expect(result.text).toContain(value);
  expect(result).toMatchObject({ verified: true, sentences: [{ writer: "model", triples: [0, 1] }] });
  expect(sources[0]).toMatch(/^[\w ]+: \[ 1\] Rule \| mark \| [\w'$& -]+; \[ 2\] Rule \| owner \| \w+$/);
});

test("a predicate that is an id is skipped, unless the glossary words it", async () => {
  const triples: [string, string, string][] = [
    ["Oslo", "P17", "Norway"],
    ["Oslo", "P99031", "city"],
  ];
  const result = await write({ triples, glossary: { P17: "{subject} is in {object}" } });
  expect(result.triples.map(({ inputIndex }) => inputIndex)).toEqual([0]);
  expect(result.skipped).toMatchObject([{ code: "opaque_id", what: "triples[1]: Oslo | P99031 | city" }]);
});

test("a stream yields the very sentences of its result", async () => {
  const triples = Array.from({ length: 20 }, (_, n): [string, string, string] => [`Town ${n % 3}`, `code`, `C${n}`]);
  const events = [];
  for await (const event of (await fakeEngine()).streamKgToText({ triples })) events.push(event);
  const result = events.pop()!.data as KgToTextResult;
  expect(events).toEqual(result.sentences.map((data) => ({ event: "sentence", data })));
  expect(result.text.split("\n\n")).toHaveLength(3);
});

test("1,000 triples are all traced", async () => {
  const triples = Array.from({ length: 1000 }, (_, n): [string, string, string] => [
    `Node ${n >> 2}`,
    "link",
    `Node ${n + 1}`,
  ]);
  const result = await write({ triples });
  expectTraced(result);
  expect(result.verified).toBe(true);
});

test("an abort fails the request with its reason, and a closed engine takes no more", async () => {
  const caller = new AbortController();
  const engine = await fakeEngine({ onRead: () => caller.abort(new Error("gone")) });
  const request: KgToTextRequest = { triples: [["A", "b", "C"]] };
  await expect(engine.kgToText(request, { signal: caller.signal })).rejects.toThrow("gone");
  await engine.close();
  await expect(engine.kgToText(request)).rejects.toMatchObject({ code: "model_unavailable" });
});

test("whatever the graph and however the model errs, every triple is in one sentence, with exact offsets", async () => {
  const value = fc.oneof(
    fc.constantFrom("Ada", "London", "12", "true"),
    fc.string({ unit: "grapheme", minLength: 1 }).map((text) => `x${text}`),
  );
  const triples = fc.array(fc.tuple(value, fc.constantFrom("home", "birthPlace", "名"), value), {
    minLength: 1,
    maxLength: 12,
  });
  const fault = fc.constantFrom(
    plainSentence,
    () => "",
    () => "Nothing. At all.",
    (facts: string[][]) => plainSentence(facts.slice(1)),
  );
  const options = fc.record({ mode: fc.constantFrom("bdmg" as const, "direct" as const), check: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(triples, fault, options, async (triples, sentence, options) => {
      expectTraced(await write({ triples, ...options }, { sentence }));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each<[string, KgToTextRequest, string]>([
  [
    "a glossary's unit",
    { triples: [["Box", "mass", "5"]], glossary: { mass: "{subject} weighs {object} kg" } },
    "Box weighs 5 kg.",
  ],
  [
    "values that differ in case",
    {
      triples: [
        ["Cell", "idle", "5 mW"],
        ["Cell", "peak", "5 MW"],
      ],
    },
    "Cell has idle 5 mW and Cell has peak 5 MW.",
  ],
  ["a bracket that holds no unit", { triples: [["Orwell", "work", "1984 (novel)"]] }, "Orwell has work 1984 (novel)."],
  ["a verbatim date", { triples: [["Bolt", "part", "2011-03-12"]], names: "verbatim" }, "Bolt has part 2011-03-12."],
  ["an accented predicate", { triples: [["Vin", "année", "1990"]] }, "Vin has année 1990."],
  [
    "a qualifier in another script",
    {
      triples: [
        { subject: "Omsk", predicate: "size", object: "9", qualifiers: [{ predicate: "год", object: "1961" }] },
      ],
    },
    "Omsk has size 9 год: 1961.",
  ],
])("%s arrives in the model's own sentence", async (_, request, text) => {
  expect((await write({ ...request, strict: true })).text).toBe(text);
});

test("a code is not read as a measure", async () => {
  const sentence = (facts: string[][]) => plainSentence(facts).replace("5G", "5 grams");
  expect((await write({ triples: [["Phone", "network", "5G"]] }, { sentence })).text).toBe("Phone has network 5G.");
});
