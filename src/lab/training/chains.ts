import { isFlag, valuesOf, type Cited, type Fact } from "../../facts/fact.js";
import type { Random } from "../../core/random.js";
import { holdsWords } from "../../core/language/fold.js";
import { stemsOf } from "../../facts/text/tokens.js";
import { faultsOf } from "./check-pair.js";
import { type Clause, narrate, phraseAfter } from "./compose.js";
import { blursPredicate, type Sample } from "./samples.js";

/** Clauses are only moved between entities of one kind, which decides the pronouns too. */
type Kind = "person" | "place" | "thing";

interface Link extends Clause {
  fact: Fact;
  /** Whether its sentence put "The" before the subject. */
  hasArticle: boolean;
}

const PERSONAL_NAME = /^\p{Lu}\p{Ll}+( \p{Lu}\.| \p{Lu}\p{Ll}+){1,2}$/u;
const OF_A_PERSON =
  /\b(birth|born|death|died|burial|spouse|father|mother|child|children|sibling|relative|educat\w+|alma mater|occupation|profession|citizen\w*|nationality|employer|doctoral|student|career|drafted?|debut team|former team|youth club|college|residence|military rank|position held|known for|influenced|academic|married|plays|voice type)\b/;
const OF_A_PLACE =
  /\b(population|capital$|(?<!therapeutic )area|elevation|located|mayor|time zone|postal|twin\w*|border\w*|largest city|official language|demonym|county|district|province|municipality|continent|currency|climate)\b/;
const TO_A_PERSON =
  /\b(author|writer|director|composer|architect|founder|creator|designer|editor|illustrator|spouse|father|mother|child|sibling|mayor|president|chair\w*|coach|manager|leader|advisor|student|discoverer|inventor|starring|narrator|presenter)\b/;
const TO_A_PLACE = /\b(place|location|located|country|city|town|capital|region|state|county|district|headquarters?)\b/;

const subjectKind = ({ subject, predicate }: Fact): Kind =>
  OF_A_PERSON.test(predicate) && PERSONAL_NAME.test(subject)
    ? "person"
    : OF_A_PLACE.test(predicate)
      ? "place"
      : "thing";

