import { wordSet } from "../../core/language/word-set.js";
import { memoised } from "../../core/remember.js";
import { type Fact, isFlag, namesKind } from "../fact.js";
import { stemsOf } from "../text/tokens.js";
import { isUsualSpelling } from "../wording/dictionary.js";
import { singularOf } from "../wording/inflect.js";
import { analoguesOf } from "./analogy.js";
import { type Example, examplesOf, keyOf, type Sort, type Topic } from "./book.js";
import { type Form, formOf, isTime, isWords, likeness, unitIn } from "./forms.js";
import { asList } from "./cell-list.js";
import { kinOf } from "./kin.js";
import type { Guess } from "./name-model.js";
import { headOf } from "./name-signs.js";

/** How the phrasebook would put a fact. */
export interface Phrasing {
  /** Clauses as the book has them, each with the weight of its examples, best first. `=` is the reading. */
  clauses: [clause: string, weight: number][];
  topic: Topic;
  /** As a sentence has it. */
  value: string;
}

export interface Ends {
  subject: Guess;
  /** If it is a name. */
  object?: Guess;
  /** The object has facts of its own, so it keeps its capitals. */
  isNamed: boolean;
}

/** What an example weighs, as a multiple of one with a value of the same form on a thing of the same sort. */
const WEIGHT = {
  ...{ sameValue: 4, sameHead: 3, otherHead: 0.2, otherUnit: 0.15, otherSort: 0.08, otherObject: 0.3, otherName: 0.5 },
  // A clause in its reading's words suits any sort. One with no verb of its own reads like a form.
  ...{ secondClause: 0.6, literal: 0.6, owned: 0.25 },
};
/** The weight that a clause needs, and the share of all analogues'. */
const NEEDS = { weight: 0.12, ofAnalogues: 0.4 };

const NEUTRAL = stemsOf("does its no not comes");

