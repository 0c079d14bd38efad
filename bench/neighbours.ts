/**
 * Compares rules for choosing each concept's 20 neighbours, by the share of a next sentence's new concepts that they
 * reach from the story so far. Usage: tsx bench/neighbours.ts TRAIN DEV CONCEPTNET
 */
import type { ConceptEdge } from "../src/core/story.js";
import { readConceptEdges } from "../src/story/concepts/conceptnet-file.js";
import { readStories } from "../src/lab/corpora/stories.js";
import type { ConceptEntry } from "../src/story/concepts/concept-graph.js";
import { CONCEPTNET_RULE, conceptNetEntries } from "../src/story/concepts/conceptnet.js";
import { PMI_RULE, pmiEntries } from "../src/story/concepts/pmi.js";
import { conceptsIn, wordsOf } from "../src/story/concepts/words.js";

const [trainFile, devFile, conceptNetFile] = process.argv.slice(2) as [string, string, string];
const conceptTexts = async (file: string) =>
  (await readStories(file)).map(({ source, target }) => [source, ...target].map((text) => conceptsIn(wordsOf(text))));
const [train, dev] = [await conceptTexts(trainFile), await conceptTexts(devFile)];

function report(rule: string, entries: ConceptEntry[]): void {
  const neighbours = new Map(entries.map((entry) => [entry.concept, entry.neighbours.map(({ concept }) => concept)]));
  const found = [0, 0];
  let wanted = 0;
  for (const text of dev) {
    for (let next = 1; next < text.length; next++) {
      let reached = new Set(text.slice(0, next).flat());
      const fresh = text[next]!.filter((concept) => !reached.has(concept));
      wanted += fresh.length;
      for (const hop of found.keys()) {
        reached = new Set([...reached].flatMap((concept) => [concept, ...(neighbours.get(concept) ?? [])]));
        found[hop]! += fresh.filter((concept) => reached.has(concept)).length;
      }
    }
  }
  console.log(
    rule.padEnd(44),
    found.map((count, hop) => `${hop + 1} hops ${((100 * count) / wanted).toFixed(1)}%`),
  );
}

const pmi = pmiEntries(train, () => true);
report(
  "PMI, in the same text",
  pmiEntries(train, () => true, { forwards: false, score: (value) => value }),
);
report(
  "Count times PMI, in the same text",
  pmiEntries(train, () => true, { ...PMI_RULE, forwards: false }),
);
report("Count times PMI, in a later sentence", pmi);

const edges: ConceptEdge[] = [];
for await (const edge of readConceptEdges(conceptNetFile)) edges.push(edge);
report("ConceptNet by weight", await conceptNetEntries(edges, pmi, (weight) => weight));
report("ConceptNet by share of texts", await conceptNetEntries(edges, pmi, (_weight, share) => share));
report("ConceptNet by weight times share", await conceptNetEntries(edges, pmi, CONCEPTNET_RULE));
