import { posix } from "node:path";
import type { XmlFiles } from "./xml-files.js";

/** In the order in which one is chosen when none is asked for. */
export const SPLITS = ["test", "dev", "train"] as const;
export type Split = (typeof SPLITS)[number];

const LAYOUT = /^(.*?)(?:\/(train|dev|test))?(?:\/\d+triples?)?\/[^/]+$/;
const TRANSLATION = /\/(ru|de)$/;
/** Beside a whole test file lie its inputs alone, its unseen part again, or the reverse task's data. */
const WHOLE_TEST = /^testdata_with_lex\.xml$|^rdf-to-text-generation-test-data-with-refs/;
const TEST_EXTRACT = /^testdata_(no_lex|unseen_with_lex)\.xml$|-test-data-without-refs|^semantic-parsing-test-data/;

const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];

/** The English files of one split of one release, in the order of their paths. */
export function chooseFiles({ root, names }: XmlFiles, wanted?: Split): { split: Split | null; names: string[] } {
  const placed = names.toSorted().map((name) => {
    const [, release = "", split = null] = LAYOUT.exec(posix.join("/", root, name)) ?? [];
    return { name, release, split: split as Split | null };
  });
  if (placed.length === 0) throw new Error("it holds no XML file");

  const english = placed.filter(({ release }) => !TRANSLATION.test(release));
  if (english.length === 0) throw new Error("it holds a translation, and only the English texts can be read");

  const releases = distinct(english.map(({ release }) => release));
  if (releases.length > 1) {
    const folders = releases.map((release) => posix.relative(posix.join("/", root), release || "/") || ".");
    throw new Error(`it holds several releases (${folders.join(", ")}), and must be the folder of just one`);
  }

  const present = SPLITS.filter((split) => english.some((file) => file.split === split));
  if (wanted && present.length > 0 && !present.includes(wanted)) {
    throw new Error(`it has no ${wanted} split, only ${present.join(" and ")}`);
  }
  const split = present.length > 0 ? (wanted ?? present[0]!) : null;
  const chosen = english.filter((file) => file.split === split).map(({ name }) => name);
  const hasWholeTest = chosen.some((name) => WHOLE_TEST.test(posix.basename(name)));
  return { split, names: hasWholeTest ? chosen.filter((name) => !TEST_EXTRACT.test(posix.basename(name))) : chosen };
}
