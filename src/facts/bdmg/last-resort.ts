import { isFlag, type Fact } from "../fact.js";
import { fill } from "../../core/prompts.js";

const VERBAL = /^(is|are|was|were|has|have|had|does|did|can|cannot|may|must|will|never) |^\w+[^su]s (?!of\b)\w+$/;
const PARTICIPLE = /^not | (by|in|on|at|to|of|for|from|with|as|than)$/;

function frameFor(fact: Fact): string {
  if (fact.wording) return fact.wording;
  if (isFlag(fact)) return 'For {subject}, "{predicate}" is {object}';
  if (VERBAL.test(fact.predicate)) return "{subject} {predicate} {object}";
  if (PARTICIPLE.test(fact.predicate)) return "{subject} is {predicate} {object}";
  return "The {predicate} of {subject} is {object}";
}

/** A stiff but exact sentence, for a fact that the model could not state. */
export function templateFor(fact: Fact): string {
  const { subject, predicate, object, qualifiers = [] } = fact;
  const statement = fill(frameFor(fact).replace(/\.$/, ""), { subject, predicate, object });
  const details = qualifiers.map((qualifier) => `${qualifier.predicate}: ${qualifier.object}`).join("; ");
  return details ? `${statement} (${details}).` : statement.replace(/(?<!\.)$/, ".");
}
