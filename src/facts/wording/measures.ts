import { wordSet } from "../../core/language/word-set.js";
import { nounCanBe, nounIs, spellingsOf, weightAs } from "./dictionary.js";
import { isGerund, presentBase, singularOf } from "./inflect.js";
import { isFunctionWord, isParticiple } from "./words.js";

export const CURRENCY_SIGNS = new Map(Object.entries({ USD: "$", EUR: "€", GBP: "£", JPY: "¥", INR: "₹" }));
const CURRENCIES = "CHF CAD AUD NZD CNY SEK NOK DKK PLN CZK BRL MXN ZAR KRW SGD HKD AED KES NGN HUF ILS THB IDR";

/** Each row is a unit as it is told, then the other ways in which a predicate spells it. */
const SPELLINGS = `
  % pct percent percentage perc | $ usd dollars | € eur euro euros | £ gbp | ¥ jpy yen | ₹ inr rupees
  kg kgs kilograms kilos | g grams gram | mg milligrams | µg ug mcg μg | ng | lb lbs | oz ounces | tonnes t tonne
  tons | kt | km kilometres kilometers | m metres meters metre meter | cm centimetres centimeters
  mm millimetres millimeters | µm um μm microns | nm | miles mi | ft feet | inches inch | yards yd yds | nmi
  light-years ly | au | km² km2 sqkm | m² m2 sqm | cm² cm2 | mm² mm2 | sq_ft sqft ft2 | sq_mi sqmi | sq_in sqin | ha hectares
  acres | m³ m3 | km³ km3 | cu_ft cuft ft3 | cm³ cm3 | cc | l litres liters litre liter | ml millilitres milliliters
  µl ul μl microlitres microliters | Å angstroms | bits | basis_points | nautical_miles | cl | dl | gallons gal
  ms millis milliseconds | ns | seconds s sec secs | minutes min mins | hours h hr hrs | days | weeks wks | months mths mos mo
  years yrs yr | km/h kmh kph kmph | mph | m/s mps | knots kn kts | rpm | bpm | fps | mpg | m³/s m3s | l/min lpm lmin
  ml/min mlmin | g/m² gsm | mg/dl mgdl | mg/l mgl | °C c celsius degc °c | °F f fahrenheit degf °f | K kelvin | degrees deg | mmHg
  kPa | MPa | GPa | hPa | Pa | psi | lbf | gpm | tCO2e | bar | W watts | kW | kWp | MW | MWe | MWp | BTU | bhp | GW | Wh | kWh | MWh | GWh | TWh | V volts | kV | mV
  kVA | MVA | amps | mA | mAh | Ah | ohms ohm | hp | kN | Hz | kHz | MHz | GHz | dB | dBA | dBm | lumens lm | lux
  nits | kcal | kJ | MJ | keV | kDa | Da | bp | ppm | ppb | CFM | NTU | Bq | CFU | µS | µg/m³ ugm3 | IU | mmol | mol | bytes | KB | MB | GB | TB | KiB | MiB
  GiB | kbps | Mbps | Gbps | px | dpi | ppi | MP | TEU | carats ct | cents | pence | bps
  ${CURRENCIES.replaceAll(" ", " | ")}`;

const UNITS = new Map(
  SPELLINGS.trim()
    .split(/[|\n]/)
    .map((row) => row.trim().split(" "))
    .flatMap((row) => row.map((spelling) => [spelling.toLowerCase(), (row[0] as string).replace("_", " ")] as const)),
);
const TOLD = new Set(UNITS.values());

/** These spell a unit only at the end of some predicates, which must name what it measures. */
const ONLY_AFTER = new Map(
  Object.entries({
    min: /time|duration|length|delay|wait|interval|prep|cook|life|pace|lap|setup|travel|walk|break|transit|commute|headway|journey|trip|session/,
    in: /screen|display|diagonal|length|width|height|depth|size|diameter|thickness|rainfall|wheel|inseam|waist|chest|pitch|barrel|blade|drive|shaft|heel|bore|stroke|reach|travel|clearance|snow|precip|circ|rise|span|radius/,
    meter: /length|width|height|depth|distance|altitude|elevation|\bin$/,
    k: /temp|point/,
    c: /temp|point|heat|storage|oven|(?:held|kept|stored?|served?) at$/,
    f: /temp|point|heat|storage|oven/,
    a: /current|amperage/,
    pa: /pressure|stress|suction|vacuum/,
    mo: /\b(?:age|term|life|period|duration|notice|warranty|probation|retention)\b/,
    bp: /length|size/,
    ct: /weight/,
    gpa: /modulus|strength|pressure|hardness|stress/,
  }),
);
const OTHERWISE = new Map(Object.entries({ in: "inches", k: "K", a: "A" }));
const SCALES = new Map(
  Object.entries({
    k: "thousand",
    thousands: "thousand",
    m: "million",
    mn: "million",
    million: "million",
    millions: "million",
    bn: "billion",
    billion: "billion",
    billions: "billion",
  }),
);
const MONEY =
  /revenue|budget|sales|cap\b|valuation|funding|profit|income|cost|price|gross|assets|turnover|population|gdp|office/;
