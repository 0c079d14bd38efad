/**
 * Times `graphtell text --per-entity` on a seeded catalogue, from start to finish, with its peak memory: a first run, and
 * an update after the rows are reversed and one in a hundred has changed.
 * Usage: npm run build && npx tsx bench/catalogue.ts [ROWS] [--no-model] [--peer] [--out copy.csv] [--save FILE] [-- FLAG...]
 * `--no-model` answers each row with its cells, to show the cost of all but the engine. `--save` only writes the table.
 * `--peer` times CTranslate2 on the same rows too.
 */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import Papa from "papaparse";
import { packagePath } from "../src/core/package.js";
import { readPrompts } from "../src/core/prompts.js";
import { Random } from "../src/core/random.js";
import { Templates } from "../src/facts/bdmg/prompts.js";
import { factOf } from "../src/facts/wording/fact-of.js";
import { preparePeer } from "./peer.js";

const list = (items: string) => items.split(/,\s+/);
const RANGES = list(`Harbour, Fjord, Alder, Juniper, Meridian, Solstice, Tundra, Ember, Orchard, Quarry, Lagoon, Atlas,
  Willow, Summit, Cove, Aurora, Heath, Isle, Umber, Marlow`);
const EDITIONS = list("Classic, Compact, Grand, Studio, Plus, Lite, Pro, Original, Nordic, Urban");
const GOODS = Object.entries({
  lighting: "Desk Lamp, Floor Lamp, Pendant, Lantern",
  furniture: "Chair, Armchair, Side Table, Bookcase, Stool",
  kitchenware: "Kettle, Saucepan, Mug, Chopping Board",
  "outdoor living": "Planter, Bench, Parasol",
  storage: "Basket, Coat Rack, Toolbox",
}).flatMap(([category, kinds]) => list(kinds).map((kind) => ({ category, kind })));
const BRANDS = list("Norvane, Oakhollow, Elm & Ash, Brightwick, Ivarsson, Casa Lumo, UNO Living, Ødegård, Tessaro");
const MATERIALS = list("oak, brass, stainless steel, aluminium, bamboo, recycled plastic, ash, stoneware, iron, glass");
const COLOURS = list("green, white, black, navy blue, orange, ivory, grey, red, olive, natural");
const COUNTRIES = list("Portugal, Denmark, Vietnam, Italy, United Kingdom, Netherlands, India, Poland, Mexico");
const HEADER = list(
  "sku, name, category, brand, price_eur, weight, width_cm, material, colour, waterproof, release_date, country_of_origin",
);
/** A tenth of all cells, none of them among the first two columns. */
const EMPTY = (0.1 * HEADER.length) / (HEADER.length - 2);
const BLOCK = 1000;
const PEER_ROWS = 32 * availableParallelism();

/** A block's rows depend on its number alone, so that blocks can be made in any order. */
function blockOf(block: number, rows: number, isLater: boolean): string[][] {
  const random = new Random(`catalogue ${block}`);
  return Array.from({ length: Math.min(BLOCK, rows - block * BLOCK) }, (_, offset) => {
    const { category, kind } = random.pick(GOODS);
    const grams = random.between(80, 24_000);
    const facts = [
      category,
      random.pick(BRANDS),
      `${random.between(4, 1400)}.${random.pick(["00", "50", "90", "99"])}`,
      grams < 1000 ? `${grams} g` : `${(grams / 1000).toFixed(1)} kg`,
      String(random.between(8, 220)),
      random.pick(MATERIALS),
      random.pick(COLOURS),
      random.pick(["yes", "no"]),
      new Date(Date.UTC(2015, 0, random.between(1, 3650))).toISOString().slice(0, 10),
      random.pick(COUNTRIES),
    ].map((cell) => (random.chance(EMPTY) ? "" : cell));
    if (isLater && offset % 100 === 0) facts[2] = "3.25";
    const name = `${random.pick(RANGES)} ${random.pick(EDITIONS)} ${kind}`;
    const model = random.chance(0.5) ? ` ${random.pick("ACEKMX")}${random.between(10, 990)}` : "";
    return [`${kind[0]}-${String(block * BLOCK + offset).padStart(7, "0")}`, name + model, ...facts];
  });
}

function save(file: string, rows: number, isLater = false): void {
  writeFileSync(file, `${HEADER.join()}\r\n`);
  const blocks = [...Array(Math.ceil(rows / BLOCK)).keys()];
  for (const block of isLater ? blocks.reverse() : blocks) {
    const own = blockOf(block, rows, isLater);
    appendFileSync(file, `${Papa.unparse(isLater ? own.reverse() : own)}\r\n`);
  }
}

