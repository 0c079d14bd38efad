import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Random } from "../../../src/core/random.js";
import { readStories } from "../../../src/lab/corpora/stories.js";
import { conceptGraph } from "../../../src/story/concepts/concept-graph.js";
import { SoFar } from "../../../src/story/so-far.js";
import { readPrompts } from "../../../src/core/prompts.js";
import { StoryTemplates } from "../../../src/story/realise/prompts.js";
import { splitTexts } from "../../../src/lab/training/story/corpus.js";
import { labellerExample, pseudoLabels } from "../../../src/lab/training/story/labeller-examples.js";
import { sentencesOf } from "../../../src/lab/training/story/foresight.js";
import { pageExample } from "../../../src/lab/training/story/page-examples.js";
import { realiserExamples } from "../../../src/lab/training/story/realiser-examples.js";
import { ringGraph, trustingLabeller } from "../../support/storyteller.js";
import { SAVED_AS, tempFile } from "../../support/temp-file.js";

describe("reading texts", () => {
  const LINES = '{"id": 1, "source": "Zoë ran.", "target": ["She fell."]}\n\n{"text": "Dr. Li ran. He won!"}\n';

  test.each(Object.entries(SAVED_AS))("both forms, saved with %s", async (_how, save) => {
    expect(await readStories(tempFile("texts.jsonl", save(LINES)))).toEqual([
      { source: "Zoë ran.", target: ["She fell."] },
      { source: "Dr. Li ran.", target: ["He won!"] },
    ]);
  });

  test("gzip is known by its bytes, and a target may be one string", async () => {
    const line = '{"source": "A race", "target": "She ran. She won."}';
    for (const file of [tempFile("texts.jsonl", gzipSync(line)), tempFile("texts.jsonl.gz", line)]) {
      expect(await readStories(file)).toEqual([{ source: "A race", target: ["She ran.", "She won."] }]);
    }
  });

  test.each([
    ["Once upon a time", /line 4, is not JSON/],
    ['{"source": "A title", "target": []}', /line 4, holds no text/],
    ['{"text": "Only this."}', /line 4, has one sentence/],
  ])("a bad line is named: %s", async (line, message) => {
    await expect(readStories(tempFile("texts.jsonl", LINES + line))).rejects.toThrow(message);
  });

  test("twenty bad lines are named at once, and the rest are counted", async () => {
    const reading = readStories(tempFile("texts.jsonl", LINES + '{"text": "Only this."}\n'.repeat(25)));
    await expect(reading).rejects.toThrow(/line 4, .*line 23, has one sentence[^\n]*\nIn all, 25 lines/s);
  });

  test.each([0, 2])("a JSON list, indented by %i, is called one", async (indent) => {
    const list = JSON.stringify([{ text: "She ran. She won." }], null, indent);
    await expect(readStories(tempFile("texts.json", list))).rejects.toThrow(/is a JSON list/);
  });

  test("a field that is not read is reported once, even a source beside a text", async () => {
    const notices: string[] = [];
    const titled = '{"source": "Oak Lamp", "text": "It is tall. It glows."}\n';
    await readStories(tempFile("texts.jsonl", LINES + titled + titled), (notice) => notices.push(notice));
    expect(notices).toEqual([expect.stringMatching(/line 4, has the field "source", which is ignored/)]);
  });
});

test("a path's end in the next sentence is a target, the concepts before it intermediates, and the rest other", async () => {
  const edges = { dog: ["bone", "park"], bone: [], park: ["pond"], pond: ["duck"], duck: ["bread"], bread: [] };
  const graph = await conceptGraph(
    Object.entries(edges).map(([concept, ends]) => ({
      concept,
      share: 0.1,
      neighbours: ends.map((end) => ({ concept: end, relation: "r" })),
    })),
  );
  const hops = pseudoLabels(graph, SoFar.of("A dog came."), new Set(["duck", "bread"]));
  // Bread is a fourth hop away.
  expect(hops.map((hop) => hop.map(({ concept, label }) => `${concept} ${label}`))).toEqual([
    ["bone other", "park intermediate"],
    ["pond intermediate"],
    ["duck target"],
  ]);
});