/** A plural after one of these is its unit: `pack size tablets`. */
const MEASURED = wordSet(
  "size length window capacity limit duration distance volume weight height width depth mass radius",
);
const PERIODS = wordSet("second minute hour day week month year night");

export interface Measure {
  /** The predicate without its unit. */
  words: string[];
  /** `{object}` with the unit, such as `€{object}` or `{object} kg`. */
  slot: string;
}

const isMoney = (unit = ""): boolean => /^\p{Sc}$/u.test(unit) || CURRENCIES.split(" ").includes(unit);

/** Case tells mW from MW, so a symbol that has capitals is kept as it is written. */
export const unitSpelt = (word: string): string | undefined =>
  /^(?:m[WJ]h?|[kMG]b|Nm|[cmnµ]M|mg\/L|[MG]a)$/.test(word) ? word : UNITS.get(word.toLowerCase());

export const isUnit = (word: string): boolean => unitSpelt(word) !== undefined;

function slotFor(unit: string, scale?: string): string {
  const number = scale ? `{object} ${scale}` : "{object}";
  return /^\p{Sc}$/u.test(unit) ? unit + number : unit === "%" ? `${number}%` : `${number} ${unit}`.trim();
}

/** Takes the unit out of `weight kg`, `Weight (kg)`, `height in metres` or `price usd per night`. */
export function measureIn(given: readonly string[]): Measure | undefined {
  const phrase = given
    .join(" ")
    .replace(
      /\b(?:sq|square) (km|m|ft|mi|in|feet|miles|met(?:re|er)s)\b/,
      (_, unit: string) => `sq${unit.replace(/feet/, "ft").replace(/miles/, "mi").replace(/met.*/, "m")}`,
    )
    .replace(/\b(?:cu|cubic) (?:ft|feet)\b/i, "cuft")
    .replace(/\b(kilo|mega)?watt hours$/, (_, scale = "") => `${scale.charAt(0)}wh`)
    .replace(/(?<= )([km])(usd|eur|gbp)$/i, (_, scale: string, money: string) => `${money} ${scale.toLowerCase()}`)
    .replace(/\b(?:deg|degrees) (c|f|celsius|fahrenheit)\b/i, "deg$1")
    .replace(/deg(celsius|fahrenheit)/i, "$1")
    .replace(/(?<=\b(?:speed|velocity|wind|gust|current) )ms$/i, "mps")
    .replace(/(?<=\bage )[mg]a$/i, (unit) => `${unit.charAt(0).toUpperCase()}a`)
    .replace(/\bus(?= cm$)/i, "µS")
    .replace(/(?<= )p(?= (?:per )?kwh$)/i, "pence")
    .replace(/\b(?:nautical miles|basis points)\b/, (unit) => unit.replace(" ", "_"))
    .replace(/\b(?:mm hg|k wh|m ah|k pa|km h|(?<= )m?l min)\b/i, (unit) => unit.replace(" ", ""));
  const [, outside = phrase, bracketed] = /^(.+?) ?[([](?:in )?([^()[\]]+)[)\]]$/.exec(phrase) ?? [];
  const words = outside.split(" ");
  if (bracketed === undefined) return withQuantity(unitAmong(words)) ?? withQualifierFirst(words);
  const [, sign = "", scale = ""] = /^(\p{Sc}|[A-Z]{3})? ?(\p{L}*)$/u.exec(bracketed) ?? [];
  if ((sign || MONEY.test(outside)) && SCALES.has(scale.toLowerCase()))
    return { words, slot: slotFor(unitSpelt(sign) ?? sign, SCALES.get(scale.toLowerCase())) };
  const isTemperature = /temp/.test(outside) && /^[cfk]$/i.test(bracketed);
  const unit =
    bracketed === "nm" && /torque/.test(outside)
      ? "Nm"
      : (unitSpelt(bracketed) ?? OTHERWISE.get(bracketed.toLowerCase()));
  if (unit || isTemperature) return withQuantity({ words, slot: slotFor(unit ?? "K") });
  const [, money = "", period] = /^(\p{Sc}|[A-Z]{3})(?:\/| per )(\p{L}+)$/u.exec(bracketed) ?? [];
  if (period && isMoney(unitSpelt(money) ?? money))
    return { words, slot: `${slotFor(unitSpelt(money) ?? money)} per ${period}` };
  // A bracket that holds no plain word, such as "net", nor a year, holds a unit.
  const isPlain =
    /^\d|\p{Sc}/u.test(bracketed) ||
    (/^[\p{L} .]{3,}$/u.test(bracketed) &&
      (bracketed.includes(" ") || spellingsOf(bracketed.toLowerCase()).length > 0) &&
      !singularOf(bracketed) &&
      !/ per |^\p{Lu}+$/u.test(bracketed));
  return isPlain
    ? undefined
    : { words, slot: slotFor(bracketed.replace(/(?<=m)[23]\b/, (power) => (power === "2" ? "²" : "³"))) };
}

