import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import type { Triple, Warning } from "../../core/schemas.js";
import { isPredicateCode, predicateWords } from "../../core/language/labels.js";
import { wordsOf } from "./fact-of.js";
import type { Kind } from "./values.js";

/** A longer key is an address, which is pasted rather than typed. */
const LONGEST_TYPED = 60;

/** JSON has no comments, so a key that starts thus stands for one. */
export const NOTE = "// ";

/** An entry under such a key serves only that kind of value. */
export const keyForKind = (key: string, kind: Kind): string => `${key} [${kind}]`;

const refusal = (key: string): GraphtellError =>
  new GraphtellError(
    "invalid_request",
    `The glossary's entry for ${quote(key)} must hold both {subject} and {object}, as in "{subject} is used to treat {object}". Only for a true or false value may {object} be left out.`,
  );

/** A user's wordings. An entry also serves its key's words, so that `indicatedFor` serves `indicated_for`. */
export class Glossary {
  private readonly keyOf: Map<string, string>;
  private readonly unused: Set<string>;
  private readonly unworded = new Set<string>();

  constructor(private readonly entries: Record<string, string>) {
    const keys = Object.keys(entries).filter((key) => !key.startsWith(NOTE));
    for (const key of keys) if (!entries[key]?.includes("{subject}")) throw refusal(key);
    this.keyOf = new Map([
      ...keys.map((key) => [predicateWords(key), key] as const),
      ...keys.map((key) => [key, key] as const),
    ]);
    this.unused = new Set(keys);
  }

  /** The entry for a triple whose value is of that kind. */
  entryFor(triple: Triple, kind: Kind): { key: string; entry: string } | undefined {
    if (this.keyOf.size === 0) return;
    const words = wordsOf(triple);
    const names = [triple.predicateId ?? [], triple.predicate, words].flat();
    const key = names
      .flatMap((name) => [keyForKind(name, kind), name])
      .map((name) => this.keyOf.get(name))
      .find(Boolean);
    if (key === undefined) return void this.unworded.add(words);
    this.unused.delete(key);
    const entry = this.entries[key] as string;
    if (!entry.includes("{object}") && kind !== "flag" && !/^[01YN]$/.test(triple.object.trim())) throw refusal(key);
    return { key, entry };
  }

  get keys(): string[] {
    return [...new Set(this.keyOf.values())];
  }

  /** One glossary may serve many graphs, so an unused key is worth a warning only if it is one slip from a predicate. */
  warnings(): Warning[] {
    if (this.unused.size === 0) return [];
    const near = new Map([...this.unworded].flatMap((words) => slipsOf(words).map((slip) => [slip, words] as const)));
    return [...this.unused].flatMap((key) => {
      const meant = slipsOf(predicateWords(key)).find((slip) => near.has(slip));
      if (meant === undefined) return [];
      const message = `The glossary's entry for ${quote(key)} was not used. If it is meant for ${quote(near.get(meant) as string)}, correct its key.`;
      return { code: "unused_glossary_key", message };
    });
  }
}

/** The words, whole and with each letter left out. Two that differ by one slip share one of these. */
const slipsOf = (words: string): string[] =>
  words.length > LONGEST_TYPED || isPredicateCode(words)
    ? []
    : [words, ...Array.from(words, (_, at) => words.slice(0, at) + words.slice(at + 1))];
