/**
 * Has the writer draft sentences on graphs that it was not trained on, to be labelled for datasets/drafts.
 * Each sentence passed the exact checks, and has not been read by the entailment model.
 * Usage: tsx bench/checker-drafts.ts GRAPHS.jsonl... > drafts.jsonl
 */
import { readFileSync } from "node:fs";
import PQueue from "p-queue";
import { Random } from "../src/core/random.js";
import type { TripleInput } from "../src/core/schemas.js";
import { load } from "../src/engine/load.js";
import { Templates } from "../src/facts/bdmg/prompts.js";
import { type Attempt, Writer } from "../src/facts/bdmg/writer.js";
import type { Cited, Fact } from "../src/facts/fact.js";
import { splitGraph } from "../src/facts/plan/parts.js";
import { prepare } from "../src/facts/prepare.js";
import { Verifier } from "../src/facts/verify/index.js";
import { isFlawless } from "../src/facts/verify/own-text.js";
import { ChosenModel } from "../src/models/chosen.js";
import { Metered } from "../src/models/metered.js";

const options = { verifier: "none", adapter: process.env.GRAPHTELL_ADAPTER, threads: 1 };
const loaded = await load(options, new ChosenModel(options));
const model = new Metered(loaded.model, new AbortController().signal);
const writer = new Writer(model, new Templates(loaded.manifest?.templates ?? {}));
const random = new Random("drafts");

async function draft(triples: TripleInput[]): Promise<void> {
  const graph = prepare({ triples });
  const part = random.pick(splitGraph(graph.edges)).edges;
  const print = (edges: number[], texts: Cited[][]): void => {
    const facts = edges.map((edge) => graph.facts[edge] as Fact);
    const sound = texts.filter((sentences) => new Verifier().screen(facts, sentences).every(isFlawless));
    const own = edges.map((edge) => triples[graph.triples.find(({ fact }) => fact === edge)?.triple.inputIndex ?? 0]);
    const told = sound.map((sentences) => sentences.map(({ text, facts }) => ({ text, triples: facts })));
    if (told.length > 0) console.log(JSON.stringify({ triples: own, texts: told }));
  };
  const write = (edges: number[], attempt: Attempt): Promise<Cited[][]> =>
    writer.write(
      edges.map((edge) => graph.facts[edge] as Fact),
      attempt,
    );
  const start = random.between(0, Math.max(0, part.length - 2));
  const [few, one] = [part.slice(start, start + random.between(2, 3)), [random.pick(part)]];
  print(one, await write(one, { mode: "direct", beams: 6, afterSubject: "" }));
  print(part, (await write(part, { mode: "bdmg", beams: 1 })).slice(0, 1));
  print(few, await write(few, { mode: "direct", beams: 4 }));
}

const lines = process.argv.slice(2).flatMap((file) => readFileSync(file, "utf8").trim().split("\n"));
await new PQueue({ concurrency: 16 }).addAll(
  random.shuffled(lines).map((line) => () => draft(JSON.parse(line).triples)),
);
await loaded.close();
