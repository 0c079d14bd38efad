import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { create, extract } from "tar";
import { afterAll, expect, test } from "vitest";
import { readWebnlg } from "../../../src/lab/corpora/webnlg.js";
import { needShared } from "../../support/shared.js";

const root = mkdtempSync(join(tmpdir(), "graphtell-corpus-"));
afterAll(() => rmSync(root, { recursive: true }));

function folderOf(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(root, "files-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const xml = (subject: string, lex = "<lex>A text.</lex>") => `<?xml version="1.0"?>
<benchmark><entries><entry category="City" eid="Id1">
  <originaltripleset><otriple>Not | the | input</otriple></originaltripleset>
  <modifiedtripleset><mtriple>${subject} | areaCode | 007</mtriple></modifiedtripleset>
  ${lex}
</entry></entries></benchmark>`;

const subjects = async (...args: Parameters<typeof readWebnlg>) =>
  (await readWebnlg(...args)).entries.map(({ triples }) => triples[0][0]);

test("an entry is its modified triples and its English texts, as written", async () => {
  const lex = '<lex lang="">1.50</lex><lex lang="ru">Текст.</lex><lex/><lex>Caf&#233; &amp;amp; &lt;b&gt;</lex>';
  const corpus = await readWebnlg(join(folderOf({ "a.xml": xml("&quot;A|B&quot;", lex) }), "a.xml"));
  expect(corpus).toEqual({
    release: null,
    split: null,
    entries: [
      {
        key: "a.xml#1",
        category: "City",
        triples: [['"A|B"', "areaCode", "007"]],
        references: ["1.50", "Café &amp; <b>"],
      },
    ],
  });
});

test("an enriched text keeps its grouping, empty sentences included", async () => {
  const sorted =
    "<sortedtripleset><sentence/><sentence><striple>A | areaCode | 007</striple></sentence></sortedtripleset>";
  const lex = `<lex>${sorted}<text>Hello. A is 007.</text><template>x</template></lex><lex><text>Bare.</text></lex>`;
  const [entry] = (await readWebnlg(folderOf({ "a.xml": xml("A", lex) }))).entries;
  expect(entry.references).toEqual(["Hello. A is 007.", "Bare."]);
  expect(entry.groupings).toEqual([[[], [["A", "areaCode", "007"]]], null]);
});

test("a folder, a .tar.gz and a .zip give the same entries, in code point order", async () => {
  const files = {
    "r/test/2triples/A.xml": xml("third"),
    "r/test/1triples/a.xml": xml("second"),
    "r/test/1triples/B.xml": xml("first"),
    "r/test/1triples/._B.xml": "resource fork",
    "r/dev/1triples/A.xml": xml("dev"),
  };
  const folder = folderOf(files);
  await create({ file: `${folder}.tar.gz`, gzip: true, cwd: folder }, ["."]);
  writeFileSync(
    `${folder}.zip`,
    zipSync(Object.fromEntries(Object.entries(files).map(([k, v]) => [k, Buffer.from(v)]))),
  );
  for (const path of [folder, `${folder}.tar.gz`, `${folder}.zip`]) {
    expect(await subjects(path)).toEqual(["first", "second", "third"]);
    expect(await subjects(path, "dev")).toEqual(["dev"]);
    await expect(readWebnlg(path, "train")).rejects.toThrow("no train split, only test and dev");
  }
  expect(await subjects(join(folder, "r/dev"))).toEqual(["dev"]);
});

test("a test folder's extracts and a release's translation are left out", async () => {
  const folder = folderOf({
    "2017/test/testdata_no_lex.xml": xml("inputs", ""),
    "2017/test/testdata_unseen_with_lex.xml": xml("unseen"),
    "2017/test/testdata_with_lex.xml": xml("whole"),
    "v3/en/test/rdf-to-text-generation-test-data-with-refs-en.xml": xml("english"),
    "v3/en/test/rdf-to-text-generation-test-data-without-refs-en.xml": xml("inputs", ""),
    "v3/en/test/semantic-parsing-test-data-with-refs-en.xml": xml("parsing"),
    "v3/ru/test/rdf-to-text-generation-test-data-with-refs-ru.xml": xml("russian"),
  });
  expect(await subjects(join(folder, "2017"))).toEqual(["whole"]);
  expect(await subjects(join(folder, "2017/test/testdata_unseen_with_lex.xml"))).toEqual(["unseen"]);
  expect(await subjects(join(folder, "v3"))).toEqual(["english"]);
  await expect(readWebnlg(join(folder, "v3/ru"))).rejects.toThrow("only the English");
  await expect(readWebnlg(folder)).rejects.toThrow("several releases (2017, v3/en)");
});

test.for([
  ["a byte-order mark and CRLF", Buffer.from(`\ufeff${xml("Zoë").replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\ufeff${xml("Zoë")}`, "utf16le")],
])("a file saved with %s reads the same", async ([, bytes]) => {
  expect(await subjects(folderOf({ "a.xml": bytes }))).toEqual(["Zoë"]);
});

test.for([
  ["a.xml", xml("A").slice(0, -30), /a\.xml/],
  ["a.xml", "<html></html>", /no <benchmark>/],
  ["a.xml", xml("A | B"), /a\.xml#1 has "A \| B \| areaCode \| 007"/],
  ["a.xml", Buffer.from(xml("Zoë"), "latin1"), /utf-8/i],
  ["a.tar.gz", "not an archive", /a\.tar\.gz/],
  ["a.zip", "not an archive", /a\.zip/],
])("a damaged %s is refused, by name (%#)", async ([name, content, message]) => {
  const reading = readWebnlg(join(folderOf({ [name]: content }), name));
  await expect(reading).rejects.toMatchObject({ code: "invalid_file", message: expect.stringMatching(message) });
});

test.for([
  ["release_v2_constrained.tar.gz", "v2-constrained", "constrained-test"],
  ["webnlg_challenge_2017.tar.gz", "2017", "webnlg2017-test"],
])(
  "%s has the test references that the papers score against, in order",
  async ([archive, release, folder], context) => {
    const corpus = await readWebnlg(needShared(context, `data/webnlg/${archive}`));
    const expected = readFileSync(needShared(context, `data/metrics/${folder}/refs.txt`), "utf8");
    expect(corpus).toMatchObject({ release, split: "test" });
    expect(corpus.entries.map(({ references }) => references.join("\n")).join("\n\n")).toBe(expected.trimEnd());
  },
);

test("the 2017 test is recognised under any name, as 971 seen entries and then 891 unseen", async (context) => {
  const cwd = folderOf({});
  const filter = (name: string) => name.endsWith("testdata_with_lex.xml");
  await extract({ file: needShared(context, "data/webnlg/webnlg_challenge_2017.tar.gz"), cwd, filter, strip: 2 });
  const renamed = folderOf({ "mine.xml": readFileSync(join(cwd, "testdata_with_lex.xml")) });
  const { entries, ...identity } = await readWebnlg(renamed);
  expect(identity).toEqual({ release: "2017", split: "test" });
  expect(entries.map(({ seen }) => seen)).toEqual([...Array(971).fill(true), ...Array(891).fill(false)]);
  await expect(readWebnlg(renamed, "dev")).rejects.toThrow("is the test split of 2017");
});
