/**
 * How many of a batch's texts `verify` accepts, reading each whole with its true values. It prints the others.
 * Usage: tsx bench/agreement.ts RESULTS.jsonl [COUNT]
 */
import { readFileSync } from "node:fs";
import PQueue from "p-queue";
import { createEngine } from "../src/index.js";
import { spread } from "../src/lab/corpora/spread.js";

const [file = "", count = "1000"] = process.argv.slice(2);
const lines = readFileSync(file, "utf8").trim().split("\n");
const results = spread(lines, Number(count)).map((line) => JSON.parse(line));
const engine = await createEngine();
const verdicts = await new PQueue({ concurrency: 8 }).addAll(
  results.map(({ text, triples }) => async () => {
    const given = triples.map(({ subject, predicate, predicateId, object }: Record<string, string>) => ({
      subject,
      predicate,
      predicateId,
      object,
    }));
    const { verified, faults } = await engine.verify({ text, triples: given });
    if (!verified) console.log(`${text}\n  ${faults.map(({ message }) => message).join("\n  ")}`);
    return verified;
  }),
);
await engine.close();
console.log(`${verdicts.filter(Boolean).length} of ${verdicts.length} are accepted.`);
