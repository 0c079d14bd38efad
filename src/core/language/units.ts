/** Each row is one unit: its name, then its other spellings. Plurals are understood. */
const SPELLINGS = `
  metre meter m | kilometre kilometer km | centimetre centimeter cm | millimetre millimeter mm
  micrometre micrometer micron μm | nanometre nanometer nm | mile mi | foot feet ft | inch inches | yard yd
  gram gramme g | kilogram kilogramme kilo kg | milligram mg | microgram mcg μg | tonne ton t | pound lb
  ounce oz | litre liter l | millilitre milliliter ml | gallon | acre | hectare ha | knot kt kts kn | mph | kph kmh
  second sec s | millisecond ms | minute min | hour hr h | day | week | month | year yr
  degree ° | celsius centigrade c | fahrenheit f | kelvin k | percent % | per / | square sq | cubic
  watt w | kilowatt kw | megawatt mw | volt v | horsepower hp | hertz hz | calorie kcal cal
  byte | kilobyte kb | megabyte mb | gigabyte gb | terabyte tb
  sterling £ gbp | dollar $ usd | euro € eur | franc chf | yen ¥ jpy | rupee ₹ inr | hundred | thousand | million | billion bn`;

const UNITS = new Map(
  SPELLINGS.split(/[|\n]/).flatMap((row) => {
    const spellings = row.trim().split(" ");
    return spellings.map((spelling) => [spelling, spellings[0]] as const);
  }),
);

/** The unit that a lower-case word or sign spells, if any. */
export const unitOf = (word: string): string | undefined =>
  UNITS.get(word) ?? (word.length > 2 && word !== "has" ? UNITS.get(word.replace(/s$/, "")) : undefined);

/** Predicates that imply a unit without naming it. */
const IMPLIED: Record<string, string> = {
  ...{ age: "year", annual: "year", yearly: "year", monthly: "month", weekly: "week", daily: "day" },
  ...{ percentage: "percent", acreage: "acre", pct: "percent", latitude: "degree", longitude: "degree" },
};

export const unitImpliedBy = (word: string): string | undefined =>
  Object.hasOwn(IMPLIED, word) ? IMPLIED[word] : unitOf(word);

/** These only join or restate other units, as "degrees" does in "degrees Celsius". */
export const isFiller = (unit: string): boolean => unit === "per" || unit === "degree";