/** Nothing for a value that is no name, or that may or may not be a person's. */
function objectKind({ predicate, object }: Fact): Kind | undefined {
  if (!/^\p{Lu}\p{Ll}[^,(\d]*$/u.test(object)) return undefined;
  if (TO_A_PLACE.test(predicate) && !/ of$/.test(predicate)) return "place";
  if (!PERSONAL_NAME.test(object)) return object.includes(" ") ? "thing" : undefined;
  return TO_A_PERSON.test(predicate) && !/ of$/.test(predicate) ? "person" : undefined;
}

/** Whether the words name a kind of thing, as "is a crater on" does, that the predicate does not. */
function addsAKind(words: string, predicate: string): boolean {
  const known = stemsOf(predicate);
  return [...words.matchAll(/\b(?:an?|the) +(\p{L}+)/giu)].some(([, noun = ""]) =>
    stemsOf(noun).some((word) => !known.includes(word)),
  );
}

/** The sentence without its subject, if it would be as true and as grammatical of another. */
function linkOf(sample: Sample): Link[] {
  const {
    facts: [fact],
    sentences,
  } = sample;
  const text = sentences[0]?.text;
  if (
    !fact ||
    !text ||
    sentences.length > 1 ||
    isFlag(fact) ||
    (blursPredicate(sample) && stemsOf(fact.predicate).length > 2)
  )
    return [];
  const { subject } = fact;
  const [, noun, article, owner, rest] = /^The (.+?) of (the )?(.+?) ((?:is|was) .+)$/.exec(text) ?? [];
  const turned = owner === subject ? `${subject}'s ${noun} ${rest}` : text;
  const opensWithThe = !turned.startsWith(subject) && turned.startsWith("The ");
  const phrase = phraseAfter(subject, opensWithThe ? turned.slice("The ".length) : turned);
  if (!phrase) return [];
  const words = phrase.replace(fact.object, " ");
  const leansOnSubject =
    /\b(he|she|him|his|her|they|their|its?)\b|^(?!is |was |has )\p{Ll}+( \p{Ll}+)? (is|was|has|have|are|were)\b/u.test(
      words,
    ) || (subject.match(/\p{Lu}\p{L}{2,}/gu) ?? []).some((word) => holdsWords(words, word));
  return leansOnSubject || addsAKind(phrase.replace(fact.object, "_"), fact.predicate)
    ? []
    : [{ fact, facts: [fact], phrase, hasArticle: opensWithThe || Boolean(owner === subject && article) }];
}

const about = (subject: string, { fact, phrase }: Link): Clause => ({ facts: [{ ...fact, subject }], phrase });

/** Builds graphs of two to seven facts from single-fact sentences: a star, and often a chain out from its objects. */
export class GraphComposer {
  private readonly links: Link[];
  private readonly linksOf: Record<Kind, Link[]> = { person: [], place: [], thing: [] };

  constructor(singles: readonly Sample[]) {
    this.links = singles.flatMap(linkOf);
    for (const link of this.links) this.linksOf[subjectKind(link.fact)].push(link);
  }

  /** Nothing if the draw does not pass the checks that guard generation. */
  compose(random: Random): Sample | undefined {
    if (this.links.length === 0) return undefined;
    const size = random.pick([2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7]);
    // People and places are rare among the subjects, and common in graphs.
    const pool = this.linksOf[random.pick<Kind>(["person", "place", "thing", "thing"])];
    const head = random.pick(pool.length > 0 ? pool : this.links);
    const kind = subjectKind(head.fact);
    const sample: Sample = { facts: [], sentences: [] };
    const others = this.drawn(
      kind,
      (random.chance(0.55) ? random.between(1, size - 1) : size) - 1,
      [head.fact],
      random,
    );
    const star = [head, ...others].map((link) => about(head.fact.subject, link));
    narrate(sample, star, kind === "person", random);
    sample.sentences = sample.sentences.map((sentence) => polished(sentence, head, kind, random));

    for (let index = sample.facts.length - 1; index >= 0 && sample.facts.length < size; index--) {
      const before = sample.facts.length;
      this.extend(sample, sample.facts[index] as Fact, size - before, random);
      // Further along the chain, before the star's other objects.
      if (sample.facts.length > before && sample.facts.length < size)
        this.extend(sample, sample.facts.at(-1) as Fact, size - sample.facts.length, random);
    }
    return sample.facts.length > 1 && faultsOf(sample).length === 0 ? sample : undefined;
  }

  /** Says more about a fact's object: in a relative clause if the text ends with it, or else in new sentences. */
  private extend(sample: Sample, from: Fact, room: number, random: Random): void {
    const kind = objectKind(from);
    const links = kind ? this.drawn(kind, random.between(1, Math.min(room, 3)), sample.facts, random) : [];
    const clauses = links.map((link) => about(from.object, link));
    const last = sample.sentences.at(-1) as Cited;
    const [first] = clauses;
    const hasRoom = last.facts.length < 3 && !/, wh(o|ich|ose) /.test(last.text);
    if (first && hasRoom && last.text.endsWith(` ${from.object}.`) && random.chance(0.7)) {
      const relative = first.phrase.startsWith("'s")
        ? `whose${first.phrase.slice(2)}`
        : `${kind === "person" ? "who" : "which"} ${first.phrase}`;
      last.text = `${last.text.slice(0, -1)}, ${relative}.`;
      last.facts.push(sample.facts.push(...first.facts) - 1);
      clauses.shift();
    }
    narrate(sample, clauses, kind === "person", random);
  }

  /** Up to `count` links that share no predicate and no value with each other or with the facts so far. */
  private drawn(kind: Kind, count: number, sofar: readonly Fact[], random: Random): Link[] {
    const links: Link[] = [];
    for (let tries = 0; links.length < count && tries < 3 * count && this.linksOf[kind].length > 0; tries++) {
      const link = random.pick(this.linksOf[kind]);
      const clashes = (fact: Fact): boolean =>
        fact.predicate === link.fact.predicate || valuesOf(fact).includes(link.fact.object);
      if (![...sofar, ...links.map(({ fact }) => fact)].some(clashes)) links.push(link);
    }
    return links;
  }
}

/** Gives the subject its article back, and now and then turns the first of two clauses into a relative one. */
function polished({ text, facts }: Cited, { fact: { subject }, hasArticle }: Link, kind: Kind, random: Random): Cited {
  if (!text.toLowerCase().startsWith(subject.toLowerCase())) return { text, facts };
  let rest = text.slice(subject.length);
  const [first, second, ...more] = rest.split(" and ");
  if (facts.length === 2 && rest.startsWith(" ") && second && more.length === 0 && random.chance(0.3))
    rest = `, ${kind === "person" ? "who" : "which"}${first}, ${second}`;
  return { text: (hasArticle ? `The ${subject}` : text.slice(0, subject.length)) + rest, facts };
}