/** Its results are as long as real ones. */
const NO_MODEL = `async () => ({
  model: { digest: "none" },
  close: async () => {},
  async kgToText(request) {
    const triples = request.triples.filter((it) => it.object).map((it, inputIndex) => {
      const { subject, predicate, object, id, subjectId, predicateId } = it;
      const reading = "The " + predicate + " of " + subject + " is " + object + ".";
      return { subject, predicate, object, id, subjectId, predicateId, inputIndex, reading, stated: true, confidence: 0.99 };
    });
    const sentences = triples.map(({ reading }, index) =>
      ({ text: reading, start: 0, end: reading.length, triples: [index], supported: true, writer: "template" }));
    const text = sentences.map((it) => it.text).join(" ");
    return { text, sentences, verified: true, triples, faults: [], unsupported: [], skipped: [], warnings: [] };
  },
})`;

const script = (costFile: string, hasModel: boolean) => `
  const { run } = await import(${JSON.stringify(pathToFileURL(packagePath("dist/cli/program.js")))});
  await run(process.argv.slice(2), ${hasModel ? "undefined" : NO_MODEL});
  (await import("node:fs")).writeFileSync(${JSON.stringify(costFile)}, JSON.stringify(process.resourceUsage()));`;

/** Of a process and all below it, since the models run in processes of their own. */
function residentKilobytes(root: number): number {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const processes = table.map((line) => line.trim().split(/\s+/).map(Number) as [number, number, number]);
  const sum = (id: number): number =>
    processes.reduce((total, [own, parent, size]) => total + (own === id ? size : parent === id ? sum(own) : 0), 0);
  return sum(root);
}

async function measure(folder: string, args: string[], hasModel: boolean) {
  const [costFile, program] = [join(folder, "cost.json"), join(folder, "run.mjs")];
  writeFileSync(program, script(costFile, hasModel));
  const started = performance.now();
  const child = spawn(process.execPath, [program, ...args], { stdio: ["ignore", "pipe", "inherit"] });
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, residentKilobytes(child.pid!))), 1000);
  const [output] = await Promise.all([text(child.stdout), once(child, "exit")]).finally(() => clearInterval(watch));
  const seconds = (performance.now() - started) / 1000;
  const { records, verified, failed, kept, changes } = JSON.parse(output);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(costFile, "utf8"));
  return {
    ...{ records, verified, failed, kept, changed: changes.changed },
    seconds: Number(seconds.toFixed(1)),
    rowsPerSecond: Math.round(records / seconds),
    mainProcessCpuMsPerRow: Number(((userCPUTime + systemCPUTime) / 1000 / records).toFixed(3)),
    peakMegabytes: Math.round(Math.max(peak, maxRSS) / 1024),
  };
}

/** CTranslate2's unchecked rate on the first rows, each one prompt, with a worker for each core. */
async function peerRowsPerSecond(): Promise<number> {
  const plain = new Templates(readPrompts("plain"));
  const prompts = blockOf(0, PEER_ROWS, false).map(([, name = "", ...cells]) =>
    plain.source(cells.flatMap((cell, column) => (cell ? factOf([name, HEADER[column + 2]!, cell]) : []))),
  );
  const peer = (await preparePeer()).start(availableParallelism(), 1);
  await peer.write(prompts.slice(0, 1), 1);
  const { milliseconds } = await peer.write(prompts, 32);
  peer.stop();
  return Number(((1000 * PEER_ROWS) / milliseconds).toFixed(2));
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "no-model": { type: "boolean" },
    peer: { type: "boolean" },
    out: { type: "string", default: "copy.csv" },
    save: { type: "string" },
  },
});
const rows = /^\d+$/.test(positionals[0] ?? "") ? Number(positionals.shift()) : 100_000;
if (values.save) save(values.save, rows);
else {
  const folder = mkdtempSync(join(tmpdir(), "graphtell-bench-"));
  try {
    const [file, out] = [join(folder, "catalogue.csv"), join(folder, values.out)];
    const args = ["text", file, "--per-entity", "--id-column", "sku", "--out", out, "--json", ...positionals];
    console.log(`${cpus()[0]?.model}, ${cpus().length} cores`);
    for (const run of ["first", "update"]) {
      save(file, rows, run === "update");
      console.log({ run, ...(await measure(folder, args, !values["no-model"])) });
    }
    if (values.peer) console.log({ run: "CTranslate2, unchecked", rowsPerSecond: await peerRowsPerSecond() });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
