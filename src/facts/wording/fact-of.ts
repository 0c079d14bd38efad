import { dateInWords } from "../../core/language/dates.js";
import { spoken, unbracketed, wikiName } from "../../core/language/labels.js";
import type { Facts, Triple, TripleInput } from "../../core/schemas.js";
import { asTriple, isBlank } from "../../core/triple-input.js";
import type { FramedFact } from "../fact.js";
import { meaningOf, type Choice } from "./choose.js";
import { qualified } from "./qualifiers.js";
import { settle } from "./settle.js";
import { isThing, kindOf, toldValue, type Kind } from "./values.js";
import { denied } from "./verbs.js";

/** How a graph's values are read. `plain` is what `auto` comes to, where they are no Wikipedia titles. */
export type Naming = "plain" | "wiki" | "verbatim";

export interface Setting {
  naming: Naming;
  /** The object is also a subject in the graph, so it is a name, and is told as it is there. */
  isNamed?: boolean;
  /** A glossary's frame. `{0}` stands for the first qualifier. */
  entry?: string;
}

const valueOf = (value: string, naming: Naming): string =>
  naming === "wiki" ? unbracketed(value.trim()) : value.trim();

export const kindOfTriple = (triple: Triple, naming: Naming): Kind =>
  kindOf(valueOf(triple.object, naming), meaningOf(triple).words);

/** The triple with its names in words. */
export function named(triple: Triple, naming: Naming): Triple {
  if (naming !== "wiki") return triple;
  const name = (value: string): string => wikiName(value.trim());
  const qualifiers = triple.qualifiers?.map((qualifier) => ({ ...qualifier, object: name(qualifier.object) }));
  return { ...triple, subject: name(triple.subject), object: name(triple.object), ...(qualifiers && { qualifiers }) };
}

export const wordsOf = (triple: Pick<Triple, "predicate" | "predicateId">): string => meaningOf(triple).label;

/** A named triple as a fact, with the frame that was chosen for its predicate. */
export function worded(
  triple: Triple,
  given: Kind,
  { naming, isNamed, entry }: Setting,
): { fact: FramedFact; choice: Choice } {
  // With Wikipedia's titles for names, a bare predicate is DBpedia's.
  const {
    predicate,
    predicateId = naming === "wiki" && /^[a-z]\w*$/.test(predicate) ? `dbo:${predicate}` : undefined,
  } = triple;
  const meaning = meaningOf({ predicate, predicateId });
  const choice: Choice =
    entry === undefined ? meaning.frameFor(given) : { frame: entry, source: "glossary", doubtful: false };
  const kind = choice.frame.includes("{object}") ? given : "flag";
  const tell = (value: string, as: Kind, words: readonly string[]): string =>
    naming === "verbatim" ? value : toldValue(value, as, words);

  let [frame, object] = [choice.frame.replace(/(?<!\b\p{L})\.$/u, ""), valueOf(triple.object, naming)];
  if (!frame.includes("{object}")) {
    if (!/^\p{L}{2}/u.test(object)) object = String(/[1Y✓✔☑✅]/u.test(object));
    if (/^(?:false|no)$/i.test(object)) frame = denied(frame);
  } else {
    const told = isNamed && isThing(kind) ? object : tell(object, kind, meaning.words);
    ({ frame, value: object } = settle(frame, "{object}", told, kind));
  }

  const details = (triple.qualifiers ?? []).map((qualifier, index) => {
    const [{ words }, value] = [meaningOf(qualifier), valueOf(qualifier.object, naming)];
    const as = kindOf(value, words);
    return { index, words, kind: as, value: tell(value, as, words), predicate: wordsOf(qualifier) };
  });
  const unplaced = details.filter(({ index }) => !frame.includes(`{${index}}`));
  if (unplaced.length > 0) frame = qualified(frame, kind, unplaced);
  const qualifiers = details.map(({ index, predicate, value, kind: as }) => {
    const settled = settle(frame, `{${index}}`, value, as);
    frame = settled.frame;
    return { predicate, object: settled.value };
  });

  const fact = {
    subject: { wiki: spoken, plain: dateInWords, verbatim: String }[naming](triple.subject.trim()),
    predicate: wordsOf(triple),
    object,
    ...(triple.qualifiers && { qualifiers }),
    frame,
    wording: entry === undefined ? undefined : frame,
    reversible: isThing(kind) && !meaning.symmetric && !triple.symmetric,
    wiki: naming === "wiki",
  };
  return { fact, choice };
}

/** One triple as a fact, with no glossary and no graph around it. Only "wiki" reads names as Wikipedia's. */
export function factOf(input: TripleInput, names: Facts["names"] = "auto"): FramedFact {
  const naming = names === "auto" ? "plain" : names;
  const triple = named(asTriple(input), naming);
  const qualifiers = triple.qualifiers?.filter(({ predicate, object }) => !isBlank(predicate) && !isBlank(object));
  return worded({ ...triple, qualifiers }, kindOfTriple(triple, naming), { naming }).fact;
}
