import { folderOf } from "../../models/store/tiny-t5.js";

export const ENTRIES = [
  [["Ada_Lovelace | birthPlace | London"], "Ada Lovelace was born in London."],
  [["Oslo | country | Norway", "Oslo | river | Akerselva"], "Oslo is in Norway. The Akerselva flows through Oslo."],
  [["Łódź | country | Poland", "Poland | capital | Warsaw"], "Łódź is in Poland, whose capital is Warsaw."],
];

export function xmlOf(entries) {
  const entry = ([triples, text]) =>
    `<entry><modifiedtripleset>${triples.map((triple) => `<mtriple>${triple}</mtriple>`).join("")}</modifiedtripleset><lex>${text}</lex></entry>`;
  return `<benchmark><entries>${entries.map(entry).join("")}</entries></benchmark>`;
}

/** The folder of a release with these train and dev entries. */
export const release = (train = ENTRIES, dev = ENTRIES.slice(0, 1)) =>
  folderOf({ "train/all.xml": xmlOf(train), "dev/all.xml": xmlOf(dev) });
