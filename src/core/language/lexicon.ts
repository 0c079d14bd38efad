import { readdirSync, readFileSync } from "node:fs";
import { predicateWords } from "./labels.js";
import { packagePath } from "../package.js";

/** A term of a published vocabulary. */
export interface Term {
  label: string;
  frame: string;
  symmetric: boolean;
}

interface Lexicon {
  /** By IRI, by CURIE, and by the id alone where that is opaque. */
  byId: Map<string, Term>;
  byWords: Map<string, Term[]>;
}

const FOLDER = packagePath("datasets/lexicon");
let loaded: Lexicon | undefined;

const keyOf = (words: string): string => (/\p{Ll}/u.test(words) ? predicateWords(words) : words).toLowerCase();

function load(): Lexicon {
  const lexicon: Lexicon = { byId: new Map(), byWords: new Map() };
  for (const name of readdirSync(FOLDER)
    .filter((file) => file.endsWith(".tsv"))
    .sort()) {
    const [[, ...namespaces] = [], ...rows] = readFileSync(`${FOLDER}/${name}`, "utf8")
      .split(/\r?\n/)
      .map((line) => line.split("\t"));
    for (const [id = "", label, frame, flags = ""] of rows) {
      if (!frame) continue;
      const term = { label: label || predicateWords(id), frame, symmetric: flags.includes("symmetric") };
      const bare = /^P\d+$|\d{6}$/.test(id) ? [id, id.replace("_", ":")] : [];
      for (const key of [...namespaces.map((namespace) => namespace + id), ...bare]) lexicon.byId.set(key, term);
      const words = term.label.toLowerCase().replaceAll("(s)", "");
      if (!flags.includes("strict")) lexicon.byWords.set(words, [...(lexicon.byWords.get(words) ?? []), term]);
    }
  }
  return lexicon;
}

/** The term that one of these identifies. */
export const termWithId = (...ids: (string | undefined)[]): Term | undefined =>
  ids.map((id) => (loaded ??= load()).byId.get(id?.replace(/^<|>$/g, "") ?? "")).find(Boolean);

/** The terms that any predicate with these words may take. */
export const termsWithWords = (words: string): Term[] => (loaded ??= load()).byWords.get(keyOf(words)) ?? [];
