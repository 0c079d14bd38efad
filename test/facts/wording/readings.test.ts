import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readingOf } from "../../../src/facts/fact.js";
import { prepare } from "../../../src/facts/prepare.js";
import { qualified, readings } from "./support.js";

const reads = (rows: string) =>
  test.each(
    rows
      .trim()
      .split("\n")
      .map((row) => row.split("|").map((cell) => cell.trim())),
  )("%s | %s", (predicate, object, reading) => expect(readings([["Ash", predicate, object]])).toEqual([reading]));

describe("a catalogue's shorthand is spelt out", () =>
  reads(`
    fragrance_free | 1 | Ash is fragrance free.
    vegan | 0 | Ash is not vegan.
    oil_resistant | ✓ | Ash is oil resistant.
    On Display | N | Ash is not on display.
    grade | N | The grade of Ash is N.
    contains no | nuts | Ash contains no nuts.
    cook_time | PT1H30M | The cook time of Ash is 1 hour 30 minutes.
    place_made | Aldersea | Ash was made in Aldersea.
    sqft | 945 | The area of Ash is 945 sq ft.
    not_available_for_loan | true | Ash is not available for loan.
  `));

describe("a verb keeps its direction and its denial", () =>
  reads(`
    defeated | Birch | Ash defeated Birch.
    defeatedBy | Birch | Ash was defeated by Birch.
    BOUGHT | Birch | Ash bought Birch.
    sold | Birch | Ash sold Birch.
    underwent | Birch | Ash underwent Birch.
    OUTRANKS | Birch | Ash outranks Birch.
    licensed_under | MIT | Ash is licensed under MIT.
    resigned_from | Birch | Ash resigned from Birch.
    NOT_COMPATIBLE_WITH | Birch | Ash is not compatible with Birch.
    no_longer_ships_to | Peru | Ash no longer ships to Peru.
    holds_patent_on | Birch | Ash holds a patent on Birch.
    blocks_release_of | Birch | Ash blocks the release of Birch.
    stopped_using | Birch | Ash stopped using Birch.
    formerly_owned_by | Birch | Ash was formerly owned by Birch.`));

describe("a noun is the subject's, unless a preposition follows it", () =>
  reads(`
    coach | Birch | The coach of Ash is Birch.
    coach_of | Birch | Ash is the coach of Birch.
    APPRENTICE_OF | Birch | Ash is an apprentice of Birch.
    hasLandlord | Birch | Ash has Birch as the landlord.
    east_of | Birch | Ash is east of Birch.
    lighter_than | Birch | Ash is lighter than Birch.
    chromosome | 11 | The chromosome of Ash is 11.
    window_count | 11 | Ash has 11 windows.
    window_count | 1 | Ash has 1 window.
    trophies_won | 3 | The number of trophies won by Ash is 3.
    dns_zone | Birch | The DNS zone of Ash is Birch.`));

describe("a unit in the name joins the value", () =>
  reads(`
    unit_price_eur | 39.90 | The unit price of Ash is €39.90.
    Budget (USD) | 35000000 | The budget of Ash is $35 million.
    payloadKg | 18000 | The payload of Ash is 18,000 kg.
    Standby Power (mW) | 5 | The standby power of Ash is 5 mW.
    Peak Power (MW) | 5 | The peak power of Ash is 5 MW.
    humidity_pct | 63 | The humidity of Ash is 63%.
    wait_hours | 1 | The wait of Ash is 1 hour.
    payload_kg | 40 lb | The payload of Ash is 40 lb.`));

describe("dates are in words, and codes stay as they are", () =>
  reads(`
    founded | 1999 | Ash was founded in 1999.
    created_at | 2021-03-04 | Ash was created on March 4, 2021.
    last_seen | 2021-03-04T09:30:00Z | Ash was last seen on March 4, 2021 at 09:30 UTC.
    rent_due | 2031-03-04 | The rent of Ash is due on March 4, 2031.
    lease_expires | 2031 | The lease of Ash expires in 2031.
    batch_code | 2021-03-04 | The batch code of Ash is 2021-03-04.
    order_id | 4820017 | The order ID of Ash is 4820017.
    trim_colour | Sage Green | The trim colour of Ash is sage green.
    supplies_leather_for | Night Train | Ash supplies leather for Night Train.`));

