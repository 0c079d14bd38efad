import { capital } from "../../core/language/fold.js";
import { remember } from "../../core/remember.js";
import { isFlag, isKind, objectsOf, readingOf, relationWords, type Fact } from "../fact.js";
import { surnameOf } from "../plan/names.js";
import { isProse } from "../text/prose.js";
import { stem, stemsOf, tokenise } from "../text/tokens.js";
import { articleFor } from "../wording/inflect.js";
import { type Blank, blankOf, EXAMPLES } from "./sorts.js";

/** A few facts with stand-ins for their values. All records that differ only in those values have the same `facts`. */
export interface Shape {
  facts: Fact[];
  /** From each stand-in to the record's own value. */
  values: Map<string, string>;
  /** A value that stayed holds one of the stand-ins, and would be overwritten with it. */
  isAmbiguous: boolean;
}

/**
 * `people` says which subjects are persons. Plain words give way to stand-ins of their `sorts`, or to their `heads`, as
 * "navy blue" does to "blue", since the best wording depends on the word. The word for a thing's kind stays.
 */
export function shapeOf(
  given: readonly Fact[],
  people: ReadonlyMap<string, boolean | undefined>,
  words: "heads" | "sorts",
): Shape {
  const values = new Map<string, string>();
  const frames = given.map(({ frame }) => frame).join(" ");
  const stayed: string[] = [];
  const standIn = (blank: Blank | undefined, whole: string): string => {
    const examples = words === "heads" && blank?.head ? [blank.head] : blank ? EXAMPLES[blank.sort] : [];
    const free = examples.find((example) => !values.has(example) && !frames.includes(example));
    stayed.push(blank && free ? `${blank.before ?? ""} ${blank.after ?? ""}` : whole);
    if (!blank || !free) return whole;
    values.set(free, blank.value);
    return (blank.before ?? "") + free + (blank.after ?? "");
  };
  const names = new Map<string, string>();
  for (const { subject } of given)
    remember(names, subject, () => standIn({ sort: people.get(subject) ? "person" : "name", value: subject }, subject));

  const facts = given.map((fact): Fact => {
    let { frame } = fact;
    const shown = (value: string, slot: string): string => {
      const isWord = isKind(fact) && /^\p{Ll}\D{0,30}$/u.test(value);
      const blursList = /, | and /.test(value) && given.some((other) => other !== fact && other.frame === fact.frame);
      const stays = (isWord || blursList) && !isProse(value);
      const make = (): string => standIn(stays ? undefined : blankOf(value, fact, slot), value);
      // Two equal figures are a coincidence, but two equal names are one thing.
      const example = names.get(value) ?? (/^\p{Lu}\D*$/u.test(value) ? remember(names, value, make) : make());
      frame = frame?.replace(new RegExp(`\\ban?(?= \\${slot.slice(0, -1)}\\})`), articleFor(example));
      return example;
    };
    const object = isFlag(fact) ? flagOf(fact) : shown(fact.object, "{object}");
    const qualifiers = fact.qualifiers?.map((each, index) => ({ ...each, object: shown(each.object, `{${index}}`) }));
    const subject = names.get(fact.subject) as string;
    return { ...fact, subject, object, qualifiers, frame, wording: fact.wording && frame };
  });
  const kept = stayed.join(" ").toLowerCase();
  const isAmbiguous = [...values.keys()].some((example) =>
    kept.includes((surnameIn(example) ?? example).toLowerCase()),
  );
  return { facts, values, isAmbiguous };
}

const flagOf = ({ object }: Fact): string => String(/^(?:true|yes)$/i.test(object));

const TAKES_THE =
  /^(?:United (?:States(?: of America)?|Kingdom|Arab Emirates|Nations)|(?:Czech|Dominican|Slovak|Central African) Republic|\w+ Islands|UK|USA?|UAE|EU|Netherlands|Philippines|Bahamas|Maldives|Gambia)(?:[.,;]| (?:and|but|in|on|with|by|for|at)\b)/;

const WATERS = /^(?!The )\p{Lu}\S+ (?:Sea|Ocean)$|^(?:Gulf|Sea|Bay) of \p{Lu}/u;

/** A sentence on a shape, cut at its stand-ins. */
export class Pattern {
  private readonly pieces: string[];

  constructor(
    text: string,
    private readonly shape: Shape,
  ) {
    const forms = [...shape.values.keys()].flatMap((example) =>
      [example, capital(example), surnameIn(example) ?? []].flat(),
    );
    const any = forms.sort((a, b) => b.length - a.length).join("|") || "$^";
    // Whether a subject takes "the" depends on its own name.
    const bare = shape.facts.reduce(
      (left, { subject, frame }) =>
        /the \{subject\}/i.test(frame ?? "")
          ? left
          : left.replace(`the ${subject}`, subject).replace(`The ${subject}`, subject),
      text,
    );
    this.pieces = bare.split(new RegExp(`(?<![\\p{L}\\d]|\\d[.,])(${any})(?![\\p{L}\\d]|[.,]\\d)`, "u"));
  }

