import { expect, test } from "vitest";
import { codes, lines, read } from "./support.js";

const snak = (type, value) => ({ snaktype: "value", datavalue: { type, value } });
const item = (id) => snak("wikibase-entityid", { id });
const time = (date, precision = 9) => snak("time", { time: `${date}T00:00:00Z`, precision });
const amount = (number, unit = "1") => snak("quantity", { amount: number, unit });
const claim = (mainsnak, more = {}) => ({ mainsnak, rank: "normal", ...more });
const LABELS = { P1: "has", Q2: "Al", Q3: "Bo", Q9: "furlong" };
const entity = (claims) => ({ id: "Q1", labels: { en: { value: "Norvale" } }, aliases: [], claims });
const town = (claims, options?) =>
  read("a.json", { entities: { Q1: entity({ P1: claims }) } }, { labels: LABELS, ...options });

test.each([
  [time("+1894-06-17", 11), "1894-06-17"],
  [time("+1894-06-00", 10), "June 1894"],
  [time("+1894-01-01", 9), "1894"],
  [time("+1894-00-00", 8), "1890s"],
  [time("+1300-00-00", 7), "13th century"],
  [time("-0753-00-00", 9), "753 BC"],
  [amount("+2.50", "http://www.wikidata.org/entity/Q712226"), "2.50 square kilometres"],
  [amount("+1", "http://www.wikidata.org/entity/Q9"), "1 furlong"],
  [snak("globecoordinate", { latitude: -33.5, longitude: 18.25 }), "33.5° S, 18.25° E"],
])("a value keeps its precision and unit (%#)", async (value, words) => {
  expect(lines(await town([claim(value)]))).toEqual([`Norvale | has | ${words}`]);
});

test("the best rank is kept with its id and qualifiers, and history only on request", async () => {
  const claims = [
    claim(item("Q2"), { id: "Q1$a", rank: "preferred", qualifiers: { P580: [time("+2009-00-00")] } }),
    claim(item("Q3"), { qualifiers: { P582: [time("+2009-00-00")] } }),
    claim(item("Q3")),
    claim(item("Q9"), { id: "Q1$d", rank: "deprecated" }),
  ];
  const graph = await town(claims);
  expect(graph.triples).toEqual([
    {
      ...{
        subject: "Norvale",
        predicate: "has",
        object: "Al",
        qualifiers: [{ predicate: "start time", object: "2009" }],
      },
      ...{ id: "Q1$a", subjectId: "Q1", predicateId: "P1", objectId: "Q2" },
    },
  ]);
  expect(graph.skipped).toMatchObject([{ code: "ended" }, { code: "outranked" }, { code: "deprecated", id: "Q1$d" }]);
  expect((await town(claims, { all: true })).triples.map(({ object }) => object)).toEqual(["Al", "Bo", "Bo"]);
});

test("of a series the last is kept, and an end still to come has not ended", async () => {
  const counts = [2020, 1990].map((year) =>
    claim(amount(`+${year}0`), { qualifiers: { P585: [time(`+${year}-00-00`)] } }),
  );
  expect(lines(await town(counts))).toEqual(["Norvale | has | 20200 (point in time: 2020)"]);
  expect((await town([claim(item("Q2"), { qualifiers: { P582: [time("+2999-00-00")] } })])).triples).toHaveLength(1);
});

test("a claim goes if its unit or a restriction on it has no name", async () => {
  const graph = await town([
    claim(item("Q2")),
    claim(amount("+5", "http://www.wikidata.org/entity/Q8")),
    claim(item("Q3"), { qualifiers: { P518: [item("Q8")] } }),
    claim({ snaktype: "somevalue" }),
  ]);
  expect([lines(graph), codes(graph)]).toEqual([["Norvale | has | Al"], ["no_value", "opaque_id"]]);
});

test("a long list is abridged unless it is asked for", async () => {
  const ids = Array.from({ length: 12 }, (_, index) => `Q10${index}`);
  const labels = { ...LABELS, ...Object.fromEntries(ids.map((id) => [id, `Town ${id.slice(3)}`])) };
  const claims = ids.map((id) => claim(item(id)));
  expect((await town(claims, { labels })).triples).toHaveLength(5);
  expect((await town(claims, { labels, include: ["P1"] })).triples).toHaveLength(12);
});

test("entities in the same file lend their labels", async () => {
  const named = (id, value) => ({ id, labels: { en: { value } } });
  const graph = await read("a.json", [entity({ P1: [claim(item("Q2"))] }), named("P1", "mayor"), named("Q2", "Al")]);
  expect(lines(graph)).toEqual(["Norvale | mayor | Al"]);
});

test("a malformed claim is refused at its place", async () => {
  await expect(town([{ rank: "normal" }])).rejects.toThrow("claims.P1[0].mainsnak is missing");
});

test("a short item is told whole", async () => {
  const graph = await town(["a", "b", "c", "d"].map((code) => claim(snak("string", code))));
  expect(graph.triples).toHaveLength(4);
});

test("even a short item opens with what it is, and its references are counted", async () => {
  const claims = { P1: [claim(item("Q2"), { references: [{}, {}] })], P31: [claim(item("Q4"))] };
  const graph = await read("a.json", entity(claims), { labels: { ...LABELS, P31: "instance of", Q4: "town" } });
  expect(graph.triples.map(({ object }) => object)).toEqual(["town", "Al"]);
  expect(graph.skipped).toMatchObject([{ code: "metadata", what: "Norvale: references (2)" }]);
});

test("the REST API's statements are read", async () => {
  const stating = (id, type, content) => ({ property: { id, data_type: type }, value: { type: "value", content } });
  const since = stating("P580", "time", { time: "+2009-00-00T00:00:00Z", precision: 9 });
  const statements = { P1: [{ ...stating("P1", "wikibase-item", "Q2"), rank: "normal", qualifiers: [since] }] };
  const graph = await read("a.json", { id: "Q1", labels: { en: "Norvale" }, statements }, { labels: LABELS });
  expect(lines(graph)).toEqual(["Norvale | has | Al (start time: 2009)"]);
});
