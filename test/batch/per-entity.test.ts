import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, onTestFinished, test } from "vitest";
import { writePerEntity } from "../../src/batch/per-entity.js";
import { JobResultLine } from "../../src/core/jobs.js";
import { packagePath } from "../../src/core/package.js";
import { spellings, useSpellings } from "../../src/core/spelling.js";
import { jsonLines, linesOf } from "../jobs/support.js";
import { tempFile } from "../support/temp-file.js";
import { watchedEngine } from "../support/watched-engine.js";

/** A function that saves its text as the input, and brings one output up to date with it. */
function project(input, output = "texts.jsonl", shared = {}) {
  const path = tempFile(input);
  const out = join(dirname(path), output);
  return async (text, request = {}, options = {}) => {
    writeFileSync(path, [text].flat().join("\n"));
    const asked = [];
    const engine = await watchedEngine((it) => asked.push(it));
    const summary = await writePerEntity(engine, path, { out, ...shared, ...request }, options);
    const lines = linesOf(out.replace(/\.csv$/, ".csv.jsonl"));
    return {
      ...{ summary, lines, out, asked: asked.map(({ about, triples }) => about ?? triples[0].subjectId) },
      texts: Object.fromEntries(lines.map(({ id, text, error }) => [id, text ?? error.message])),
      changes: linesOf(summary.changes.file).map(({ id, change }) => `${change} ${id}`),
      rows: Papa.parse(readFileSync(out, "utf8"), { skipEmptyLines: true }).data,
    };
  };
}
const stated = ({ triples }) => triples.map(({ subject, predicate, object }) => `${subject}|${predicate}|${object}`);

const HEADER = "id,name,material,colour";
const [LAMP, CHAIR, MUG] = ["1,Lamp,brass,green", "2,Chair,oak,", "3,Mug,clay,blue"];

describe("a table", () => {
  test("each row gets a batch's line, in order, with no word of its empty cells", async () => {
    const { lines, summary } = await project("shop.csv")([HEADER, LAMP, CHAIR]);
    expect(lines.map((line) => JobResultLine.parse(line).id)).toEqual(["1", "2"]);
    expect(lines.map(stated)).toEqual([["Lamp|material|brass", "Lamp|colour|green"], ["Chair|material|oak"]]);
    expect(summary).toMatchObject({ records: 2, verified: 2, warned: 0, changes: { added: 2 } });
  });

  test("CSV is the table itself with a text column, in which no cell is a formula", async () => {
    const input = ["Prices", "name;text;margin", "Lamp;=1+1;-2,5", '@Desk;"a;\nb";-x', "Total;;7"];
    const { rows, out } = await project("shop.csv", "copy.csv")(input, { read: { format: "table" } });
    expect(rows).toEqual([
      ["name", "text", "margin", "text_2"],
      ["Lamp", "'=1+1", "-2,5", expect.stringContaining("Lamp")],
      ["'@Desk", "a;\nb", "'-x", expect.stringMatching(/^[^@].*Desk/)],
      ["Total", "", "7", ""],
    ]);
    expect(readFileSync(out, "utf8")).toMatch(/^\ufeffname;text;/);
  });

  test("rows with one id share a text wherever they stand, and namesakes stay apart", async () => {
    const input = [HEADER, LAMP, ",Mug,tin,", CHAIR, "1,Lamp,brass,red", ",Mug,clay,"];
    const { rows, lines, texts } = await project("shop.csv", "copy.csv")(input);
    expect(lines.map(({ id }) => id)).toEqual(["1", "Mug#2", "2", "Mug"]);
    expect(stated(lines[0])).toEqual(["Lamp|material|brass", "Lamp|colour|green", "Lamp|colour|red"]);
    expect(rows.slice(1).map((cells) => cells[4])).toEqual(["1", "Mug#2", "2", "1", "Mug"].map((id) => texts[id]));
  });

  test("a glossary's entry may name a column in which a row is empty", async () => {
    const glossary = { material: "{subject} is made of {object} in {colour}" };
    const { lines } = await project("shop.csv")([HEADER, LAMP, CHAIR, "4,Bin,tin,N/A"], { glossary });
    const readings = lines.map(({ triples }) => triples[0].reading);
    expect(readings).toEqual(["Lamp is made of brass in green.", "Chair is made of oak.", "Bin is made of tin."]);
  });

  test("a faulty row gets an error and keeps its place, and never another's text", async () => {
    const input = [HEADER, LAMP, "2,Chair,oak,red,extra", "3,Mug,clay,", "3,Cup,clay,", "4,Bin,,", ",,tin,red"];
    const { rows, texts } = await project("shop.csv", "copy.csv")(input);
    expect(rows.slice(1).map((cells) => [cells.length, cells[4] !== ""])).toEqual(
      [true, false, false, false, false, false].map((hasText) => [5, hasText]),
    );
    expect(Object.values(texts).join("\n")).toMatch(/line 6: nothing is left[^]*line 7: its name is empty/);
  });

  test("JSON records are rows, whatever keys each lacks", async () => {
    const records = [{ name: "Mug", colour: "blue" }, { name: "Lamp", material: "brass", colour: ["red", "green"] }]; // prettier-ignore
    for (const [name, text] of Object.entries({ "a.jsonl": jsonLines(records), "a.json": JSON.stringify(records) })) {
      const { rows } = await project(name, "copy.csv")(text);
      expect(rows.map((cells) => cells.slice(0, 3))).toEqual([
        ["name", "material", "colour"],
        ["Mug", "", "blue"],
        ["Lamp", "brass", '["red","green"]'],
      ]);
    }
  });

  test("a Parquet file's groups of rows are one table", async () => {
    const out = tempFile("texts.jsonl");
    await writePerEntity(await watchedEngine(() => {}), packagePath("test/fixtures/exports/grouped.parquet"), { out });
    expect(linesOf(out).flatMap(stated)).toEqual(
      ["Lamp", "Mug", "Jug", "Cup", "Bin"].map((it, n) => `${it}|stock|${n}`),
    );
  });

  test("the input, another's file and a misspelt filter are refused", async () => {
    await expect(project("shop.csv", "shop.csv")([HEADER, LAMP])).rejects.toThrow("is the input");
    await expect(project("shop.csv", "texts.txt")([HEADER, LAMP])).rejects.toThrow("ends in .jsonl or .csv");
    await expect(project("shop.csv")([HEADER, LAMP], { read: { include: ["color"] } })).rejects.toThrow("No predicate");
    for (const out of [tempFile("mine.csv", "sku,text\r\n1,Mine\r\n"), tempFile("mine.jsonl", '{"a": 1}\n')]) {
      const before = readFileSync(out, "utf8");
      await expect(project("shop.csv")([HEADER, LAMP], { out })).rejects.toThrow("was left as it is");
      expect(readFileSync(out, "utf8")).toBe(before);
    }
  });
});