test("the labeller meets each sentence in turn, after text and then steps of a plan", async () => {
  const graph = await ringGraph();
  const story = { source: "A dog ran.", target: ["It had a ball.", "It saw a park.", "It fell in a river."] };
  const layout = { context: (context) => context, concept: () => ({ ids: [], features: [] }) };
  const contextsAt = (turn) => {
    const contexts = Array.from({ length: 30 }, (_, seed) => {
      const random = Object.assign(new Random(`${seed}`), { chance: () => false });
      return labellerExample({ story, graph, turn }, layout, random).context;
    });
    return new Set(contexts.map(({ text, ending }) => `${text} ${ending}`));
  };
  expect(contextsAt(3)).toEqual(new Set(["A dog ran. false"]));
  expect(contextsAt(2)).toEqual(
    new Set([
      "A dog ran. ball. park. true",
      "A dog ran. It had a ball. park. true",
      "A dog ran. It had a ball. It saw a park. true",
    ]),
  );
});

test("the realiser learns each sentence after a cue that leads to its concept", async () => {
  const story = { source: "Dog tales", target: ["They swam in the river.", "A boat came."] };
  const teaching = {
    labeller: trustingLabeller(),
    templates: new StoryTemplates(readPrompts("story")),
    random: Object.assign(new Random("1"), { chance: () => false }),
    signal: new AbortController().signal,
  };
  const [{ pieces }] = await realiserExamples({ story, graph: await ringGraph() }, teaching);
  expect(pieces).toEqual([
    "Story: Dog tales\n[2: river (dog)]",
    " They swam in the river.\n",
    "[1: boat (river)]",
    " A boat came.\n",
  ]);
});

describe("long texts", () => {
  const long = (words) => `${"It rained and ".repeat(words / 3)}stopped.`;

  test("sentences are not joined into a longer topic than a user may give", async () => {
    const story = { source: long(75), target: [long(75), "She left."] };
    // Of the variations, only the long opening has this chance.
    const random = Object.assign(new Random("1"), { chance: (share) => share === 0.08 });
    const teaching = { labeller: trustingLabeller(), templates: new StoryTemplates(readPrompts("story")), random };
    const [{ pieces }] = await realiserExamples({ story, graph: await ringGraph() }, teaching);
    expect(pieces[0].split("\n")[0]).toBe(`Story: ${story.source}`);
  });

  test("those set aside are counted, in the dev file too", () => {
    const [short, overlong] = ["She left.", long(90)].map((sentence) => ({ source: "Rain", target: [sentence] }));
    const layout = { context: ({ text }) => text.split(" ") };
    expect(splitTexts([...Array(20).fill(short), overlong], [short, overlong], layout).setAside).toBe(2);
  });
});

describe("a page for the large realiser", () => {
  const story = { source: "Ada walked her dog.", target: ["It swam a *river.", "A *storm hit the boat."] };
  const pageIf = async (isDrawn) => {
    const random = Object.assign(new Random("page"), { chance: isDrawn });
    return pageExample(story, await ringGraph(), random).pieces;
  };

  test("learns the outline and the sentences, and is given the cues", async () => {
    expect(await pageIf(() => false)).toEqual([
      ...["Story: Ada walked her dog.\nPlan 2:", " river, storm\n"],
      ...["2 river:", " It swam a river.\n", "1 storm:", " A storm hit the boat.\n"],
    ]);
  });

  test("never learns a step that its sentence lacks", async () => {
    const pieces = await pageIf((share) => share < 0.1);
    expect(pieces[0]).toMatch(/Plan 2: park, \w+$/);
    expect(pieces.filter((_, at) => at % 2 === 1).join("")).toBe("\n It swam a river.\n A storm hit the boat.\n");
  });
});

test("the foresight is shown each sentence's new concepts after the text before it", () => {
  const layout = { context: ({ text }) => text, tokensOf: (concept) => concept };
  expect(sentencesOf({ source: "Ada had a dog.", target: ["The dog was sick.", "A vet cured it."] }, layout)).toEqual([
    { context: "Ada had a dog.", ending: false, concepts: ["sick"] },
    { context: "Ada had a dog. The dog was sick.", ending: true, concepts: ["vet", "cure"] },
  ]);
});
