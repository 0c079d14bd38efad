import fc from "fast-check";
import { expect, test } from "vitest";
import { Mentions } from "../../../src/facts/text/mentions.js";

test.each([
  ["1500", "It is 1,500 long."],
  ["1500.0", "It is 1500 long."],
  ["June 17, 1894", "It opened on the 17th of June 1894."],
  ["June 17, 1894", "It opened on 1894-06-17."],
  ["June 17, 1894", "It opened on 17/06/1894."],
  ["1894", "It opened on 17 June 1894."],
  ["412.7 kg", "It weighs 412.7 kilograms."],
  ["18.2 km/s", "It flies at 18.2 kilometres per second."],
  ["89.90 EUR", "It costs €89.90."],
  ["-63.5 °C", "It stands minus 63.5 degrees Celsius."],
  ["5", "It has five."],
  ["A.S. Roma", "AS Roma's ground"],
  ["Lee County, Alabama", "Lee County is in Alabama."],
  ["Italy", "an Italian dish"],
  ["almond", "It contains almonds."],
  ["17.8", "it is 17 . 8 long ."],
  ["35000000", "It cost 35 million."],
  ["441,000", "It is 4.41e5 long."],
  ["June 17, 1894", "It opened on June 17 (1894)."],
  ["$1,250,000", "It cost $1.25m."],
  ["320 MW", "It yields 320 megawatts."],
  ["58.3 km²", "It covers 58.3 square kilometres."],
  ["799 NOK", "It costs NOK 799."],
  ["2.50 kg", "It weighs 2.5 kg."],
  ["45", "It takes forty-five."],
  ["15:00", "It opens at 3 p.m. sharp."],
  ["female", "She sings."],
  ["?", "The mark is ?."],
])("%s is found in: %s", (value, text) => {
  expect(new Mentions(text).has(value)).toBe(true);
});

test.each([
  ["Paris", "a comparison"],
  ["15", "It has 1 5."],
  ["500", "It is 1,500 long."],
  ["-4.2", "It earned 4.2."],
  ["2.10", "version 2.1"],
  ["007", "agent 7"],
  ["9007199254740993", "9007199254740992"],
  ["March 4, 1991", "on April 3, 1991"],
  ["March 4, 1991", "on 03/04/1991"],
  ["412.7 kg", "It weighs 412.7 pounds, and 5 kg more."],
  ["5 mW", "It draws 5 MW."],
  ["5 MW", "It draws 5 milliwatts."],
  ["100 MB", "It holds 100 Mb."],
  ["35 million", "It cost 35 billion."],
  ["35", "It cost 35 million."],
  ["4.41", "It is 4.41e5 long."],
  ["15:00", "It opens at 3 a.m. sharp."],
  ["C++", "It is written in C."],
  ["BBB-", "It is rated BBB."],
  ["Serie A", "It plays in Serie B."],
  ["Vorquell", "Vorquill"],
  ["Austria", "an Australian"],
  ["Peanuts (traces)", "It contains peanuts."],
])("%s is not found in: %s", (value, text) => {
  expect(new Mentions(text).has(value)).toBe(false);
});

test.each([
  ["Big Hero 6 (film)", "Big Hero 6 is long.", true],
  ["President of Turkey", "Turkey's President spoke.", true],
  ["Order PO-77", "Orders PO-77 and PO-78 are late.", true],
  ["45 dB", "It makes 45 decibels.", true],
  ["oak veneer", "It is veneered.", true],
  ["President of Turkey", "The President of Greece spoke.", false],
  ["Order PO-77", "Order PO-78 is late.", false],
  ["gravelpy", "It imports gravelpi.", false],
  ["45 kg", "It weighs 45 pounds.", false],
])("whether the core of %s is in %j: %s", (value, text, isThere) => {
  expect(new Mentions(text).hasCore(value)).toBe(isThere);
});

test("one of many addresses that begin alike is told from the rest", () => {
  const address = (n) => `https://example.com/${"catalogue/".repeat(8)}item/${n}`;
  const mentions = new Mentions(Array.from({ length: 40 }, (_, n) => address(2 * n)).join(" "));
  expect([10, 11].map((n) => mentions.whole(address(n)).length)).toEqual([1, 0]);
});

test("any value is found where it stands letter for letter", () => {
  const value = fc.oneof(fc.string({ minLength: 1 }), fc.string({ unit: "grapheme", minLength: 1 }));
  fc.assert(
    fc.property(value, (text) => {
      fc.pre(text.trim() !== "");
      expect(new Mentions(`Its mark is ${text.trim()} and so on.`).has(text.trim())).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
