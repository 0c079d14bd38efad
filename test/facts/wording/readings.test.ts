import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readingOf } from "../../../src/facts/fact.js";
import { prepare } from "../../../src/facts/prepare.js";
import { qualified, readings } from "./support.js";

const reads = (rows: string, fields = {}) =>
  test.each(
    rows
      .trim()
      .split("\n")
      .map((row) => row.split("|").map((cell) => cell.trim())),
  )("%s | %s", (predicate, object, reading) =>
    expect(readings([["Ash", predicate, object]], fields)).toEqual([reading]),
  );

describe("a plural before a quality or a stuff is no verb, unless it is done to them", () =>
  reads(`
    clasps | brass | Ash has brass clasps.
    shoulders | unpadded | Ash has unpadded shoulders.
    HINGES | concealed | Ash has concealed hinges.
    covers | fire | Ash covers fire.
    supports | glass | Ash supports glass.
    mines | copper | Ash mines copper.
    sells | rope | Ash sells rope.
    tastes | sweet | Ash tastes sweet.
    speaks | French | Ash speaks French.
    contains | nickel | Ash contains nickel.`));

describe("a verb after a plan is no noun, and a prefix hides no past", () =>
  reads(`
    plans to order from | Birch | Ash plans to order from Birch.
    refused_to_debate | Birch | Ash refused to debate Birch.
    used to flow through | Birch | Ash used to flow through Birch.
    outspent | Birch | Ash outspent Birch.
    underpaid | Birch | Ash underpaid Birch.
    alter ego of | Birch | Ash is an alter ego of Birch.
    NUM_TURBINES | 4 | Ash has 4 turbines.
    GRID_CONNECTED | true | Ash is grid connected.
    Population (2021) | 8412 | The population of Ash is 8,412 in 2021.
    dimensions_mm | 40 x 30 x 2 | The dimensions of Ash are 40 x 30 x 2 mm.
    bust_in | 36 | The bust of Ash is 36 inches.
    grass_fed | yes | Ash is grass fed.
    asked_for | Birch | Ash asked for Birch.
    runs past | Birch | Ash runs past Birch.
    cross_reacts_with | Birch | Ash cross-reacts with Birch.
    retainUntil | 2027-04-30 | Ash is to be retained until April 30, 2027.
    PAY_HR | 12.6 | The pay per hour of Ash is 12.6.
    Age (Ma) | 182 | The age of Ash is 182 Ma.
    Blue Flag | yes | Ash has a blue flag.
    police_attended | true | Ash was attended by police.
    wind_speed_ms | 3 | The wind speed of Ash is 3 m/s.
    conductivity_us_cm | 210 | The conductivity of Ash is 210 µS/cm.
    radon_bq_m3 | 80 | The radon of Ash is 80 Bq/m³.
    rate_p_kwh | 24.6 | The rate of Ash is 24.6 pence/kWh.
    inseam_in | 34 | The inseam of Ash is 34 inches.
    ground_rent_pa | £250 | The ground rent per year of Ash is £250.
    suction_pa | 900 | The suction of Ash is 900 Pa.`));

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
    capacity_pallets | 9000 | The capacity of Ash is 9,000 pallets.
    rail link to | Orm | Ash has a rail link to Orm.
    apply every | 2 weeks | Ash is to be applied every 2 weeks.
    TAKE_WITH_FOOD | Y | Ash is to be taken with food.
    depositTaken | false | A deposit was not taken for Ash.
    coversTo | 1812 | Ash covers to 1812.
    property_type | bungalow | Ash is a bungalow.
    product_type | furniture | Ash is furniture.
    product_type | oven | Ash is an oven.
    fuel_type | diesel | The fuel type of Ash is diesel.
    release_year | 2008 | Ash was released in 2008.
    hire_date | 2017-02-06 | Ash was hired on February 6, 2017.
    hire_date | 2031-02-06 | The hire date of Ash is February 6, 2031.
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

describe("1 and 0 are yes and no, unless the predicate counts", () =>
  reads(`
    contains_nuts | 1 | Ash contains nuts.
    contains_gluten | 0 | Ash does not contain gluten.
    requires_reboot | 1 | Ash requires a reboot.
    has_pockets | 1 | Ash has pockets.
    in_stock | 0 | Ash is not in stock.
    flights_included | 0 | Ash does not include flights.
    discontinued | 1 | Ash is discontinued.
    has_rank | 1 | The rank of Ash is 1.
    goals_scored | 1 | The number of goals scored by Ash is 1.
    won | 1 | Ash won 1.`));

describe("a denial keeps its yet, and a degree its place", () =>
  reads(`
    not_yet_shipped | true | Ash has not yet been shipped.
    notYetApprovedBy | Birch | Ash has not yet been approved by Birch.
    not_yet_compatible_with | Birch | Ash is not yet compatible with Birch.
    digitised | not yet | Ash has not yet been digitised.
    furnished | partly | Ash is partly furnished.`));

describe("an acronym has its capitals, and words that ran together part", () =>
  reads(`
    rohs_compliant | true | Ash is RoHS compliant.
    contains_pii | false | Ash does not contain PII.
    nda_date | 2021-03-04 | The NDA date of Ash is March 4, 2021.
    ram_gb | 16 | The RAM of Ash is 16 GB.
    youthclub | Birch | The youth club of Ash is Birch.
    username | ash7 | The username of Ash is ash7.`));