describe("an update", () => {
  test.for(["texts.jsonl", "texts.csv"])("of %s writes only what changed, and lists it", async (out) => {
    const run = project("shop.csv", out);
    await run([HEADER, LAMP, CHAIR, MUG]);
    const input = [HEADER, "4,Bin,tin,", MUG, "1,Lamp,brass,red"];
    expect(await run(input)).toMatchObject({ asked: ["4", "1"], changes: ["added 4", "changed 1", "removed 2"] });
    expect(await run(input)).toMatchObject({ asked: [], changes: [], summary: { kept: 3 } });
  });

  test("a column that is left out may change freely", async () => {
    const run = project("shop.csv", "texts.csv", { read: { exclude: ["colour", "stock"] } });
    await run([HEADER, LAMP]);
    const { asked, changes, rows } = await run([`${HEADER},stock`, "1,Lamp,brass,red,7"]);
    expect([asked, changes, rows[1].slice(3, 5)]).toEqual([[], [], ["red", "7"]]);
  });

  test("a row that cannot be read costs no old text", async () => {
    const run = project("shop.csv");
    await run([HEADER, LAMP, CHAIR, MUG]);
    // The faulty row is on line 3, which is also its lost id.
    expect(await run([HEADER, LAMP, `${MUG},x`, CHAIR])).toMatchObject({ changes: [], summary: { retained: 1 } });
  });

  test("interrupted runs lose no work, even if the rows move, and the list starts from the last whole run", async () => {
    const run = project("shop.csv");
    const stopAfter = (count) => {
      const stop = new AbortController();
      return { signal: stop.signal, onProgress: (done) => done >= count && stop.abort(new Error("cut")) };
    };
    await expect(run([HEADER, LAMP, CHAIR, MUG], {}, stopAfter(1))).rejects.toThrow("cut");
    await expect(run([HEADER, LAMP, CHAIR, MUG], {}, stopAfter(2))).rejects.toThrow("cut");
    const { asked, changes, out } = await run([HEADER, MUG, CHAIR, LAMP]);
    expect([asked, changes]).toEqual([["3"], ["added 3", "added 2", "added 1"]]);
    expect(["next", "spare", "unfinished"].filter((it) => existsSync(`${out}.graphtell-${it}`))).toEqual([]);
  });

  const shuffled = (items) => fc.shuffledSubarray(items, { minLength: items.length });
  const term = (name) => `<http://example.org/${name}>`;
  const label = (node, name) => `${node} <http://www.w3.org/2000/01/rdf-schema#label> "${name}" .`;
  const type = (name) => `${term("Acme")} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> ${term(name)} .`;
  test.for([
    ["shop.csv", ["id,name,size,price"], ["1,Mug,small,4", "1,Mug,large,6", ",Cup,small,3", ",Cup,,2", "2,Jug,,9"]],
    ["shop.jsonl", [], ['{"name":"Mug","colour":"red"}', '{"name":"Jug","size":"big","colour":"tan"}', '{"name":"Cup","size":"low"}']], // prettier-ignore
    ["edges.csv", ["subject,predicate,object"], ["Bo,founded,Acme", "Al,founded,Acme", "Acme,seat,Oslo", "Al,age,40"]],
    [
      "graph.nt",
      [],
      [
        ...["Firm", "Maker", "Exporter"].map(type),
        ...["Al", "Bo"].map((name) => `${term(name)} ${term("founded")} ${term("Acme")} .`),
        ...["Acme", "Acme Works"].map((name) => label(term("Acme"), name)),
        ...["a", "b"].flatMap((it) => [
          `${term("Acme")} ${term("shop")} _:${it} .`,
          `_:${it} ${term("floor")} "${it}" .`,
        ]),
      ],
    ],
  ])("sorting %s changes nothing", async ([name, header, rows]) => {
    const run = project(name);
    const { texts } = await run([...header, ...rows]);
    const property = fc.asyncProperty(shuffled(rows), async (sorted) => {
      expect(await run([...header, ...sorted])).toMatchObject({ asked: [], changes: [], texts });
    });
    await fc.assert(property, { seed: 1, numRuns: 6 });
  });

  test("renumbered edges keep their texts, and are cited by their new ids", async () => {
    const run = project("edges.csv");
    const edges = (first) => ["id,subject,predicate,object", `${first},Al,founded,Acme`, "e5,Bo,age,40"];
    await run(edges("e1"));
    const { asked, changes, lines } = await run(edges("e9"));
    expect([asked, changes]).toEqual([[], ["metadata Al", "metadata Acme"]]);
    expect(lines.map(({ triples }) => triples[0].id)).toEqual(["e9", "e9", "e5"]);
  });
});

