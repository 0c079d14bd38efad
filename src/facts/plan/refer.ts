import { groupBy } from "../../core/group-by.js";
import { capital } from "../../core/language/fold.js";
import { genderOf, isKind, type Fact } from "../fact.js";
import { isCountable } from "../wording/articles.js";
import { areOfGoods, isForSale, isPluralName, isTitle, shortName, surnameOf } from "./names.js";

/** What may stand for a subject, as a sentence's first words. */
interface Forms {
  own: string;
  owning: string;
}

const IT: Forms = { own: "It", owning: "Its" };
const THEY: Forms = { own: "They", owning: "Their" };
const OF_GENDER: Record<string, Forms> = { female: { own: "She", owning: "Her" }, male: { own: "He", owning: "His" } };
const formsOf = (own: string): Forms => ({ own, owning: `${own}'s` });

export const SINGULAR_VERB =
  /^ (?:also |only |now |never |last |first )?(?:is|was|has|had|does|did|can|cannot|may|must|will|\p{Ll}+(?:[^s]s|ed))[ .]/u;
const PLURAL_VERB = /^ \p{Ll}+[^s] /u;
/** ", made by Rotek," cannot follow a pronoun, but may open the sentence. */
const ASIDE = /^, ((?:\p{Ll}+ed|made|built|sold|written|born) (?:by|in|on|at|from|of) [^,"]+),( .+)$/u;
/** Nor can ", which is red,", which then becomes the first of two clauses. */
const RELATIVE = /^, (?:which|who)( [^,"]+),( .+)$/u;
/** What stands before the subject in "The width of the Oslin Desk is". */
const ATTRIBUTE = /^The ((?:(?!of )[\p{L}-]+ ){1,4})(?:of|for) (?:the )?$/u;

/**
 * Parts and repairs are written apart, so each names its subject in full. Where one goes on about the subject of the sentence
 * before, this puts a pronoun or a short form in its place.
 */
export class Referrer {
  private readonly forms = new Map<string, Forms | undefined>();
  private readonly factsOn: Map<string, Fact[]>;
  private topic?: string;
  /** How many sentences running have opened with "It". */
  private run = 0;

  constructor(
    facts: readonly Fact[],
    private readonly isPerson: (facts: readonly Fact[]) => Promise<boolean | undefined>,
  ) {
    this.factsOn = groupBy(facts, ({ subject }) => subject);
    for (const fact of facts) {
      const forms = OF_GENDER[genderOf(fact) ?? ""];
      // A jacket's gender is its wearer's.
      if (forms && !isForSale(this.factsOn.get(fact.subject) ?? [])) this.forms.set(fact.subject, forms);
    }
  }

  /** Notes what a sentence of the writer's calls its subject. */
  learn(text: string, facts: readonly Fact[]): void {
    const subject = onlySubject(facts);
    if (subject === undefined || this.forms.get(subject)) return;
    const surname = shortName(subject, this.factsOn.get(subject) ?? []);
    if (/^Its? |, it /.test(text)) this.forms.set(subject, IT);
    else if (surname && text.startsWith(`${surname} `)) this.forms.set(subject, formsOf(surname));
  }

  /** The next sentence, as it reads after those before it. */
  async next(text: string, facts: readonly Fact[], opensParagraph: boolean): Promise<string> {
    const [before, only] = [opensParagraph ? undefined : this.topic, onlySubject(facts)];
    const subject = only ?? facts.find((fact) => fact.subject === before)?.subject;
    const naming = subject === undefined ? undefined : namingOf(text, subject);
    const isAbout = naming !== undefined || (subject !== undefined && !text.includes(subject));
    this.topic = isAbout && !this.hasRival(text, facts) ? only : undefined;
    const isClear = naming && subject === before && !facts.some(({ object }) => object.includes(naming.subject));
    const forms = isClear && (await this.formsFor(naming.subject));
    return this.varied((forms && referring(naming, forms)) || text, only);
  }

  /** After "Her mother is Sue Roe", "she" would be the mother. */
  private hasRival(text: string, facts: readonly Fact[]): boolean {
    const isRival = ({ object }: Fact): boolean => surnameOf(object) !== undefined && text.endsWith(` is ${object}.`);
    return Object.values(OF_GENDER).includes(this.forms.get(onlySubject(facts) ?? "") ?? IT) && facts.some(isRival);
  }

  private async formsFor(subject: string): Promise<Forms | undefined> {
    if (!this.forms.has(subject)) {
      const facts = this.factsOn.get(subject) ?? [];
      const isPerson = !isTitle(subject) && (await this.isPerson(facts));
      const surname = isPerson ? shortName(subject, facts) : undefined;
      const ofThing = areOfGoods(facts) && isPluralName(subject) ? THEY : IT;
      this.forms.set(subject, isPerson === false ? ofThing : surname ? formsOf(surname) : undefined);
    }
    return this.forms.get(subject);
  }

  /** The second "It" running becomes "The sofa", if the graph says what it is. */
  private varied(text: string, subject: string | undefined): string {
    this.run = text.startsWith("It ") ? this.run + 1 : 0;
    const [kind, ...others] = this.run > 1 ? (this.factsOn.get(subject ?? "") ?? []).filter(isKind) : [];
    const isNoun = kind && /^\p{Ll}+(?: \p{Ll}+)?$/u.test(kind.object) && / is an? \{object\}$/.test(kind.frame ?? "");
    if (!isNoun || others.length > 0 || !isCountable(kind.object.split(" ").at(-1) ?? "")) return text;
    this.run = 0;
    return `The ${kind.object}${text.slice("It".length)}`;
  }
}

/** A sentence, cut where it names its subject: "The {attribute} of {subject}{tail}" or "{lead}{subject}{tail}". */
interface Naming {
  subject: string;
  lead: string;
  attribute?: string;
  tail: string;
}

/** Nothing unless the sentence is about it. */
function namingOf(text: string, subject: string): Naming | undefined {
  const at = text.indexOf(subject);
  const [head, tail] = [text.slice(0, at), text.slice(at + subject.length)];
  const lead = head.replace(/(?:^T|(?<=, )[Tt])he $/, "");
  const attribute = /^ (?:is|are|was|were) /.test(tail) ? ATTRIBUTE.exec(head)?.[1] : undefined;
  return at >= 0 && (lead === "" || lead.endsWith(", ") || attribute) ? { subject, lead, attribute, tail } : undefined;
}

/** The sentence with one of the forms for its subject, where the grammar allows. */
function referring({ subject, lead, attribute, tail }: Naming, forms: Forms): string | undefined {
  if (tail.includes(subject) || lead.includes('"')) return undefined;
  if (attribute) return `${forms.owning} ${attribute.trim()}${tail}`;
  const [aside, rest] = lead === "" ? withoutAside(tail) : ["", tail];
  const [owns] = /^['’]s?(?= )/.exec(rest) ?? [];
  if (!owns && !(forms === THEY ? PLURAL_VERB : SINGULAR_VERB).test(rest)) return undefined;
  const opening = aside ? `${capital(aside)}, ` : lead;
  const form = owns ? forms.owning : forms.own;
  return opening + (opening && !subject.endsWith(forms.own) ? form.toLowerCase() : form) + rest.slice(owns?.length);
}

/** What follows a subject, as words to put before it and the rest from its verb on. */
function withoutAside(tail: string): [string, string] {
  const [, aside, rest] = ASIDE.exec(tail) ?? [];
  if (aside && rest) return [aside, rest];
  const [, first = "", second = ""] = RELATIVE.exec(tail) ?? [];
  if (!SINGULAR_VERB.test(first) || !SINGULAR_VERB.test(second)) return ["", tail];
  return ["", `${first}${/ and |, /.test(first + second) ? "," : ""} and${second}`];
}

export const onlySubject = ([first, ...rest]: readonly Fact[]): string | undefined =>
  rest.every(({ subject }) => subject === first?.subject) ? first?.subject : undefined;
