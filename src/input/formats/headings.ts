import { wordSet } from "../../core/language/word-set.js";
import { spaced } from "../../core/language/roles.js";

const PEOPLE = wordSet(`person people employee staff member contact customer client student teacher professor player
  speaker candidate officer official patient user worker manager owner holder incumbent attendee participant`);

const THINGS = wordSet(`name title label item product article sku model part id code key number no ref entity thing node
  term concept word city town village country place site region state province district county island river lake
  mountain park building station airport port museum gallery library school university hospital hotel restaurant shop
  store company firm business organisation organization team club band book novel film movie show episode game song
  track album painting artwork work object paper journal course project task event award drug medicine disease gene
  protein compound element species animal plant breed fruit food dish recipe wine ship vehicle car planet service server
  host package app device tool asset account order invoice job`);

/** What is said of things, and seldom tells one from the others. */
const ATTRIBUTES = wordSet(`type kind category class group genre status colour color size material medium finish style
  brand price cost amount value total quantity qty stock count weight height width length depth area volume capacity
  population age gender sex date year month day time duration rating score rank salary revenue currency unit phone
  telephone email address website url description note comment summary tag language nationality department artist author
  creator maker manufacturer vendor supplier publisher director composer architect location origin role position`);

const OTHERS = wordSet(`first last full birth death start end release home parent capital mayor founder employer spouse
  occupation continent latitude longitude habitat symptom ingredient dose col column field who what whom of per in`);

const wordsOf = (cell: string) => spaced(cell.slice(0, 100).replace(/[([].*|(?<=\p{Ll}{3})_?\d$/u, "")).split(" ");
const holds = (list: ReadonlySet<string>, word: string) =>
  list.has(word) || list.has(word.replace(/s$/, "")) || list.has(word.replace(/ies$/, "y"));

/** Whether a cell is a usual heading. "Birth place" is one, and "Norvale Museum" is not. */
export function isHeading(cell: string): boolean {
  const all = wordsOf(cell);
  if (/^(of|per|in|from|to)$/.test(all.at(-1)!)) return all.length === 1;
  if (all.length > 1 && /^(name|id|code|number|date|type|title)$/.test(all.at(-1)!)) return true;
  return all.every((word) => [PEOPLE, THINGS, ATTRIBUTES, OTHERS].some((list) => holds(list, word)));
}

export const isAttribute = (heading: string): boolean => holds(ATTRIBUTES, wordsOf(heading).at(-1)!);

export const namesPerson = (heading: string): boolean => {
  const all = wordsOf(heading).filter((word) => word !== "name");
  return holds(PEOPLE, all.at(-1) ?? "");
};
