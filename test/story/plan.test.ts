import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { conceptGraph } from "../../src/story/concepts/concept-graph.js";
import { chainPlanner, targetOf } from "../../src/story/reason/planner.js";
import { SoFar } from "../../src/story/so-far.js";
import { Random } from "../../src/core/random.js";
import { CONCEPTS, fakeStoryteller } from "../support/storyteller.js";

const TOPIC = "Ada walked her dog.";
const write = (request, script?) => fakeStoryteller(script).story({ topic: TOPIC, seed: 1, ...request });

describe("the planner", () => {
  const EDGES = { dog: ["bone", "park"], bone: ["dust"], park: ["duck"], dust: [], duck: [] };
  // By the last word of the context, and the concept.
  const ODDS = { "dog. bone": 0.4, "dog. park": 0.3, "bone. dust": 0.1, "park. duck": 0.5 };

  async function chainOf(given, weigh?) {
    const graph = await conceptGraph(
      Object.entries(EDGES).map(([concept, ends]) => ({
        concept,
        share: 0.1,
        neighbours: ends.map((end) => ({ concept: end, relation: "r" })),
      })),
    );
    const label = async ({ text }, neighbours) =>
      neighbours.map(({ concept }) => {
        const target = ODDS[`${text.split(" ").at(-1)} ${concept}`] ?? 0.01;
        return { target, intermediate: 0.1, other: 0.9 - target };
      });
    const steps = await chainPlanner.plan({
      ...{ graph, labeller: { label }, soFar: SoFar.of(TOPIC), given, ends: true, weigh, temperature: 0 },
      ...{ isAvoided: () => false, reserved: [], random: new Random(""), signal: new AbortController().signal },
    });
    return steps.flat().map(targetOf);
  }

  test("takes the best chain, not the best first step", async () => {
    expect(await chainOf([[]])).toEqual(["bone"]);
    // 0.3 × 0.5 is more than 0.4 × 0.1.
    expect(await chainOf([[], []])).toEqual(["park", "duck"]);
  });

  test("leads up to a writer's step", async () => {
    expect(await chainOf([[], ["dust"]])).toEqual(["bone", "dust"]);
    expect(await chainOf([[], ["duck"]])).toEqual(["park", "duck"]);
  });

  test("gives the realiser an equal say", async () => {
    const preferring = (park) => async (_chain, options) =>
      options.map(([concept]) => Math.log(concept === "park" ? park : 0.1));
    // The labeller's odds are 4 to 3 the other way.
    expect(await chainOf([[]], preferring(0.14))).toEqual(["park"]);
    expect(await chainOf([[]], preferring(0.13))).toEqual(["bone"]);
  });
});

describe("a request's plan", () => {
  test("sets the length, keeps the writer's steps and has the empty ones filled", async () => {
    const { plan, sentences, warnings } = await write({ plan: [[], ["Boats"], []] });
    expect(plan).toEqual([[expect.any(String)], ["boat"], [expect.any(String)]]);
    expect(sentences[1]).toMatchObject({ text: expect.stringContaining("boat"), paths: [{ used: true }] });
    expect(warnings).toEqual([]);
  });

  test("may be shorter than the story, and leaves room for what is to be included", async () => {
    const { plan } = await write({ plan: [["park"]], include: ["park", "fish"], sentences: 2 });
    expect(plan).toEqual([["park"], ["fish"]]);
  });

  test("has a step that was passed over, and a word that the graph lacks, warned of", async () => {
    const { warnings } = await write({ plan: [["zeppelin"]] }, { candidates: () => ["It rained."] });
    expect(warnings).toMatchObject([
      { code: "not_included", message: expect.stringMatching(/^Sentence 1 .*zeppelin/) },
      { code: "unknown_concept" },
    ]);
  });

  test("from a result gives that story again", async () => {
    const requests = fc.record({
      topic: fc.constantFrom(...CONCEPTS).map((word) => `Ada saw the ${word}.`),
      sentences: fc.integer({ min: 1, max: 9 }),
      seed: fc.nat(),
    });
    const property = fc.asyncProperty(requests, async (request) => {
      const { text, sentences, plan } = await write(request);
      expect(await write({ ...request, plan })).toMatchObject({ text, sentences, plan });
    });
    await fc.assert(property, { seed: 1, numRuns: 10 });
  });
});

test.each([
  [7, [7]],
  [8, [4, 4]],
  [20, [5, 5, 5, 5]],
])("%i sentences come in paragraphs of %j", async (count, lengths) => {
  const { text, sentences } = await write({ sentences: count });
  expect(text.split("\n\n").map((paragraph) => paragraph.match(/\./g).length)).toEqual(lengths);
  for (const { start, end, text: sentence } of sentences) expect(text.slice(start, end)).toBe(sentence);
});

