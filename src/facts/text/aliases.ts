/** Other names of countries, the adjectives that no suffix gives, and words that tell a gender. Keys are folded and have no spaces. */
const IRREGULAR = `
  unitedstates us usa america american | unitedkingdom uk britain british | england english | scotland scottish
  wales welsh | ireland irish | france french | spain spanish | portugal portuguese | netherlands dutch holland
  denmark danish | sweden swedish | norway norwegian | finland finnish | poland polish | switzerland swiss
  greece greek | turkey turkish | germany german | belgium belgian | thailand thai | peru peruvian
  philippines filipino philippine | sovietunion soviet ussr | unitedarabemirates uae | argentina argentine
  female she her woman | male he his him man`;

const ALIASES = new Map(
  IRREGULAR.split(/[|\n]/).map((row) => {
    const [name = "", ...others] = row.trim().split(" ");
    return [name, others];
  }),
);

let countries: Set<string> | undefined;

function isCountry(key: string): boolean {
  if (!countries) {
    const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
    const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
    const codes = letters.flatMap((first) => letters.map((second) => first + second));
    countries = new Set(codes.flatMap((code) => names.of(code)?.toLowerCase().replaceAll(" ", "") ?? []));
  }
  return countries.has(key);
}

/** What else a text may call the thing: "Italian" states a nationality of Italy. */
export function aliasesOf(key: string): string[] {
  const irregular = ALIASES.get(key);
  if (irregular) return irregular;
  if (!isCountry(key)) return [];
  const root = key.replace(/[aeoy]$/, "");
  return [`${key}n`, `${key}an`, `${key}i`, `${root}an`, `${root}ian`, `${root}ese`].filter(
    // A Nigerian is not from Niger.
    (alias) => alias === `${key}n` || !isCountry(alias.slice(0, -1)),
  );
}