  /** Whether no trace of a stand-in, such as its plural or its year, would be left in a record's sentence. */
  get isClean(): boolean {
    const rootsIn = (text: string): string[] =>
      tokenise(text).map(({ kind, key }) => (kind === "word" ? stem(key) : key));
    const examples = [...this.shape.values.keys()].filter((example) => !EXAMPLES.prose.includes(example));
    const framed = rootsIn(this.shape.facts.map(relationWords).join(" ; "));
    const traces = examples.flatMap((example) => example.split(/[ ,-]+/)).flatMap(rootsIn);
    const left = rootsIn(this.pieces.filter((_, index) => index % 2 === 0).join(" ; "));
    return left.every((root) => framed.includes(root) || !traces.includes(root));
  }

  has(example: string): boolean {
    const opens = this.pieces[0] === "" && this.pieces[1] === capital(example);
    return opens || this.pieces.some((piece, index) => index % 2 === 1 && piece === example);
  }

  /** With a record's values, and the articles, capitals and stops that they call for. */
  filled(values: Shape["values"]): string {
    let text = "";
    for (const [index, piece] of this.pieces.entries()) {
      if (index % 2 === 0) {
        const isStopped = /[.!?]$/.test(text);
        text += isStopped ? piece.replace(/^("?)\.$|^\.(")$/, "$1$2") : piece;
        continue;
      }
      const lower = values.get(piece.toLowerCase());
      const value = values.get(piece) ?? (lower === undefined ? surnameFor(piece, values) : capital(lower));
      const [before = "", after = ""] = [this.pieces[index - 1], this.pieces[index + 1]];
      if (WATERS.test(value) && after.startsWith(".") && /\b(?:in|into|from|of|to|on|is) $/.test(before))
        text += "the ";
      else if (
        TAKES_THE.test(value + after) &&
        /\b(?:in|from|of|to|by|and|(?:country|origin) (?:\S+ )?is) $/.test(before)
      )
        text += "the ";
      if (/ an? $/.test(before) || (index === 1 && /^An? $/.test(before)))
        text = text.replace(/n? $/, `${articleFor(value).slice(1)} `);
      text += value;
    }
    return text;
  }
}

/**
 * All that a wording may add to its readings' words. The model cannot see what a stand-in is, so "is a punk band" or
 * "charges a fee" would be a guess, and be said of every record.
 */
const NEUTRAL =
  stemsOf(`not no does did also now number total comes belongs uses contains includes features holds offers gives takes lasts
  measures stands weighs weight costs priced price long length wide width high tall height deep depth thick across old aged
  made built written located based found available sold born died opens closes equipped fitted known called`);

/** Whether the sentences can be filled in: each stand-in is there as it was given, with its unit, and in no other form. No word has gained a capital, nor a name an article, nor the subject a plural verb. */
export function canFill(texts: readonly string[], shape: Shape): boolean {
  const patterns = texts.map((text) => new Pattern(text, shape));
  const whole = texts.join(" ");
  const amounts = shape.facts.flatMap(objectsOf).filter((value) => /^\d+ \p{L}{1,3}$/u.test(value));
  const read = shape.facts.map(readingOf).join(" ");
  const known = [...stemsOf(`${read} ${shape.facts.map(relationWords).join(" ")}`), ...NEUTRAL];
  const hasSlip =
    stemsOf(whole).some((root) => !known.includes(root)) ||
    (whole.match(/(?<=[^.] )\p{Lu}\p{Ll}+/gu) ?? []).some((word) => !read.includes(word)) ||
    shape.facts.some(
      ({ object, frame = "" }) =>
        EXAMPLES.name.includes(object) && whole.endsWith(` the ${object}.`) && !frame.includes("the {object}"),
    ) ||
    (shape.facts.length === 1 && new RegExp(`^${shape.facts[0]?.subject} (?:are|were|have|do) `).test(whole));
  return (
    !hasSlip &&
    patterns.every(({ isClean }) => isClean) &&
    [...shape.values.keys()].every((example) => patterns.some((pattern) => pattern.has(example))) &&
    amounts.every((amount) => new RegExp(`${amount.replace(" ", "[ -]")}\\b`).test(whole))
  );
}

const surnameIn = (example: string): string | undefined =>
  EXAMPLES.person.includes(example) ? surnameOf(example) : undefined;

function surnameFor(short: string, values: Shape["values"]): string {
  const [, name = short] = [...values].find(([example]) => surnameIn(example) === short) ?? [];
  return surnameOf(name) ?? name;
}
