/** How often the linker agrees with the enriched WebNLG corpus. Usage: tsx bench/linker.ts ENRICHED [train|dev] */
import { readWebnlg } from "../src/lab/corpora/webnlg.js";
import { Passage } from "../src/facts/text/passage.js";
import { factOf } from "../src/facts/wording/fact-of.js";

export async function linkerAgreement(path: string, split: "train" | "dev") {
  const counts = { texts: 0, triples: 0, agreed: 0 };
  for (const entry of (await readWebnlg(path, split)).entries) {
    const keys = entry.triples.map(String);
    entry.references.forEach((text, index) => {
      const groups = (entry.groupings?.[index] ?? []).map((group) => group.map(String));
      const usesEachOnce = groups.flat().sort().join() === keys.toSorted().join();
      if (!usesEachOnce || groups.filter((group) => group.length > 0).length < 2) return;
      counts.texts++;
      counts.triples += keys.length;
      new Passage(
        text,
        entry.triples.map((triple) => factOf([...triple], "wiki")),
      )
        .link()
        .forEach(({ facts }, sentence) => {
          counts.agreed += facts.filter((fact) => groups[sentence]?.includes(keys[fact]!)).length;
        });
    });
  }
  return { ...counts, share: counts.agreed / counts.triples };
}

if (process.argv[1] === import.meta.filename) {
  console.log(await linkerAgreement(process.argv[2]!, process.argv[3] === "train" ? "train" : "dev"));
}