const rootsOf = memoised((words) =>
  stemsOf(words.replace(/\{\w+\}|_|^'s/g, " ")).filter((root) => !NEUTRAL.includes(root)),
);

const isTurned = (clause: string, frame: string): boolean =>
  /^\{subject\} (?!has )/.test(frame) &&
  clause !== "=" &&
  /^(?:is|was) \S+ (?:to|on|from|in|for|with) /.test(clause) !== /^\S+ (?:is|was) /.test(frame) &&
  rootsOf(clause)[0] === rootsOf(frame)[0];

const canAct = (sort: Sort): boolean => sort === "person" || sort === "organisation";

/** It has the reading's words and no others, in the same voice. */
function isLiteral(clause: string, frame: string): boolean {
  const [own, read] = [rootsOf(clause), rootsOf(frame)];
  return (
    clause === "=" ||
    (!isTurned(clause, frame) && own.length === read.length && own.every((root) => read.includes(root)))
  );
}

const isCommonWord = (word: string): boolean =>
  /^(?:and|or|&|of|in|on)$/.test(word) || [word, singularOf(word)].some((form) => form && isUsualSpelling(form));

/** "hardback" for `Hardback`, where the book's values of that reading lose their capitals too. */
function told(value: string, frame: string, examples: readonly Example[]): string {
  if (!/^\p{Lu}\p{Ll}+(?:[ -][\p{L}&]\p{Ll}*){0,3}$/u.test(value)) return value;
  const lower = value.toLowerCase();
  const same = examples.find((example) => example.value.toLowerCase() === lower);
  if (same) return same.isLowered || same.value === lower ? lower : value;
  const [lowered, named] = [examples.filter(({ isLowered }) => isLowered), examples.filter(({ object }) => object)];
  // After a verb, it may be a title: "plays Hamlet".
  return frame.startsWith("The ") && lowered.length > 2 * named.length && lower.split(/[ -]/).every(isCommonWord)
    ? lower
    : value;
}

/** These take prepositions of their own: a house "is on" a Street, but not on Kouvola. */
const PLACES =
  wordSet(`Street Road Avenue Lane Way Drive Quay Island Isle Coast Peninsula Floor Level Deck Line Campus Estate Ridge
  Hill Moor Plateau Beach Bay Ward Shelf Rack Plot Farm River Lake Mount`);

/** What a poll compares of a value. */
const traitsOf = memoised((value) => {
  const head = headOf(value);
  const isPlace = [head, value.split(" ", 1)[0] ?? ""].some((word) => PLACES.has(word));
  return { head, isPlace, form: formOf(value), unit: unitIn(value) };
});
type Traits = ReturnType<typeof traitsOf>;

function nearnessOf(example: Traits, { head, form }: Traits): number {
  if (!isWords(form) && form !== "name") return 1;
  return example.head === head ? WEIGHT.sameHead : form === "name" && example.isPlace ? WEIGHT.otherHead : 1;
}

const TOPIC_OF: Partial<Record<Form, Topic>> = {
  ...{ money: "sale", number: "measure", amount: "measure" },
  ...{ name: "relation", code: "identifier", time: "time" },
};

const usualTopic = (fact: Fact, form: Form): Topic =>
  isFlag(fact) ? "feature" : isTime(form) ? "time" : (TOPIC_OF[form] ?? "description");

const fitOf = (guess: Guess, sort: Sort, least: number): number =>
  Math.max(least, (guess.chanceOf(sort) / guess.chanceOf(guess.sort)) ** 0.7);

/** "is a _" needs a noun that can be counted, and a common noun's "the" is not a name's. */
const lacksNoun = (clause: string, form: Form, theirs: Form): boolean =>
  form === "name"
    ? /\bthe _$/.test(clause) && isWords(theirs)
    : /\ban? _$/.test(clause) && isWords(form) && form !== "noun";

/** "{object} is an author of {subject}" can be put as "The author of {subject} is {object}" is. */
function examplesOfOne(frame: string): readonly Example[] {
  const [, role] = /^\{object\} is an? ([^{]+) of \{subject\}$/.exec(frame) ?? [];
  const one = `The ${role} of {subject} is {object}`;
  return role
    ? [...examplesOf(one), ...kinOf(one)].map((example) => ({
        ...example,
        clauses: example.clauses.filter((clause) => !/^\*?'s |^=/.test(clause)),
      }))
    : [];
}

class Poll {
  private readonly clauses = new Map<string, number>();
  private readonly topics = new Map<Topic, number>();
  private readonly traits: Traits;
  total = 0;

  constructor(
    private readonly frame: string,
    /** Absent for a flag. */
    private readonly value: string | undefined,
    private readonly ends: Ends,
  ) {
    this.traits = traitsOf(value ?? "");
  }

  /** Each example votes by how like the fact it is, in its value and in the sorts of its ends. */
  take(examples: readonly Example[], share = 1): this {
    const { value, traits, frame, clauses, topics } = this;
    const { form } = traits;
    const { subject, object } = this.ends;
    for (const example of examples) {
      const other = example.isLowered ? example.value.toLowerCase() : example.value;
      const isSame = value === undefined || other === value;
      const theirs = traitsOf(other);
      const nearness = isSame ? WEIGHT.sameValue : nearnessOf(theirs, traits);
      const byValue = share * (value === undefined ? 1 : likeness(form, theirs.form) * nearness);
      const bySort =
        fitOf(subject, example.subject.sort, WEIGHT.otherSort) *
        (object && example.object ? fitOf(object, example.object.sort, WEIGHT.otherObject) : 1) *
        (form === "amount" && theirs.unit !== traits.unit ? WEIGHT.otherUnit : 1);
      topics.set(example.topic, (topics.get(example.topic) ?? 0) + (byValue + 0.05) * bySort);
      this.total += byValue * bySort;
      for (const [place, given] of example.clauses.entries()) {
        if (byValue === 0 || (!isSame && (given.startsWith("*") || lacksNoun(given, form, theirs.form)))) continue;
        const clause = given.replace(/^\*/, "");
        // "Is red" shows that it tells a colour, but "is natural" does not.
        if (clause === "is _" && isWords(form) && frame.startsWith("The ") && theirs.head !== traits.head) continue;
        // A gift "was donated to" a museum, but a person "donated to" it.
        if (isTurned(clause, frame) && canAct(subject.sort) !== canAct(example.subject.sort)) continue;
        const fit = isLiteral(clause, frame) ? Math.max(WEIGHT.literal, bySort) : bySort;
        const liking = (place > 0 ? WEIGHT.secondClause : 1) * (clause.startsWith("'s ") ? WEIGHT.owned : 1);
        clauses.set(clause, (clauses.get(clause) ?? 0) + byValue * fit * liking);
      }
    }
    return this;
  }

  above(least: number): [string, number][] {
    return [...this.clauses].filter(([, weight]) => weight >= least).sort((a, b) => b[1] - a[1]);
  }

  get topic(): Topic | undefined {
    return [...this.topics].sort((a, b) => b[1] - a[1])[0]?.[0];
  }
}

/** From the examples of the fact's frame and of its other names, or else from its analogues. */
export function phrasingOf(fact: Fact, frame: string, ends: Ends): Phrasing {
  const key = keyOf(frame, fact.object);
  const [own, kin] = [examplesOf(key), [...examplesOfOne(key), ...kinOf(key)]];
  const value =
    isFlag(fact) || ends.isNamed || fact.wording
      ? fact.object
      : (asList(fact) ?? told(fact.object, frame, [...own, ...kin]));
  const poll = (): Poll => new Poll(frame, isFlag(fact) ? undefined : value, ends);
  const known = poll().take(own).take(kin, WEIGHT.otherName);
  const found = known.above(NEEDS.weight);
  const like = found.length > 0 ? undefined : poll().take(analoguesOf(key));
  return {
    clauses: fact.wording ? [] : (like?.above(Math.max(NEEDS.weight, NEEDS.ofAnalogues * like.total)) ?? found),
    topic: namesKind(fact) ? "kind" : (known.topic ?? like?.topic ?? usualTopic(fact, formOf(value))),
    value,
  };
}
