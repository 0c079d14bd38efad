import { describe, expect, test } from "vitest";
import { cellsOf, readings } from "./support.js";

const reads = (rows: string) =>
  test.each(cellsOf(rows))("%s | %s | %s", (subject, predicate, object, reading) =>
    expect(readings([[subject, predicate, object]])).toEqual([reading]),
  );

describe("a deed is past, and what may still hold is present", () =>
  reads(`
    Ash | kidnapped_by | Birch | Ash was kidnapped by Birch.
    Ash | salvaged_from | Birch | Ash was salvaged from Birch.
    Ash | chaired_by | Birch | Ash is chaired by Birch.
    Ash | chaperoned_by | Birch | Ash is chaperoned by Birch.`));

describe("a preposition tells a deed from a state", () =>
  reads(`
    Ash | constructed_by | Birch | Ash was constructed by Birch.
    Ash | constructed_of | granite | Ash is constructed of granite.
    Ash | traded_to | Birch | Ash was traded to Birch.
    Ash | traded_by | Birch | Ash is traded by Birch.
    Ash | installed_on | Birch | Ash is installed on Birch.
    Ash | installed_on | 2021-03-04 | Ash was installed on March 4, 2021.
    Ash | formerly_installed_on | Birch | Ash was formerly installed on Birch.`));

describe("the subject or the value shows that a deed goes on, unless the predicate has its tense", () =>
  reads(`
    Ash Institute | directed_by | Ida Roe | Ash Institute is directed by Ida Roe.
    Ash Institute | was_directed_by | Ida Roe | Ash Institute was directed by Ida Roe.
    Ash Institute | formerly_directed_by | Ida Roe | Ash Institute was formerly directed by Ida Roe.
    Ash in Winter | directed_by | Ida Roe | Ash in Winter was directed by Ida Roe.
    Ash Gazette | edited_by | Ida Roe | Ash Gazette is edited by Ida Roe.
    Ash | harvested_by | hand | Ash is harvested by hand.
    Ash | harvested_by | Ida Roe | Ash was harvested by Ida Roe.
    Ash | destroyed_by | fire | Ash was destroyed by fire.`));

test("a glossary's tense stands", () => {
  const glossary = { head: "{subject} was directed by {object}" };
  expect(readings([["Ash Institute", "head", "Ida"]], { glossary })).toEqual(["Ash Institute was directed by Ida."]);
});

describe("a preposition shows the voice", () =>
  reads(`
    Ash | profited_from | Birch | Ash profited from Birch.
    Ash | stood_in_for | Birch | Ash stood in for Birch.
    Ash | not_outsourced_to | Birch | Ash is not outsourced to Birch.
    Ash | offered_to_buy | Birch | Ash offered to buy Birch.
    Ash | party_voted_for | Birch | The party voted for by Ash is Birch.`));

describe("a noun that looks like a verb stays a noun", () =>
  reads(`
    Ash | shot_type | wide | The shot type of Ash is wide.
    Ash | claims_status | open | The claims status of Ash is open.
    Ash | walk_in_rate | 12 | The walk-in rate of Ash is 12.
    Ash | wrap_up | 17:30 | The wrap-up of Ash is 17:30.
    Ash | CONDITIONS | fog and drizzle | The conditions of Ash include fog and drizzle.
    Ash | co_sponsor | Birch | The co-sponsor of Ash is Birch.
    Ash | commander_in_chief | Birch | The commander in chief of Ash is Birch.
    Ash | was_rate | 12 | The rate of Ash was 12.`));

describe("a verb that looks like a noun stays a verb", () =>
  reads(`
    Ash | Shields | Birch | Ash shields Birch.
    Ash | roost_in | Birch | Ash roosts in Birch.
    Ash | backhauls_through | Birch | Ash backhauls through Birch.
    Ash | re_hired_by | Birch | Ash was re-hired by Birch.
    Ash | resumed_printing | Birch | Ash resumed printing Birch.
    Ash | might_have_caused | Birch | Ash might have caused Birch.
    Ash | invoices_go_to | Birch | The invoices of Ash go to Birch.`));

describe("premises and supplies are the subject's, but a role is the subject", () =>
  reads(`
    Ash | depot_in | Orm | Ash has a depot in Orm.
    Ash | gearbox_from | Birch | Ash has a gearbox from Birch.
    Ash | bricks_from | Birch | Ash has bricks from Birch.
    Ash | village_in | Orm | Ash is a village in Orm.
    Ash | certified_trainer_for | Birch | Ash is a certified trainer for Birch.
    Ash | roommates_with | Birch | Ash is roommates with Birch.`));

describe("a verb that names no lasting state is a deed, unless it tells what a thing is like", () =>
  reads(`
    Ash | heckled_by | Birch | Ash was heckled by Birch.
    Ash | hurled_into | Birch | Ash was hurled into Birch.
    Ash | misfiled_under | Birch | Ash was misfiled under Birch.
    Ash | overlooked_by | Birch | Ash is overlooked by Birch.
    Ash | lacquered_with | shellac | Ash is lacquered with shellac.
    dough | softened_by | butter | dough is softened by butter.
    Ash | not_shipped_to | prisons | Ash is not shipped to prisons.
    Ash | suspended_until | 2031-03-04 | Ash is suspended until March 4, 2031.`));

describe("whoever contends is the subject", () =>
  reads(`
    Ash | haggled_over | Birch | Ash haggled over Birch.
    Ash | litigated_against | Birch | Ash litigated against Birch.
    Ash | testified_in_favour_of | Birch | Ash testified in favour of Birch.`));

describe("a verb is known by its prefix, its rare past or what follows it", () =>
  reads(`
    Ash | PRE_SELECTED_BY | Birch | Ash was pre-selected by Birch.
    Ash | subManagedBy | Birch | Ash is sub-managed by Birch.
    Ash | forsook | Birch | Ash forsook Birch.
    Ash | forsaken_by | Birch | Ash was forsaken by Birch.
    Ash | emitsNo | smoke | Ash emits no smoke.
    Ash | parts_no | B7 | The parts number of Ash is B7.
    Ash | staysLockedDuring | storms | Ash stays locked during storms.
    Ash | registeredNurseAt | Birch | Ash is a registered nurse at Birch.
    Ash | subsidised_hours | 15 | Ash has 15 subsidised hours.`));

describe("a unit keeps the case that tells it from another", () =>
  reads(`
    Ash | segment_cM | 41 | The segment of Ash is 41 cM.
    Ash | crater_age_ma | 66 | The crater age of Ash is 66 Ma.
    Ash | current_ma | 66 | The current of Ash is 66 mA.`));
