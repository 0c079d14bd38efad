/**
 * Has each model write the same WebNLG dev entries, and prints the texts and a row of measures for each.
 * Usage: tsx bench/backends.ts WEBNLG ENTRIES MODEL...
 */
import { spread } from "../src/lab/corpora/spread.js";
import { readWebnlg } from "../src/lab/corpora/webnlg.js";
import { createEngine, type KgToTextResult, score } from "../src/index.js";

const [data, count, ...models] = process.argv.slice(2);
if (!data || !(Number(count) > 0) || models.length === 0) throw new Error("Give WEBNLG ENTRIES MODEL...");
const entries = spread((await readWebnlg(data, "dev")).entries, Number(count));
const references = entries.map((entry) => entry.references);

async function write(model: string): Promise<KgToTextResult[]> {
  const engine = await createEngine({ model, threads: Number(process.env.GRAPHTELL_THREADS) || undefined });
  const results: KgToTextResult[] = [];
  try {
    for (const { triples } of entries) {
      const result = await engine.kgToText({ triples, names: "wiki" });
      const marked = result.sentences.map(({ writer, text }) => (writer === "model" ? text : `<${writer}> ${text}`));
      console.log(`${triples.map((triple) => triple.join(" | ")).join("; ")}`);
      console.log(`  ${result.verified ? "" : "(unverified) "}${marked.join(" ")}`);
      results.push(result);
    }
    return results;
  } finally {
    await engine.close();
  }
}

async function measure(results: KgToTextResult[]) {
  const { bleu, chrfpp } = await score({ hypotheses: results.map(({ text }) => text), references });
  const triples = { model: 0, repair: 0, template: 0 };
  for (const sentence of results.flatMap(({ sentences }) => sentences))
    triples[sentence.writer] += sentence.triples.length;
  return {
    bleu: `${bleu.score.toFixed(1)} (${bleu.interval.map((end) => end.toFixed(1)).join(" to ")})`,
    chrfpp: chrfpp.score.toFixed(1),
    verified: `${results.filter(({ verified }) => verified).length} of ${results.length}`,
    ...triples,
  };
}

const rows: Record<string, object> = {};
for (const model of models) rows[model] = await measure(await write(model));
console.log("The last three columns count triples, by what wrote their sentence.");
console.table(rows);