describe("a time that is no day takes its own preposition", () =>
  reads(`
    created | c. 1520 | Ash was created c. 1520.
    built_in | circa 1520 | Ash was built circa 1520.
    founded | 1520s | Ash was founded in the 1520s.
    built | 14th century | Ash was built in the 14th century.
    was selected by NASA | 1963 | Ash was selected by NASA in 1963.
    ceased operations | 2001 | Ash ceased operations in 2001.
    maiden_voyage | 1987-05-04 | The maiden voyage of Ash was on May 4, 1987.
    closed_on | Mondays | Ash is closed on Mondays.
    births_2024 | 3120 | Ash has 3,120 births in 2024.
    breakdowns_this_year | 6 | Ash has 6 breakdowns this year.
    restated | 2022 accounts | Ash restated 2022 accounts.`));

describe("a feature follows the value that describes it", () =>
  reads(`
    top_wood | Cedar | Ash has a cedar top.
    brakes | hydraulic disc | Ash has hydraulic disc brakes.
    finish | matte | Ash has a matte finish.
    transmission | Manual | Ash has a manual transmission.
    frame_material | aluminium | Ash has an aluminium frame.
    upholstery | velvet | Ash has velvet upholstery.
    switches | tactile | Ash has tactile switches.
    battery_kwh | 64 | Ash has a 64 kWh battery.`));

describe("other values leave a feature's frame literal", () =>
  reads(`
    engine | Birch Motors | The engine of Ash is Birch Motors.
    hood | not included | The hood of Ash is not included.
    lining | none | The lining of Ash is none.
    case_type | civil | The case type of Ash is civil.
    handles | hazardous waste | Ash handles hazardous waste.
    mudguards | fitted | The mudguards of Ash are fitted.`));

test("a glossary's frame is not changed to suit a value", () => {
  const glossary = { finish: "The finish of {subject} is {object}" };
  expect(readings([["Ash", "finish", "matte"]], { glossary })).toEqual(["The finish of Ash is matte."]);
});

describe("a phrase is not taken for another of the same shape", () =>
  reads(`
    lying_at | Birch | Ash is lying at Birch.
    awaiting_approval_from | Birch | Ash is awaiting approval from Birch.
    managing_agent_for | Birch | Ash is a managing agent for Birch.
    being_migrated_to | Birch | Ash is being migrated to Birch.
    guest_starred_in | Birch | Ash guest-starred in Birch.
    ALTER_EGO | Birch | The alter ego of Ash is Birch.
    runner-up | Birch | The runner-up of Ash is Birch.
    honorary degree from | Birch | Ash has an honorary degree from Birch.
    keeps_in_check | Birch | Ash keeps Birch in check.
    replaced_as_host | Birch | Ash replaced Birch as host.
    set_off | Birch | Ash set off Birch.
    postponed_because_of | Birch | Ash was postponed because of Birch.
    similar_dish | Birch | Birch is a dish similar to Ash.
    connecting line | Amber Line | Ash is served by the Amber Line.
    do_not_store_with | Birch | Ash must not be stored with Birch.
    redeem_by | 2031-03-04 | Ash is to be redeemed by March 4, 2031.
    chill_filtered | no | Ash is not chill filtered.
    oven_safe_to | 260°C | Ash is oven safe to 260°C.
    recalled_due_to | Birch | Ash was recalled due to Birch.
    children_signed_up | 48 | The number of children signed up for Ash is 48.
    vet_in_charge | Birch | The vet in charge of Ash is Birch.
    paywall | false | Ash does not have a paywall.
    Rent-free period | 6 months | The rent-free period of Ash is 6 months.
    avoid_during | pregnancy | Ash is to be avoided during pregnancy.
    challenging | Ida Roe | Ash is challenging Ida Roe.
    drying | kiln | The drying of Ash is kiln.
    apples_from | Birch | Ash has apples from Birch.
    approval_from | Birch | Ash has approval from Birch.
    flowering_lasts | 10 weeks | The flowering of Ash lasts 10 weeks.
    privately_run | no | Ash is not privately run.
    top_speed_kn | 25 | The top speed of Ash is 25 knots.
    replica | false | Ash is not a replica.
    engine_hours | 6210 | Ash has 6,210 engine hours.
    remaining_ml | 400 | The remaining volume of Ash is 400 ml.
    net_debt_m_usd | 84 | The net debt of Ash is $84 million.`));

describe("a term that covers several cases is worded to suit each", () =>
  reads(`
    alumniOf | Birch | Ash studied at Birch.
    datePublished | 2021-03-04 | Ash was released on March 4, 2021.
    P61 | Birch | Ash is credited to Birch.
    P575 | 1781 | Ash has been known since 1781.
    P629 | Birch | Ash is a version of Birch.`));

describe("with Wikipedia's names, a predicate is DBpedia's or an infobox's", () =>
  reads(
    `
    battles | Amber_War | Ash took part in Amber War.
    higher | Birch_Medal | Birch Medal ranks higher than Ash.
    dishVariation | Birch_Pie | Birch Pie is a dish variation of Ash.
    shipLaidDown | 1911-05-04 | Ash was laid down on May 4, 1911.
    associatedBand/associatedMusicalArtist | Birch | Ash is associated with Birch.
    inOfficeWhilePresident | Ida_Roe | Ash was in office while Ida Roe was president.
    escapeVelocity | 0.5 (kilometrePerSeconds) | The escape velocity of Ash is 0.5 kilometres per second.
    mentors | Ida_Roe | Ash mentors Ida Roe.`,
    { names: "wiki" },
  ));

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