/** The dictionary puts the group before the act, as it does for "flight" and "meeting". */
const isAct = (noun: string): boolean => nounIs(noun, "act") || (nounIs(noun, "group") && nounCanBe(noun, "act"));

/** A flight is not 90 minutes, nor a truck 12%: its time is, or its percentage. */
function withQuantity(measure: Measure | undefined): Measure | undefined {
  const last = measure?.words.at(-1)?.toLowerCase() ?? "";
  if (!measure || MEASURED.has(last) || singularOf(last) || measure.words.some(isFunctionWord)) return measure;
  if (weightAs("adj", last) > 0 || isParticiple(last) || presentBase(measure.words[0] ?? "")) return measure;
  const isTime =
    / (?:minutes|hours)$/.test(measure.slot) && (isAct(last) || nounIs(last, "artifact")) && !last.startsWith("time");
  // What is also a verb may be a figure itself: "load", "cover".
  const isShare =
    measure.slot.endsWith("%") && nounIs(last, "artifact", "person", "animal") && weightAs("verb", last) <= 1;
  return isTime || isShare ? { ...measure, words: [...measure.words, isTime ? "time" : "percentage"] } : measure;
}

/** `size EU` as "EU size", and `salary min` as "minimum salary". */
function withQualifierFirst(words: readonly string[]): Measure | undefined {
  const [noun = "", last = ""] = [words.at(-2), words.at(-1)];
  if (noun === "size" && /^(?:eu|uk|us|jp)$/i.test(last)) {
    const at = /^m(?:in|ax)imum$/.test(words[0] ?? "") ? 1 : 0;
    return { words: [...words.slice(0, at), last.toUpperCase(), ...words.slice(at, -1)], slot: "{object}" };
  }
  const isBounded =
    MEASURED.has(noun) ||
    /^(?:age|temperature)$/.test(noun) ||
    (nounCanBe(noun, "possession") && !nounCanBe(noun, "act"));
  return /^min$/i.test(last) && isBounded ? { words: ["minimum", ...words.slice(0, -1)], slot: "{object}" } : undefined;
}

/** What is done takes minutes, unless it is done in amounts, which have a minimum. */
const takesTime = (word: string): boolean =>
  (isGerund(word) || isAct(word) || weightAs("verb", word) > 2 * weightAs("noun", word)) &&
  !nounCanBe(word, "possession", "quantity") &&
  !/^(?:order|bid|buy|stay|booking|rating|score|dose|pay|spend)$/.test(word);

const isPart = (noun: string): boolean =>
  nounCanBe(noun, "artifact", "body") &&
  !singularOf(noun) &&
  !/^(?:check|clock|log|sign|plug|dial|tie|walk|drop|cash)$/.test(noun);