describe("a flag is said in words", () =>
  reads(`
    is_coastal | true | Ash is coastal.
    is_smoker | false | Ash is not a smoker.
    In Stock | FALSE | Ash is not in stock.
    has_balcony | 0 | Ash does not have a balcony.
    accepts_cheques | no | Ash does not accept cheques.
    dogs_allowed | yes | Ash allows dogs.
    disk_encrypted | false | The disk of Ash is not encrypted.
    can_swim | false | Ash cannot swim.`));

describe("a vocabulary's term is known by its id or its words", () =>
  reads(`
    P19 | Oslo | Ash was born in Oslo.
    has cause | Birch | Ash is caused by Birch.
    owner of | Birch | Ash owns Birch.
    rdf:type | engineer | Ash is an engineer.
    http://www.w3.org/2004/02/skos/core#broader | Birch | Birch is a broader concept than Ash.`));

test("a label that the file gives outranks the id", () => {
  const triple = {
    subject: "Ash",
    predicate: "home port",
    predicateId: "http://www.wikidata.org/prop/direct/P19",
    object: "Oslo",
  };
  expect(readings([triple])).toEqual(["The home port of Ash is Oslo."]);
});

test("a reader's words are read as its id spells them", () => {
  const triple = { subject: "Ash", predicate: "services", predicateId: "SERVICES", object: "Birch" };
  expect(readings([triple])).toEqual(["Ash services Birch."]);
});

test("one of several values is not told as the only one", () => {
  const triples = ["Ida", "Tam"].map((name) => ["Ash", "trustee", name]);
  expect(readings(triples)).toEqual(["Ida is a trustee of Ash.", "Tam is a trustee of Ash."]);
});

test.each([
  ["acquired", { amount: "35000000 in USD", year: "2019" }, "Ash acquired Birch for $35 million in 2019."],
  ["WORKS_AT", { role: "nurse", from: "2010", to: "2014" }, "Ash worked at Birch as a nurse from 2010 to 2014."],
  ["advises", { since: "2019" }, "Ash has advised Birch since 2019."],
  ["lent_to", { amount_gbp: "450" }, "Ash lent £450 to Birch."],
  ["leases_from", { until: "2040" }, "Ash leases from Birch until 2040."],
  ["audits", { remote: "true" }, "Ash audits Birch (remote: true)."],
])("qualifiers of %s: %j", (predicate, qualifiers, reading) =>
  expect(readings([qualified("Ash", predicate, "Birch", qualifiers)])).toEqual([reading]),
);

test.each([
  [["Ash", "mentors", "Birch"], true],
  [["Ash", "sibling_of", "Birch"], false],
  [["Ash", "diagnosed_with", "Birch"], true],
  [["Ash", "height_cm", "171"], false],
  [{ subject: "Ash", predicate: "feeds", object: "Birch", symmetric: true }, false],
])("%j is reversible: %s", (triple, reversible) =>
  expect(prepare({ triples: [triple] }).facts[0].reversible).toBe(reversible),
);

test("any predicate gives a frame with each slot once, and a reading that holds the values", () => {
  const word = fc.oneof(
    fc.constantFrom(
      ..."is has not no longer of by to in per kg usd count owned will the {object} {0} $& (m) constructor __proto__".split(
        " ",
      ),
    ),
    fc.string({ minLength: 1, maxLength: 8 }),
  );
  const predicate = fc
    .tuple(fc.array(word, { minLength: 1, maxLength: 5 }), fc.constantFrom(" ", "_"))
    .map(([words, gap]) => words.join(gap))
    .filter((name) => /[^\s_]/.test(name));
  const value = fc.constantFrom("Zorn {subject} $&", "417", "1999", "true", "false");
  fc.assert(
    fc.property(predicate, value, predicate, value, (name, object, aside, detail) => {
      const [fact] = prepare({ triples: [qualified("Qix", name, object, { [aside]: detail })] }).facts;
      const slots = fact.frame.match(/\{[^{}]*\}/g).filter((slot) => slot !== "{object}" || !/true|false/.test(object));
      expect(slots.sort()).toEqual(/true|false/.test(object) ? ["{0}", "{subject}"] : ["{0}", "{object}", "{subject}"]);
      for (const told of ["Qix", object, detail].filter((one) => !/true|false/.test(one)))
        expect(readingOf(fact).replaceAll(",", "")).toContain(told);
    }),
    { seed: 7, numRuns: 400 },
  );
});