describe("a graph", () => {
  test("every entity gets a text, with the facts that point at it and their citations, and no value does", async () => {
    const values = ["type,Company", "founded,1999", "revenue,EUR 5 million", "listed,True", "colour,green"];
    const input = ["subject,predicate,object,source", "Al,founded,Acme,p. 4", "Acme,seat,Oslo,"];
    const { lines } = await project("edges.csv")([...input, ...values.map((it) => `Acme,${it},`)], {
      read: { citationColumns: ["source"] },
    });
    expect(lines.map(({ id }) => id)).toEqual(["Al", "Acme", "Oslo"]);
    expect(lines[1].triples.at(-1)).toMatchObject({ subject: "Al", citation: { source: "p. 4" }, stated: true });
    expect(stated(lines[2])).toEqual(["Acme|seat|Oslo"]);
  });

  test("a hub's chunks each name it, and a new fact rewrites few of them", async () => {
    const run = project("edges.csv", "texts.jsonl", { chunkSize: 6, check: false });
    const edges = Array.from({ length: 60 }, (_, index) => `Acme,patent number,${1000 + index * 2}`);
    const { lines } = await run(["subject,predicate,object", ...edges]);
    expect(lines.slice(0, 2).map(({ id }) => id)).toEqual(["Acme", "Acme (part 2)"]);
    expect(lines.flatMap(stated)).toEqual(edges.map((edge) => edge.replaceAll(",", "|")));
    expect(lines.filter(({ text, triples }) => triples.length > 6 || !text.includes("Acme"))).toEqual([]);
    const { asked } = await run(["subject,predicate,object", ...edges, "Acme,patent number,1003"]);
    expect(asked.length).toBeLessThanOrEqual(3);
  });
});

test("files that disagree on a field are settled by the library's option, and by no flag", async () => {
  const before = spellings();
  onTestFinished(() => useSpellings(before));
  useSpellings([]);
  const files = ["bdmg", "direct"].map((mode) => {
    const path = tempFile(`${mode}.json`);
    writeFileSync(path, JSON.stringify({ triples: [["Lamp", "material", "brass"]], mode }));
    return path;
  });
  const writing = writePerEntity(await watchedEngine(() => {}), files, { out: tempFile("texts.jsonl") });
  await expect(writing).rejects.toThrow("disagree on mode. Settle it with `mode`.");
});