function unitAmong(words: string[]): Measure | undefined {
  const unitAt = (at: number): string | undefined => {
    const [word, before] = [words[at] ?? "", words.slice(0, at).join(" ")];
    const needs = ONLY_AFTER.get(word.toLowerCase());
    // No figure follows the preposition of `bust in`.
    const isInches = word.toLowerCase() === "in" && isPart(words[at - 1] ?? "");
    const isMinutes = word.toLowerCase() === "min" && takesTime(words[at - 1] ?? "");
    if (
      needs &&
      !((isInches || isMinutes || needs.test(before)) && (at === words.length - 1 || words[at + 1] === "per"))
    )
      return;
    if (word.toLowerCase() === "nm" && /torque/.test(before)) return "Nm";
    if (word.toLowerCase() === "kn" && /speed|wind|gust/.test(before)) return "knots";
    return (needs && OTHERWISE.get(word.toLowerCase())) || unitSpelt(word);
  };
  const isPlaced = (at: number): boolean =>
    !/^(?:per|square|cubic)$/.test(words[at - 1] ?? "") &&
    (isMoney(unitAt(at)) || (words[at] ?? "").length < 3 || !/^(?:to|of|the|by)$/.test(words[at - 1] ?? "")) &&
    !(words[at + 1] === "per" && /^(?:minutes|hours|days|weeks)$/.test(words[at] ?? "")) &&
    !/^\d/.test(words[at - 1] ?? "") &&
    (at === words.length - 1 ||
      /^(?:per|max|min|maximum|minimum|average|\d{4})$/.test(words[at + 1] ?? "") ||
      isMoney(unitAt(at)) ||
      (at > 0 && Boolean(unitAt(at + 1))));
  const at = words.findIndex((_, index) => index > 0 && unitAt(index) && isPlaced(index));
  if (at < 0) {
    const scale = SCALES.get(words.at(-1) ?? "");
    if (words.length === 1 && /²$|^sq |^ha$/.test(unitAt(0) ?? ""))
      return { words: ["area"], slot: slotFor(unitAt(0) as string) };
    if (words.at(-2) === "per" && scale) return;
    if (scale && words.length > 1 && (MONEY.test(words.join(" ")) || /llions?$|^thousands$/.test(words.at(-1) ?? "")))
      return { words: without(words, words.length - 1, 1), slot: slotFor("", scale) };
    const [measured = "", last = ""] = words.slice(-2);
    if (
      MEASURED.has(measured) &&
      singularOf(last) &&
      (words.length > 2 || nounIs(singularOf(last) ?? "", "quantity", "object"))
    )
      return { words: words.slice(0, -1), slot: slotFor(last) };
    const first = unitAt(0);
    if (first === "%" && words.length > 1) return { words: ["percentage", ...words.slice(1)], slot: slotFor(first) };
    return first && isMoney(first) && words.length > 1 && words[1] !== "per"
      ? { words: words.slice(1), slot: slotFor(first) }
      : undefined;
  }
  const [unit, next] = [unitAt(at) as string, words[at + 1] ?? ""];
  if (unit === "m" && (MONEY.test(words.join(" ")) || isMoney(unitAt(at + 1)))) {
    const money = isMoney(unitAt(at + 1)) ? unitAt(at + 1) : undefined;
    return { words: without(words, at, money ? 2 : 1), slot: slotFor(money ?? "", "million") };
  }
  if (isMoney(unit) && SCALES.has(next)) return { words: without(words, at, 2), slot: slotFor(unit, SCALES.get(next)) };
  if (at > 1 && SCALES.has(words[at - 1] as string) && (isMoney(unit) || /illion/.test(words[at - 1] as string)))
    return { words: without(words, at - 1, 2), slot: slotFor(unit, SCALES.get(words[at - 1] as string)) };
  const below = next === "per" ? at + 2 : at + 1;
  const divisor = below === words.length - 1 && !PERIODS.has(words[below] as string) ? unitAt(below) : undefined;
  if (!divisor || isMoney(unit)) return { words: without(words, at, 1), slot: slotFor(unit) };
  const short = /^(?:seconds|hours|minutes)$/.test(divisor) ? (words[below] as string).toLowerCase() : divisor;
  return { words: without(words, at, below - at + 1), slot: slotFor(`${unit}/${short}`) };
}

/** Leaves out the "in" of "height in metres" too. */
const without = (words: string[], at: number, count: number): string[] => [
  ...words.slice(0, at > 1 && words[at - 1] === "in" ? at - 1 : at),
  ...words.slice(at + count),
];

/** The unit that these words open with, as a frame tells it. */
export function leadingUnit(words: string): string | undefined {
  if (!words) return;
  const [, scale = "", two = "", one = ""] =
    /^((?: (?:thousand|million|billion)\b)?)(?: (([^\s,;.)]+)(?: (?:ft|mi|miles|points|(?<=sq )in)\b)?))?/.exec(
      words,
    ) ?? [];
  const unit = TOLD.has(two) ? two : TOLD.has(one) || one.split("/").every(unitSpelt) || /^[AK]$/.test(one) ? one : "";
  return scale + (unit && ` ${unit}`) || undefined;
}

/** "1 hour", not "1 hours". */
export const forOne = (word: string): string =>
  word.length > 3 && /^\p{Ll}+$/u.test(word) && !/bps$/.test(word) ? (singularOf(word) ?? word) : word;
