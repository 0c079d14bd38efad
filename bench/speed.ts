/**
 * graphtell over HTTP beside CTranslate2 in its own process: the same model, graphs and cores, in turns.
 * Usage: npm run bench -- [WEBNLG] [COUNT] [FLAGS FOR SERVE]
 * The graphs are COUNT (256) of WebNLG's dev split, or without one come from the project's corpus.
 */
import { availableParallelism, cpus } from "node:os";
import { spread } from "../src/lab/corpora/spread.js";
import { readWebnlg } from "../src/lab/corpora/webnlg.js";
import type { KgToTextRequest } from "../src/index.js";
import { Templates } from "../src/facts/bdmg/prompts.js";
import { readPrompts } from "../src/core/prompts.js";
import { factOf } from "../src/facts/wording/fact-of.js";
import { asTriple } from "../src/core/triple-input.js";
import { readOwnCorpus } from "../src/lab/corpora/own-corpus.js";
import { preparePeer, type Peer } from "./peer.js";
import { quantile, startService } from "./service.js";
import { timeAll, timeRequest, type Timed } from "./speed-client.js";

type Graph = [string, string, string][];
type Settings = Partial<KgToTextRequest>;

const [ROUNDS, AT_ONCE, PEER_BATCHES] = [2, 32, [16, 32, 64]];
/** How many graphs of each size are timed. */
const SIZES = new Map([[1, 12], [7, 12], [100, 2], [1000, 1]]); // prettier-ignore
const UNCHECKED: Settings = { mode: "direct", check: false };
/** Q8_0 takes 34 bytes for 32 weights. */
const BYTES_A_WEIGHT = 34 / 32;

const [data, count = "256", ...given] = process.argv.slice(2);
// Each round sends the same graphs, which shapes would answer from memory.
const flags = ["--no-shapes", ...given];
const corpus = data ? await webnlgGraphs(data, "dev") : ownGraphs();
const graphs = spread(corpus, Number(count));
const few = spread(graphs, Math.ceil(graphs.length / 10));
const distinct = [
  ...new Map(
    (data ? await webnlgGraphs(data, "train") : corpus).flat().map((triple) => [`${triple}`, triple]),
  ).values(),
];

async function webnlgGraphs(path: string, split: "train" | "dev"): Promise<Graph[]> {
  return (await readWebnlg(path, split)).entries.map(({ triples }) => triples.map((triple) => [...triple]));
}

function ownGraphs(): Graph[] {
  return readOwnCorpus("corpus", "train")
    .map(({ triples }) =>
      triples.map(asTriple).map(({ subject, predicate, object }): Graph[number] => [subject, predicate, object]),
    )
    .filter((graph) => graph.length <= 7);
}

const plain = new Templates(readPrompts("plain"));
const prompt = (graph: Graph): string => plain.source(graph.map((triple) => factOf([...triple], "wiki")));
const bodies = (all: Graph[], settings: Settings) =>
  all.map((triples): KgToTextRequest => ({ triples, names: "wiki", ...settings }));
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const round = (value: number, digits = 2): number => Number(value.toFixed(digits));
async function timed<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const started = performance.now();
  return [await work(), performance.now() - started];
}

const cores = availableParallelism();
const { limits, start } = await preparePeer();
const warm = async (peer: Peer): Promise<Peer> => peer.write([prompt(graphs[0]!)], 1).then(() => peer);
// The first start may fetch the model.
await (await startService(flags)).stop();
const [service, ourStart] = await timed(async () => {
  const started = await startService(flags);
  await timeAll(started.url, bodies(graphs.slice(0, 1), UNCHECKED), 1);
  return started;
});
const [threaded, peerStart] = await timed(() => warm(start(1, cores)));
const parallel = await warm(start(cores, 1));

const peak = { ours: 0, peer: 0 };
const watching = setInterval(
  () => void service.residentMegabytes().then((now) => (peak.ours = Math.max(peak.ours, now))),
  2000,
);

/** For each kind of work, its best round. */
const best = new Map<string, { rate: number; tokens: number; each: Timed[] }>();
function record(name: string, count: number, milliseconds: number, tokens: number, each: Timed[] = []): void {
  const rate = (1000 * count) / milliseconds;
  console.error(`${name}: ${round(rate)} graphs a second`);
  if (rate > (best.get(name)?.rate ?? 0)) best.set(name, { rate, tokens: tokens / count, each });
}
async function ours(name: string, all: Graph[], settings: Settings, atOnce: number): Promise<void> {
  const { milliseconds, each } = await timeAll(service.url, bodies(all, settings), atOnce);
  record(name, all.length, milliseconds, sum(each.map(({ usage }) => usage.generatedTokens)), each);
}
async function inTurn(peer: Peer, all: Graph[]) {
  const replies = [];
  for (const graph of all) replies.push(await peer.write([prompt(graph)], 1));
  return {
    milliseconds: sum(replies.map((reply) => reply.milliseconds)),
    tokens: sum(replies.map((reply) => reply.tokens)),
  };
}

// On some processors it writes one text faster on one thread than on all.
const trial = async (peer: Peer) => (await inTurn(peer, spread(few, 4))).milliseconds;
const single = (await trial(threaded)) < (await trial(parallel)) ? threaded : parallel;

