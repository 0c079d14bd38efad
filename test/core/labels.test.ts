import { expect, test } from "vitest";
import { looksWiki, predicateWords, spoken, wikiName } from "../../src/core/language/labels.js";

test.each([
  ["birthPlace", "birth place"],
  ["birth_place", "birth place"],
  ["BIRTH_PLACE", "birth place"],
  ["Birth Place", "birth place"],
  ["KNOWS", "knows"],
  ["isPartOf", "is part of"],
  ["heightInMetres", "height in metres"],
  ["IATA_Location_Identifier", "IATA location identifier"],
  ["hasISBNNumber", "has ISBN number"],
  ["1st_runway_LengthFeet", "1st runway length feet"],
  ["pH", "pH"],
])("the predicate %s is worded as %s", (predicate, words) => {
  expect(predicateWords(predicate)).toBe(words);
});

test.each([
  ["Alan_Bean", "Alan Bean"],
  ['"The "Old Candle""', 'The "Old Candle"'],
  ['"Paris"@en', "Paris"],
  ["https://example.org/a_b", "https://example.org/a_b"],
])("the wiki name %s reads as %s", (value, name) => {
  expect(wikiName(value)).toBe(name);
});

test("only a capitalised word joined by an underscore looks like a wiki title", () => {
  expect(["Alan_Bean", "Aarhus,_Denmark", "A.S._Roma", "Apollo_12"].filter(looksWiki)).toHaveLength(4);
  expect(["fast_lru", "BV_0042-x7", "MAX_SIZE", "https://example.org/Alan_Bean"].filter(looksWiki)).toEqual([]);
});

test.each([
  ["1894-06-17", "June 17, 1894"],
  ["2022-01-01T00:00:00Z", "January 1, 2022"],
  ["2022-13-01", "2022-13-01"],
  ["17.28 (centimetres)", "17.28 centimetres"],
  ["007", "007"],
])("the value %s is spoken as %s", (value, words) => {
  expect(spoken(value)).toBe(words);
});
