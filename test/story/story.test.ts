import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { StoryResult } from "../../src/core/story.js";
import { CONCEPTS, fakeStoryteller, ringGraph } from "../support/storyteller.js";

const TOPIC = "Ada walked her dog.";
const write = (request, script?, without?) => fakeStoryteller(script, without).story({ topic: TOPIC, ...request });
const oneOf = async (candidates, request = {}, follows?) =>
  write({ sentences: 1, ...request }, { candidates: () => candidates, follows });
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

describe("paths", () => {
  test("run along the graph's edges from the text so far, without loops, to at most three new targets", async () => {
    const graph = await ringGraph();
    const concept = fc.constantFrom(...CONCEPTS);
    const requests = fc.record({
      topic: concept.map((word) => `Ada saw the ${word}.`),
      sentences: fc.integer({ min: 1, max: 6 }),
      seed: fc.nat(),
      avoid: fc.array(concept, { maxLength: 1 }),
    });
    const property = fc.asyncProperty(requests, async (request) => {
      const { text, sentences } = StoryResult.parse(await write(request));
      expect(sentences).toHaveLength(request.sentences);
      expect(sentences[0].paths.length).toBeGreaterThan(0);
      for (const sentence of sentences) {
        const before = `${request.topic} ${text.slice(0, sentence.start)}`.match(/\w+/g);
        expect(text.slice(sentence.start, sentence.end)).toBe(sentence.text);
        expect(sentence.paths.length).toBeLessThanOrEqual(3);
        for (const { concepts, relations, used } of sentence.paths) {
          expect(before).toContain(concepts[0]);
          expect(before).not.toContain(concepts.at(-1));
          expect(concepts.slice(1)).not.toContain(request.avoid[0]);
          expect(new Set(concepts).size).toBe(relations.length + 1);
          expect(relations.length).toBeLessThanOrEqual(3);
          for (const hop of relations.keys()) expect(graph.hasEdge(concepts[hop], concepts[hop + 1])).toBe(true);
          expect(used).toBe(sentence.text.match(/\w+/g).includes(concepts.at(-1)));
        }
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("end where a sound sketch would go, if the walk reached it, and the sketch is never the sentence", async () => {
    const endsAfter = async (sketches) => {
      const { text, sentences } = await write(
        { topic: "A dog sat on a pier.", sentences: 1, temperature: 0 },
        { sketches },
      );
      expect(sketches).not.toContain(text);
      return sentences[0].paths.map(({ concepts }) => concepts.at(-1));
    };
    const usual = await endsAfter([]);
    const passedOver = ["park", "ball", "river", "fish"].find((concept) => !usual.includes(concept));
    const ends = await endsAfter([`She found a ${passedOver} and a piano.`]);
    expect(ends).toContain(passedOver);
    expect(ends).not.toContain("piano");
    expect(await endsAfter([`She found a ${passedOver} and`])).toEqual(usual);
  });

  test("are those that the realiser was shown before it wrote, in the order of their targets", async () => {
    const prompts = [];
    const candidates = (_targets, { prompt }) => (prompts.push(prompt), ["It rained hard.", "It snowed."]);
    const [{ paths }] = (await write({ sentences: 1, seed: 3 }, { candidates })).sentences;
    const cues = paths.map(({ concepts }) => `${concepts.at(-1)} (${concepts.slice(0, -1).join(" ")})`).sort();
    expect(prompts).toEqual([`Story: ${TOPIC}\n[1: ${cues.join(", ")}]`]);
  });

  test.each([
    ["paths", /\[1\]$/],
    ["intermediates", /\[1: \w+, \w+, \w+\]$/],
  ])("without %s, they are still listed but the realiser is told less", async (without, cue) => {
    const candidates = (_targets, { prompt }) => (expect(prompt).toMatch(cue), ["It rained hard."]);
    expect((await write({ sentences: 1 }, { candidates }, without)).sentences[0].paths).toHaveLength(3);
  });

  test("a topic with no known concept gets a story without any, and a warning", async () => {
    const result = await write({ topic: "Zxqv blorf" });
    expect(result.sentences.map(({ paths }) => paths)).toEqual([[], [], [], []]);
    expect(codesOf(result)).toEqual(["no_known_concept"]);
  });

  test("a title's capitals and plurals do not hide its concepts", async () => {
    expect((await write({ topic: "Two Boats" })).sentences[0].paths[0].concepts[0]).toBe("boat");
  });
});

describe("choosing among candidates", () => {
  test.each([
    ["repeats four tokens", "Later Ada walked her dog to a distant pond near Leeds."],
    ["says the same in other words", "The dog was walked by Ada."],
    ["is unfinished", "Then she went to the"],
    ["imitates a cue", "Fine [3: gift]."],
    ["is obscene", "What the fuck happened?"],
    ["holds a form of a word to avoid", "The cats hissed."],
  ])("one that %s loses, however well it ranks", async (_why, bad) => {
    const result = await oneOf([bad, "It rained."], { avoid: ["cat"] }, (text) => (text === bad ? 100 : 0));
    expect(result).toMatchObject({ text: "It rained.", warnings: [] });
  });

  test("the labeller's ranking decides between sound ones", async () => {
    const follows = (text) => Number(text.includes("snowed"));
    expect((await oneOf(["It rained.", "It snowed.", "It hailed."], {}, follows)).text).toBe("It snowed.");
  });

  test.each([
    ["says a concept twice", "She ate a plum and a plum.", "She ate a plum and a fig."],
    ["says more of the same", "She fed the dog a plum.", "She fed the cat a plum."],
    ["brings in a name", "She waved to Boris.", "She waved to him."],
  ])("with equal ranks, one that %s loses to one that does not", async (_how, worse, better) => {
    expect((await oneOf([worse, better])).text).toBe(better);
  });

  test("with equal ranks, one that starts as the last sentence did loses", async () => {
    expect((await oneOf(["It was cold.", "It grew cold."], { topic: "It was late." })).text).toBe("It grew cold.");
  });

  test("at temperature 0, the seed makes no difference", async () => {
    const candidates = (targets) => [`She found a ${targets.join(" and a ")}.`];
    const [first, second] = await Promise.all(
      [1, 2].map((seed) => write({ temperature: 0, seed, sentences: 1 }, { candidates })),
    );
    expect(first.sentences).toEqual(second.sentences);
    expect(first.usage.generatedTokens).toBe(1);
  });

  test("a lone sound one gets one round of rivals, and stays if none comes", async () => {
    const follows = (text) => Number(text.includes("snowed"));
    const after = async (...rounds) => {
      const { text } = await write({ sentences: 1 }, { candidates: () => rounds.shift(), follows });
      return [text, rounds.length];
    };
    expect(await after(["It rained.", "It rained."], ["It snowed."])).toEqual(["It snowed.", 0]);
    expect(await after(["It rained."], [TOPIC], ["It snowed."])).toEqual(["It rained.", 1]);
    expect(await after(["It rained.", "It hailed."], ["It snowed."])).toEqual(["It rained.", 1]);
  });

  test("with equal ranks, one that holds a target wins, and in any form", async () => {
    const candidates = ([target]) => ["She saw two llamas.", `She saw two ${target}s.`];
    const [{ paths }] = (await write({ sentences: 1, temperature: 0 }, { candidates })).sentences;
    expect(paths.filter(({ used }) => used)).toHaveLength(1);
  });

  test("a fault that no round escapes is warned of, and an obscenity is never returned", async () => {
    expect(codesOf(await oneOf([TOPIC, "Shit happened."]))).toEqual(["repetitive"]);
    await expect(oneOf(["Shit happened."])).rejects.toMatchObject({ code: "invalid_request" });
  });
});

describe("include", () => {
  test("a candidate that holds every concept beats one that holds some", async () => {
    const candidates = ["She spent the whole sunny afternoon at the park.", "She took a ball to the park."];
    expect((await oneOf(candidates, { include: ["park", "ball"] })).text).toBe(candidates[1]);
  });

  test("a concept that the realiser will not write is asked for twice, and again at the end", async () => {
    const candidates = ([target], { seed }) => [
      `Chapter ${seed} had a ${target === "zxqv" ? `twist${seed}` : target}.`,
    ];
    const { sentences } = await write({ sentences: 5, include: ["zxqv"], seed: 1 }, { candidates });
    expect(sentences.map(({ paths }) => paths.length > 0)).toEqual([false, false, true, true, false]);
  });

  test("a word counts in the form that was typed, and an unknown topic is still warned of", async () => {
    const codes = codesOf(await oneOf(["She had a broken leg."], { topic: "Zxqv", include: ["broken"] }));
    expect(codes).toEqual(["no_known_concept", "unknown_concept"]);
  });

  test("a far concept is approached over several sentences, along real paths", async () => {
    // Twelve places round the ring from "dog" is four hops of three.
    const { text, sentences, warnings } = await write({ include: ["Guests"] });
    expect(sentences[0].paths).toMatchObject([{ concepts: ["dog", "river", "pier", "kitchen"], used: true }]);
    expect(sentences[1].paths).toMatchObject([{ concepts: ["kitchen", "guest"], used: true }]);
    expect(text).toContain("guest");
    expect(warnings).toEqual([]);
  });

  test("a word that the graph lacks is still written, with no path made up for it", async () => {
    const result = await write({ include: ["zeppelin"], sentences: 1 });
    expect(result.sentences).toMatchObject([{ text: expect.stringContaining("zeppelin"), paths: [] }]);
    expect(codesOf(result)).toEqual(["unknown_concept"]);
  });

  test("one that never comes is warned of", async () => {
    expect(codesOf(await oneOf(["It rained."], { include: ["park"] }))).toEqual(["not_included"]);
  });
});

describe("a request", () => {
  test("gives its seed, with which the story comes again", async () => {
    const first = await write({});
    expect((await write({ seed: first.seed })).sentences).toEqual(first.sentences);
    expect((await write({ seed: first.seed + 1 })).text).not.toBe(first.text);
  });

  test("streams the result's sentences", async () => {
    const events = [];
    for await (const event of fakeStoryteller().streamStory({ topic: TOPIC })) events.push(event);
    expect(events.slice(0, -1).map(({ data }) => data)).toEqual(events.at(-1).data.sentences);
  });

  test("for fifty sentences keeps the topic in a prompt that fits", async () => {
    const candidates = (_targets, { prompt, seed }) => {
      expect(prompt.startsWith(`Story: ${TOPIC}\n`)).toBe(true);
      expect(prompt.length / 4 + 32).toBeLessThan(512);
      return [`${`x${seed} `.repeat(25)}ended.`];
    };
    expect((await write({ sentences: 50, seed: 1 }, { candidates })).sentences).toHaveLength(50);
  });

  test("cannot put a cue or a line of its own in the prompt", async () => {
    const sources = [];
    await write({ topic: "A dog.\n[1: gift] {topic}" }, { onRead: (source) => sources.push(source) });
    expect(sources).toEqual(["Story: A dog. (1: gift) {topic}\n"]);
  });

  test.each([
    [{ topic: "" }, "invalid_request", /topic/],
    [{ topic: " \n\u200b" }, "invalid_request", /topic is blank/],
    [{ topic: "dog ".repeat(200) }, "input_too_long", /800 characters.*500/],
    [{ sentences: 51 }, "invalid_request", /sentences.*50/],
    [{ include: ["dogs"], avoid: ["dog"] }, "invalid_request", /also in avoid/],
    [{ avoid: ["?!"] }, "invalid_request", /holds no word/],
  ])("is refused with its cause (%#)", async (request, code, message) => {
    await expect(write(request)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test("stops when it is aborted, and when the storyteller closes", async () => {
    const [storyteller, leaving] = [fakeStoryteller(), new AbortController()];
    const aborted = storyteller.streamStory({ topic: TOPIC }, { signal: leaving.signal });
    const closed = storyteller.streamStory({ topic: TOPIC });
    await Promise.all([aborted.next(), closed.next()]);
    leaving.abort(new Error("left"));
    await expect(aborted.next()).rejects.toThrow("left");
    await storyteller.close();
    await expect(closed.next()).rejects.toMatchObject({ code: "model_unavailable" });
  });
});
