import { type Fact, type HouseStyle, objectsOf } from "../../facts/fact.js";
import { isEnglishWord, isStopWord } from "../../core/language/nlp.js";
import { Passage } from "../../facts/text/passage.js";
import { tokenise } from "../../facts/text/tokens.js";
import { isFiller } from "../../core/language/units.js";
import { cuesOf, type Setting, settingsOf } from "../../facts/verify/cues.js";
import { Backing } from "../../facts/verify/backing.js";
import { frameOf, phrasesAt, wordOf } from "../../facts/verify/style.js";

/** What fewer texts say is likelier a fact that their triples lack. */
const LEAST_TEXTS = 3;
const LEAST_SHARE = 0.8;

/** What one text says beyond its triples, in one sentence or in all. */
interface Additions {
  units: Set<string>;
  /** Each with its phrases. */
  words: Map<string, string[]>;
  /** Those in lower case that the dictionary lacks, such as "recalibrated". They are vocabulary, and no names. */
  jargon: Set<string>;
  sentences: Set<string>;
}

/** Finds what nearly every text adds to a predicate, such as "hours" to a bare interval, or to the whole, as a heading. */
export function learnStyle(texts: readonly { facts: readonly Fact[]; text: string }[]): HouseStyle {
  const passages = texts.map(({ facts, text }) => new Passage(text, facts));
  const found = passages.map(additionsOf);
  const settings = settingsByPredicate(passages);
  const wholes = found.map(({ whole }) => whole);
  const everywhere = { words: usualWords(wholes), sentences: usual(wholes.map(({ sentences }) => sentences)) };
  const predicates = new Set(found.flatMap(({ near }) => [...near.keys()]));
  const entries = [...predicates].sort().map((predicate) => {
    const own = found.flatMap(({ near }) => near.get(predicate) ?? []);
    const style = {
      units: usual(own.map(({ units }) => units)),
      words: Object.fromEntries([...usualWords(own), ...everywhere.words]),
      sentences: [...new Set([...usual(own.map(({ sentences }) => sentences)), ...everywhere.sentences])],
      cues: cuesFor(predicate, settings.get(predicate) ?? []),
    };
    return [predicate, style] as const;
  });
  const isTelling = (part: object): boolean => Object.keys(part).length > 0;
  return Object.fromEntries(entries.filter(([, style]) => Object.values(style).some(isTelling)));
}

function settingsByPredicate(passages: readonly Passage[]): Map<string, Setting[]> {
  const settings = new Map(passages.flatMap(({ facts }) => facts.map(({ predicate }) => [predicate, [] as Setting[]])));
  for (const passage of passages) {
    passage.link().forEach(({ facts }, sentence) => {
      for (const fact of facts.map((index) => passage.facts[index] as Fact))
        settings.get(fact.predicate)?.push(...settingsOf(passage, fact, sentence).slice(0, 1));
    });
  }
  return settings;
}

/** The model knows other wordings of an English predicate, so only a code gets cues, and only if every text has one. */
function cuesFor(predicate: string, settings: readonly Setting[]): string[] {
  const isCode = predicate.split(" ").some((word) => !isEnglishWord(word) || (word.length < 4 && isClipped(word)));
  const nearest = settings.flatMap((setting) => cuesOf(setting).slice(0, 1));
  return isCode && settings.length >= LEAST_TEXTS && nearest.length === settings.length
    ? [...new Set(nearest)].sort()
    : [];
}

/** The dictionary has many abbreviations, such as "wt" and "mfr". */
const isClipped = (word: string): boolean => !isStopWord(word) && (word.length < 3 || !/[aeiou]/.test(word));

/** A line for each kind of thing that the checks will let pass. */
export function styleInWords(style: HouseStyle): string[] {
  const styles = Object.entries(style);
  const lists = {
    units: styles.flatMap(([predicate, { units }]) => (units.length > 0 ? `${units.join(" ")} for ${predicate}` : [])),
    words: styles.flatMap(([, { words }]) => Object.keys(words)).sort(),
    sentences: styles.flatMap(([, { sentences }]) => sentences.map((sentence) => `"${sentence}"`)),
  };
  return Object.entries(lists).flatMap(([kind, items]) =>
    items.length > 0 ? `House ${kind}: ${[...new Set(items)].join(", ")}` : [],
  );
}

function usual(sets: readonly Set<string>[], share = LEAST_SHARE): string[] {
  const counts = new Map<string, number>();
  for (const item of sets.flatMap((set) => [...set])) counts.set(item, (counts.get(item) ?? 0) + 1);
  const least = Math.max(LEAST_TEXTS, share * sets.length);
  return [...counts].flatMap(([item, count]) => (count >= least ? item : [])).sort();
}

function usualWords(texts: readonly Additions[]): [string, string[]][] {
  const [all, jargon] = [texts.map(({ words }) => new Set(words.keys())), texts.map((text) => text.jargon)];
  const phrasesOf = (word: string) => [...new Set(texts.flatMap(({ words }) => words.get(word) ?? []))].sort();
  return [...usual(all), ...usual(jargon, 0)].map((word) => [word, phrasesOf(word)]);
}

function additionsOf(passage: Passage): { whole: Additions; near: Map<string, Additions> } {
  const backing = new Backing(passage);
  const unsupported = backing.unsupported();
  const foreign = new Set(
    passage.sentences.flatMap((_, sentence) => backing.foreignWords(sentence)).map(({ start }) => start),
  );
  const linked = passage.link();
  const sentences = new Set(linked.flatMap(({ text, facts }) => (facts.length ? [] : frameOf(text, passage.facts))));
  const none = (): Additions => ({ units: new Set(), words: new Map(), jargon: new Set(), sentences });
  const [whole, near] = [none(), new Map(passage.facts.map(({ predicate }) => [predicate, none()]))];

  passage.mentions.tokens.forEach((token, index) => {
    const facts = (linked[passage.sentenceAt(token.start)]?.facts ?? []).map((fact) => passage.facts[fact] as Fact);
    const isStray = unsupported.some(({ start, end }) => start <= token.start && token.start < end);
    const isNotable = foreign.has(token.start) && (!isStopWord(token.key) || !isEnglishWord(token.key));
    if (facts.length === 0 || !(isStray || isNotable)) return;
    // A unit belongs to the fact whose number it follows.
    const holds = (fact: Fact): boolean => objectsOf(fact).some((value) => holdsKey(value, token.key));
    const measured = token.kind === "number" ? facts.filter(holds) : [];
    for (const { predicate } of measured)
      for (const unit of token.units.filter((unit) => !isFiller(unit))) near.get(predicate)?.units.add(unit);
    if (measured.length > 0) return;
    const phrases = phrasesAt(passage, index, backing.isValue);
    const word = wordOf(token);
    const own = facts.map(({ predicate }) => near.get(predicate) as Additions);
    for (const { words } of [whole, ...own]) words.set(word, [...(words.get(word) ?? []), ...phrases]);
    if (/^\p{Ll}+$/u.test(passage.text.slice(token.start, token.end)) && !isEnglishWord(word))
      for (const { jargon } of own) jargon.add(word);
  });
  return { whole, near };
}

const holdsKey = (value: string, key: string): boolean => tokenise(value).some((token) => token.key === key);
