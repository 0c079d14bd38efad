import { dateInWords } from "../../core/language/dates.js";
import { spoken, unbracketed, wikiName } from "../../core/language/labels.js";
import { termWithId } from "../../core/language/lexicon.js";
import type { Facts, Triple, TripleInput } from "../../core/schemas.js";
import { asTriple, isBlank } from "../../core/triple-input.js";
import type { FramedFact } from "../fact.js";
import { meaningOf, type Choice } from "./choose.js";
import { leanOf, type Shape } from "./lean.js";
import { qualified } from "./qualifiers.js";
import { refitted } from "./refit.js";
import { settle } from "./settle.js";
import { stillHolding } from "./tense.js";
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
  shape?: Shape;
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

/** With Wikipedia's titles for names, a bare predicate is DBpedia's. Others that it stands for may follow it. */
function inDbpedia(given: string): Pick<Triple, "predicate" | "predicateId"> | undefined {
  const [, predicate] = /^([a-z]\w*)(?:(?:\/| \()[a-z]+[A-Z][\w, ]*\)?)?$/.exec(given) ?? [];
  const predicateId = predicate && [`dbo:${predicate}`, `dbp:${predicate}`].find((id) => termWithId(id));
  return predicateId ? { predicate, predicateId } : undefined;
}

/** A named triple as a fact, with the frame that was chosen for its predicate. */
export function worded(
  triple: Triple,
  given: Kind,
  { naming, isNamed, entry, shape }: Setting,
): { fact: FramedFact; choice: Choice } {
  const meaning = meaningOf((naming === "wiki" && !triple.predicateId && inDbpedia(triple.predicate)) || triple);
  const lean = isThing(given) ? leanOf(meaning, triple.subject, triple.object, shape) : undefined;
  const choice: Choice =
    entry === undefined ? meaning.frameFor(given, lean) : { frame: entry, source: "glossary", doubtful: false };
  const kind = choice.frame.includes("{object}") ? given : "flag";
  const tell = (value: string, as: Kind, words: readonly string[]): string =>
    naming === "verbatim" ? value : toldValue(value, as, words);

  let [frame, object] = [choice.frame.replace(/(?<!\b\p{L})\.$/u, ""), valueOf(triple.object, naming)];
  if (!frame.includes("{object}")) {
    if (!/^\p{L}{2}/u.test(object)) object = String(/[1YTt✓✔☑✅]/u.test(object));
    if (/^(?:false|no)$/i.test(object)) frame = denied(frame);
  } else {
    if (entry === undefined && isThing(kind) && !meaning.words.includes("was"))
      frame = stillHolding(frame, triple.subject, object);
    const isName = isNamed && isThing(kind);
    const told = { frame, value: isName ? object : tell(object, kind, meaning.words) };
    const best = entry === undefined ? refitted(told, kind, meaning.words, lean) : told;
    const mayChange = best.value === told.value || !(isName || naming === "verbatim");
    const chosen = mayChange ? best : told;
    ({ frame, value: object } = settle(chosen.frame, "{object}", chosen.value, kind));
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

  const fact: FramedFact = {
    subject: { wiki: spoken, plain: dateInWords, verbatim: String }[naming](triple.subject.trim()),
    predicate: wordsOf(triple),
    object,
    frame,
    wording: entry === undefined ? undefined : frame,
    reversible: isThing(kind) && !meaning.symmetric && !triple.symmetric,
    wiki: naming === "wiki",
  };
  if (triple.qualifiers) fact.qualifiers = qualifiers;
  return { fact, choice };
}

/** One triple as a fact, with no glossary and no graph around it. Only "wiki" reads names as Wikipedia's. */
export function factOf(input: TripleInput, names: Facts["names"] = "auto"): FramedFact {
  const naming = names === "auto" ? "plain" : names;
  const triple = named(asTriple(input), naming);
  const qualifiers = triple.qualifiers?.filter(({ predicate, object }) => !isBlank(predicate) && !isBlank(object));
  return worded({ ...triple, qualifiers }, kindOfTriple(triple, naming), { naming }).fact;
}