// Its best layout for bulk is found on the real work, and then has as many rounds as we do.
const layouts = [
  { peer: threaded, name: `1 × ${cores}`, batch: 32 },
  ...PEER_BATCHES.map((batch) => ({ peer: parallel, name: `${cores} × 1`, batch })),
];
const tried = [];
for (const layout of layouts) tried.push({ ...layout, ...(await layout.peer.write(graphs.map(prompt), layout.batch)) });
const bulk = tried.reduce((fastest, other) => (other.milliseconds < fastest.milliseconds ? other : fastest));
record("CTranslate2, bulk", graphs.length, bulk.milliseconds, bulk.tokens);
await timeAll(service.url, bodies(few, {}), AT_ONCE);

for (let turn = 1; turn <= ROUNDS; turn++) {
  const alone = await inTurn(single, few);
  record("CTranslate2, one at a time", few.length, alone.milliseconds, alone.tokens);
  await ours("direct unchecked, one at a time", few, UNCHECKED, 1);
  const { milliseconds, tokens } = await bulk.peer.write(graphs.map(prompt), bulk.batch);
  record("CTranslate2, bulk", graphs.length, milliseconds, tokens);
  await ours("direct unchecked, 32 at once", graphs, UNCHECKED, AT_ONCE);
  await ours("default, 32 at once", graphs, {}, AT_ONCE);
}
await ours("default, one at a time", few, {}, 1);
peak.peer = await bulk.peer.residentMegabytes();

const bySize: Record<string, object> = {};
// These take minutes, so a short run leaves them out.
for (const [size, many] of graphs.length >= 256 ? SIZES : []) {
  const whole = corpus.filter((graph) => graph.length === size);
  const sized =
    whole.length > 0
      ? spread(whole, many)
      : Array.from({ length: many }, (_, i) => distinct.slice(i * size, (i + 1) * size));
  // The peer's window holds no more than a small graph, so it gets a large one in sevens.
  const inSevens = (graph: Graph) =>
    Array.from({ length: Math.ceil(size / 7) }, (_, i) => prompt(graph.slice(7 * i, 7 * i + 7)));
  const times = { peer: [] as number[], unchecked: [] as number[], checked: [] as number[], first: [] as number[] };
  for (const graph of sized) {
    times.peer.push(
      (await (size > 7 ? bulk.peer : single).write(inSevens(graph), Math.min(bulk.batch, Math.ceil(size / 7 / cores))))
        .milliseconds,
    );
    times.unchecked.push((await timeRequest(service.url, bodies([graph], UNCHECKED)[0]!)).milliseconds);
    const { milliseconds, firstSentence } = await timeRequest(service.url, bodies([graph], { stream: true })[0]!);
    times.checked.push(milliseconds);
    times.first.push(firstSentence);
  }
  const spreadOf = (values: number[]) => [0.5, 0.95].map((share) => Math.round(quantile(values, share))).join(" / ");
  bySize[`${size} triples`] = {
    CTranslate2: spreadOf(times.peer),
    "direct unchecked": spreadOf(times.unchecked),
    ratio: round(sum(times.peer) / sum(times.unchecked)),
    default: spreadOf(times.checked),
    "its first sentence": spreadOf(times.first),
  };
}
clearInterval(watching);
await service.stop();
for (const peer of [threaded, parallel]) peer.stop();

const rateOf = (name: string): number => best.get(name)!.rate;
const rates = [...best].map(([name, { rate, tokens, each }]) => {
  const latencies = each.map(({ milliseconds }) => milliseconds);
  const read = sum(each.map(({ usage }) => usage.promptTokens)) / each.length;
  const operations = 2 * (read * limits.promptWeights + tokens * limits.writingWeights);
  const ofOurs = each.length > 0 && {
    "ms at 50 / 95 / 99%": [0.5, 0.95, 0.99].map((share) => Math.round(quantile(latencies, share))).join(" / "),
    "of the matrix limit": round((rate * operations) / limits.operationsPerSecond),
  };
  return [name, { "graphs a second": round(rate), "tokens written": round(tokens, 1), ...ofOurs }];
});
const alone = best.get("direct unchecked, one at a time")!;
const memoryBound =
  limits.bytesPerSecond / (BYTES_A_WEIGHT * (limits.promptWeights + alone.tokens * limits.writingWeights));

console.log(
  `${cores} cores of ${cpus()[0]?.model.trim()}; ${graphs.length} graphs from ${data ? "WebNLG dev" : "the project's corpus"}.`,
);
console.log(
  `Limits: ${Math.round(limits.operationsPerSecond / 1e9)} billion int8 operations and ${Math.round(limits.bytesPerSecond / 1e9)} GB a second.`,
);
console.log(`CTranslate2's best threads for one text: ${single === threaded ? cores : 1}.`);
console.log(`Its best bulk layout: ${bulk.name} threads, batches of ${bulk.batch}.`);
console.table(Object.fromEntries(rates));
console.log("Milliseconds at 50 / 95%, one request at a time:");
console.table(bySize);
console.table({
  "One at a time, against CTranslate2": round(alone.rate / rateOf("CTranslate2, one at a time")),
  "One at a time, against reading the weights once a token": round(alone.rate / memoryBound),
  "In bulk, against CTranslate2": round(rateOf("direct unchecked, 32 at once") / rateOf("CTranslate2, bulk")),
  "The default, one at a time": round(rateOf("default, one at a time") / rateOf("CTranslate2, one at a time")),
  "The default, in bulk": round(rateOf("default, 32 at once") / rateOf("CTranslate2, bulk")),
  "Peak MB": peak.ours,
  "MB of CTranslate2": peak.peer,
  "Seconds from start to a first text": round(ourStart / 1000),
  "The same for CTranslate2": round(peerStart / 1000),
});