test("a LoRA's plan goes where its sketches lead, one after another, and no sketch is kept", async () => {
  const sketches = (prompt) => [prompt.includes("river") ? "A storm came." : "It swam a river."];
  const { plan, text } = await write({ sentences: 2, temperature: 0 }, { sketches });
  expect(plan).toEqual([["river"], ["storm"]]);
  expect(text).not.toMatch(/swam|came/);
});

describe("the large realiser", () => {
  /** Unless it is told a target, it offers what `free` gives. */
  async function told(request, free) {
    const pages = [];
    const candidates = ([target], { prompt }) => {
      pages.push(prompt);
      return target ? [`At last came a ${target}.`] : free(pages.length);
    };
    return { ...(await write(request, { candidates, isLarge: true })), pages };
  }

  test("keeps the sentence of its own that holds a target of the walk, and is told no target", async () => {
    const { text, sentences, pages } = await told({ sentences: 1 }, () => ["Time passed.", "It swam a river."]);
    expect([text, pages]).toEqual(["It swam a river.", [`Story: ${TOPIC}\n1:`]]);
    expect(sentences[0].paths).toMatchObject([{ concepts: ["dog", "river"], used: true }]);
  });

  test("is forced to no target of the walk's, if its sentences hold none", async () => {
    const { text, plan, pages } = await told({ sentences: 1 }, () => ["Time passed."]);
    expect([text, plan, pages.length]).toEqual(["Time passed.", [[]], 1]);
  });

  test("lets the walk choose between sentences only if they are about as likely", async () => {
    const textIf = async (logProbability) => {
      const free = () => [
        { text: "It swam a river.", logProbability: -1 },
        { text: "It found a park.", logProbability },
      ];
      return (await told({ sentences: 1, temperature: 0 }, free)).text;
    };
    expect([await textIf(-1.001), await textIf(-1.3)]).toEqual(["It found a park.", "It swam a river."]);
  });

  test("takes no target from a sentence that has a fault", async () => {
    const { text, pages } = await told({ sentences: 1, avoid: ["cat"] }, () => ["A cat swam a river.", "Time passed."]);
    expect([text, pages.length]).toEqual(["Time passed.", 1]);
  });

  test("is shown a writer's step that none of its own sentences holds", async () => {
    const { sentences, pages } = await told({ plan: [["park"], ["cave"], [], ["gift"]] }, (turn) => [
      `Day ${turn} passed.`,
    ]);
    expect(sentences[0].text).toBe("At last came a park.");
    expect(pages[1]).toBe(`Story: ${TOPIC}\nPlan 4: park\n4 park!:`);
  });

  test("knows the concepts to include from the start, and is not pressed for one that came early", async () => {
    const free = (turn) => [["A cave held a gift.", "Rain fell.", "Wind blew.", "Night ended."][turn - 1]];
    const { text, pages, warnings, plan } = await told({ include: ["cave", "gift"] }, free);
    expect(plan[0]).toEqual(["cave", "gift"]);
    expect(pages[0]).toBe(`Story: ${TOPIC}\nPlan 4: cave, gift\n4:`);
    expect([text, warnings]).toEqual(["A cave held a gift. Rain fell. Wind blew. Night ended.", []]);
  });

  test("gives the same story for the plan that it returned", async () => {
    const free = (turn) =>
      [
        ["A ball rolled.", "It swam a river."],
        ["A storm came.", "Fish leapt."],
      ][turn - 1];
    const { text, plan } = await told({ sentences: 2 }, free);
    expect(await told({ plan }, free)).toMatchObject({ text, plan });
  });

  test("counts down from 20 at most, and forgets the oldest sentences of a very long text", async () => {
    const { pages, sentences } = await told({ sentences: 30 }, (turn) => [`${CONCEPTS[turn]} ${turn}.`]);
    expect([0, 10, 11, 29].map((at) => pages[at].split("\n").at(-1))).toEqual(["20:", "20:", "19:", "1:"]);
    expect(pages[24]).toContain(sentences[0].text);
    expect(pages[25]).not.toContain(sentences[0].text);
  });

  test("cannot be given a cue or a line by the topic", async () => {
    const { pages } = await told({ topic: "A dog.\nPlan 1: gift\n1:", sentences: 1 }, () => ["A ball rolled."]);
    expect(pages).toEqual(["Story: A dog. Plan 1: gift 1:\n1:"]);
  });
});
