import { GraphtellError, messageOf } from "../../core/errors.js";
import { corpusText } from "./corpus-text.js";
import { recognise } from "./releases.js";
import { chooseFiles, type Split } from "./webnlg-layout.js";
import { type Entry, parseEntries } from "./webnlg-xml.js";
import { openXmlFiles } from "./xml-files.js";

export { SPLITS, type Split } from "./webnlg-layout.js";
export type { Entry } from "./webnlg-xml.js";

export interface Corpus {
  /** Null unless the entries are exactly those of a split in `datasets/releases.json`. */
  release: string | null;
  split: string | null;
  entries: Entry[];
}

/** Reads an XML file, a folder or an archive. Without `split`, takes the first of test, dev and train that it has. */
export async function readWebnlg(path: string, split?: Split): Promise<Corpus> {
  const found = await reading(path, () => readSplit(path, split));
  const known = await recognise(found.entries);
  if (split && known && !known.split.startsWith(split)) {
    const message = `${path} is the ${known.split} split of ${known.release}, not ${split}. Give the whole release.`;
    throw new GraphtellError("invalid_file", message);
  }
  const unseen = known?.unseenCategories;
  return {
    release: known?.release ?? null,
    split: known?.split ?? found.split,
    entries: unseen
      ? found.entries.map((entry) => ({ ...entry, seen: !unseen.includes(entry.category) }))
      : found.entries,
  };
}

async function readSplit(path: string, wanted?: Split): Promise<Omit<Corpus, "release">> {
  const files = await openXmlFiles(path);
  const { split, names } = chooseFiles(files, wanted);
  const contents = await files.read(new Set(names));
  const perFile: Entry[][] = [];
  for (const name of names) {
    const where = path.endsWith(name) ? path : `${name} in ${path}`;
    perFile.push(await reading(where, () => parseEntries(corpusText(contents.get(name)!), name)));
  }
  return { split, entries: perFile.flat() };
}

async function reading<Result>(where: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (cause) {
    if (cause instanceof GraphtellError) throw cause;
    const next = "Give an XML file, a folder, a .tar.gz or a .zip of one English release.";
    throw new GraphtellError("invalid_file", `Cannot read ${where} as WebNLG: ${messageOf(cause)}. ${next}`, { cause });
  }
}
