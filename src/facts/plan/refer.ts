import { genderOf, type Fact } from "../fact.js";

/** What may stand for a subject, as a sentence's first words. */
interface Forms {
  own: string;
  owning: string;
}

const IT: Forms = { own: "It", owning: "Its" };
const OF_GENDER: Record<string, Forms> = { female: { own: "She", owning: "Her" }, male: { own: "He", owning: "His" } };
/** No person has these. */
const OF_THINGS = /\b(?:price|material|sku|volume|width|depth|diameter|manufacturer|bedrooms|sqft)\b/i;
const SINGULAR_VERB =
  /^ (?:also |only |now )?(?:is|was|has|had|does|did|can|cannot|may|must|will|\p{Ll}+(?:[^s]s|ed)) /u;

/**
 * Parts and repairs are written apart, so each names its subject in full. Where one goes on about the subject of the sentence
 * before, this puts in its place what the writer itself called it, or the pronoun of a gender that the graph gives.
 */
export class Referrer {
  private readonly forms = new Map<string, Forms>();
  private topic?: string;

  constructor(facts: readonly Fact[]) {
    for (const fact of facts) {
      const forms = OF_GENDER[genderOf(fact) ?? ""];
      if (forms) this.forms.set(fact.subject, forms);
      else if (OF_THINGS.test(fact.predicate) && !this.forms.has(fact.subject)) this.forms.set(fact.subject, IT);
    }
  }

  /** Notes what a sentence of the writer's calls its subject. */
  learn(text: string, facts: readonly Fact[]): void {
    const subject = onlySubject(facts);
    if (subject === undefined || this.forms.has(subject)) return;
    const surname = subject.slice(subject.lastIndexOf(" ") + 1);
    if (/^Its? |, it /.test(text) || text.startsWith(`The ${subject}`)) this.forms.set(subject, IT);
    else if (/^\p{Lu}\p{Ll}/u.test(surname) && surname !== subject && text.startsWith(`${surname} `))
      this.forms.set(subject, { own: surname, owning: `${surname}'s` });
  }

  /** The next sentence, as it reads after those before it. */
  next(text: string, facts: readonly Fact[], opensParagraph: boolean): string {
    const [subject, before] = [onlySubject(facts), opensParagraph ? undefined : this.topic];
    const [head = "", tail, ...again] = subject === undefined ? [] : text.split(subject);
    const lead = head.replace(/(?:^T|(?<=, )t)he $/, "");
    const isSubject = tail === undefined || lead === "" || lead.endsWith(", ");
    this.topic = isSubject ? subject : undefined;

    const forms = subject !== undefined && subject === before ? this.forms.get(subject) : undefined;
    const isPlain = isSubject && again.length === 0 && !text.slice(0, lead.length).includes('"');
    if (!forms || tail === undefined || !isPlain) return text;
    const owns = /^['’]s /.test(tail);
    if (!owns && !SINGULAR_VERB.test(tail)) return text;
    const form = owns ? forms.owning : forms.own;
    const isPronoun = !(subject ?? "").endsWith(forms.own);
    return lead + (lead && isPronoun ? form.toLowerCase() : form) + (owns ? tail.slice(2) : tail);
  }
}

const onlySubject = ([first, ...rest]: readonly Fact[]): string | undefined =>
  rest.every(({ subject }) => subject === first?.subject) ? first?.subject : undefined;
