import { describe, expect, test } from "vitest";
import { cellsOf, readings } from "./support.js";

const reads = (rows: string) =>
  test.each(cellsOf(rows))("%s | %s", (predicate, object, reading) =>
    expect(readings([["Ash", predicate, object]])).toEqual([reading]),
  );

describe("a noun before a participle is its means, its doer, or what it is done to", () =>
  reads(`
    ceiling_mounted | true | Ash is ceiling mounted.
    alcohol_related | no | Ash is not alcohol related.
    wind_damaged | yes | Ash is wind damaged.
    tenant_occupied | yes | Ash is tenant occupied.
    student_run | yes | Ash is student run.
    third_party_verified | yes | Ash is third party verified.
    third-party verified | yes | Ash is third-party verified.
    invoice_received | false | An invoice was not received for Ash.
    chemotherapy_received | true | Ash received chemotherapy.
    exam_passed | true | Ash passed the exam.
    wine_served | no | Ash does not serve wine.
    cyclists_welcome | yes | Ash welcomes cyclists.
    cracks_found | no | Cracks were not found for Ash.
    gate_closed | yes | The gate of Ash is closed.
    deposit_req | Y | Ash requires a deposit.`));

describe("a flag says what its subject is, or what it has", () =>
  reads(`
    night_porter | yes | Ash has a night porter.
    finger_guard | no | Ash does not have a finger guard.
    dedicated_engineer | yes | Ash has a dedicated engineer.
    club_member | yes | Ash is a club member.
    taking_students | yes | Ash is taking students.
    bank_holiday | no | Ash is not a bank holiday.
    doctor_on_site | yes | Ash has a doctor on site.
    earthquake_zone | yes | Ash is in an earthquake zone.
    high_priority | yes | Ash is high-priority.
    primary_contact | yes | Ash is the primary contact.
    in_store_bakery | yes | Ash has an in-store bakery.
    in_game_ads | no | Ash does not have in-game ads.
    open_weekends | no | Ash is not open weekends.
    still_growing | yes | Ash is still growing.
    keep_frozen | yes | Ash is to be kept frozen.
    kids_menu | yes | Ash has a kids menu.
    hosts_events | yes | Ash hosts events.
    repainted | no | Ash was not repainted.`));

describe("a flag or an indicator is dropped only where it marks the column", () =>
  reads(`
    active_flag | Y | Ash is active.
    garage_flag | Y | Ash has a garage.
    abuse_flag | N | Ash is not flagged for abuse.
    yellow_flag | yes | Ash has a yellow flag.
    freshness_indicator | yes | Ash has a freshness indicator.`));

describe("a part takes an article, and a stuff none", () =>
  reads(`
    washable_cover | no | Ash does not have a washable cover.
    brake_light | no | Ash does not have a brake light.
    holiday_cover | no | Ash does not have holiday cover.
    contains_tin | no | Ash does not contain tin.`));

describe("a switch is on or off", () =>
  reads(`
    autosave | OFF | The autosave of Ash is off.
    encryption | ON | The encryption of Ash is on.
    province | ON | The province of Ash is ON.`));

describe("a unit leaves a name that says what is measured", () =>
  reads(`
    inspection_min | 20 | The inspection time of Ash is 20 minutes.
    price_min | 20 | The minimum price of Ash is 20.
    order_min | 20 | The order min of Ash is 20.
    total_flight_hours | 900 | The total flight time of Ash is 900 hours.
    tenant_pct | 12 | The tenant percentage of Ash is 12%.
    grant_keur | 40 | The grant of Ash is €40 thousand.
    warranty_mo | 18 | The warranty of Ash is 18 months.
    volume_cu_ft | 12 | The volume of Ash is 12 cu ft.
    Load (kg/m2) | 150 | The load of Ash is 150 kg/m².
    shoe_size_uk | 9 | The UK shoe size of Ash is 9.`));

describe("short words are acronyms or contractions", () =>
  reads(`
    pe_ratio | 14.3 | The PE ratio of Ash is 14.3.
    pm10_level | 31 | The PM10 level of Ash is 31.
    pmt_method | cheque | The payment method of Ash is cheque.`));

describe("a round number or a sum is grouped, and a label is not", () =>
  reads(`
    bounty | 250000 | The bounty of Ash is 250,000.
    daily_footfall | 18234 | The daily footfall of Ash is 18,234.
    ledger_account | 4000 | The ledger account of Ash is 4000.
    curfew | 2300 | The curfew of Ash is 2300.
    cpv | 45233100 | The CPV of Ash is 45233100.`));

describe("what is left without its unit still names a measure", () =>
  reads(`
    hospital_days | 4 | The hospital time of Ash is 4 days.
    lease_years | 4 | The lease of Ash is 4 years.
    bed_days | 40 | Ash has 40 bed days.
    first serve percentage | 61 | The first serve percentage of Ash is 61%.
    percent_funded | 80 | Ash is 80% funded.
    cost_per_mwh | 52 | The cost per MWh of Ash is 52.`));

describe("a verb and its particle can be one noun", () =>
  reads(`
    next follow up | 2024-05-06 | The next follow-up of Ash is May 6, 2024.
    log in method | passkey | The log-in method of Ash is passkey.
    carry on allowance | 7 kg | The carry-on allowance of Ash is 7 kg.
    call outs | 3 | Ash has 3 call-outs.
    odometer out | 412 | The odometer out for Ash is 412.`));

describe("a sum of money is not counted", () =>
  reads(`
    dividends received | 310 | The dividends received by Ash are 310.
    number of fines | 3 | Ash has 3 fines.`));

describe("a participle or a plural can describe the noun after it", () =>
  reads(`
    agreed venue | Elm Hall | The agreed venue of Ash is Elm Hall.
    packed size | 20 x 9 cm | The packed size of Ash is 20 x 9 cm.
    grants officer | Ida Roe | The grants officer of Ash is Ida Roe.`));

describe("T and F are a flag only under a question", () =>
  reads(`
    is_active | t | Ash is active.
    gluten_free | F | Ash is not gluten free.
    seat_row | F | The seat row of Ash is F.
    sex | F | The sex of Ash is F.`));
