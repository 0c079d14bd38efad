import { expect, test } from "vitest";
import { Cast } from "../../../src/facts/draft/cast.js";
import { allExamples, keyOf } from "../../../src/facts/phrases/book.js";
import { asList } from "../../../src/facts/phrases/cell-list.js";
import { formOf } from "../../../src/facts/phrases/forms.js";
import { phrasingOf } from "../../../src/facts/phrases/phrasing.js";
import { prepare } from "../../../src/facts/prepare.js";

function bestFor(subject, cells) {
  const { facts } = prepare({ triples: Object.entries(cells).map(([column, value]) => [subject, column, value]) });
  return phrasingOf(facts[0], facts[0].frame, new Cast(facts).endsOf(facts[0])).clauses[0]?.[0];
}

test.each([
  ["Salt Hours", { author: "Ida Roe", pages: 300 }, /^(?:was written|is) by _$/],
  ["Brisa Kettle", { "Origin Country Name": "Poland", price: "£39" }, /^(?:comes from|(?:is|was) made in|is from) _$/],
  ["Ember Salvia", { flower_colour: "red", soil: "loam" }, /^has _ flowers$/],
  ["Orla Desk", { zorble_material: "oak" }, /^has an? _ zorble$/],
])("%s, with %j, is put as %s", (subject, cells, clause) => expect(bestFor(subject, cells)).toMatch(clause));

test("a place that is in another is not put as one that is on another", () => {
  expect(bestFor("Orm Mill", { "located in": "Kouvola" })).toMatch(/ in _$/);
});

test("a value stands bare only where an example shows that it names its attribute", () => {
  expect(bestFor("Orla Desk", { colour: "subtle", price: "£39" })).not.toBe("is _");
});

test("a person who gave is not told as a gift", () => {
  expect(bestFor("Ida Roe", { donated_to: "Orm Hospice", born: 1950 }) ?? "=").not.toMatch(/^was /);
});

test.each(
  Object.entries({
    ...{ "1987": "year", "May 4, 2031": "late", "c. 1520": "date", "07:45": "time", "€9.50": "money" },
    ...{
      "4.5 kg": "amount",
      "61.06° N, 26.64° E": "amount",
      "48,200": "number",
      "AB-12": "code",
      Welsh: "people",
      Oslo: "name",
    },
    ...{ waterproof: "adjective", "seed drill": "noun", almonds: "plural", "by post": "adverbial" },
  }),
)("%s has the form %s", (value, form) => expect(formOf(value)).toBe(form));

test("each clause has its value once, or a flag's none", () => {
  const faulty = allExamples().filter(({ frame, clauses }) =>
    clauses.some((clause) => clause !== "=" && clause.split("_").length !== frame.split("{object}").length),
  );
  expect(faulty).toEqual([]);
});

test("the phrasebook's readings are today's, or else bench/phrases.ts must be run", () => {
  const sample = allExamples().filter(({ frame }, index) => index % 40 === 0 && frame.startsWith("The "));
  const stale = sample.filter(({ subject, predicate, given, key }) => {
    const [fact] = prepare({ triples: [[subject.name, predicate, given]] }).facts;
    return keyOf(fact.frame, fact.object) !== key;
  });
  expect(stale).toEqual([]);
});

test.each([
  ["allergens", "oats;milk;soy", "oats, milk and soy"],
  ["language", "French, Latin", "French and Latin"],
  ["guests", "Ida Roe, Tam Lund, Una Pell", "Ida Roe, Tam Lund and Una Pell"],
  ["authors", "Roe, Ida; Hale, Tom", undefined],
  ["ingredient", "tomatoes, canned", undefined],
  ["diagnosis", "diabetes, type 2", undefined],
  ["authors", "Roe, Ida", undefined],
  ["address", "unit four, mill lane", undefined],
  ["headquarters", "San Antonio, New Mexico", undefined],
  ["care", "wash cold, do not bleach", undefined],
  ["price", "1,200", undefined],
])("under %s, the cell %s is the list %s", (predicate, object, list) =>
  expect(asList({ subject: "Orla", predicate, object })).toBe(list),
);

test("a denied list denies each of its items", () => {
  const [fact] = prepare({ triples: [["Orla", "does not contain", "nuts, eggs"]] }).facts;
  expect(asList(fact)).toBe("nuts or eggs");
});
