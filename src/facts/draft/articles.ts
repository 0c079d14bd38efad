// A graph's values leave their articles out, and the writer knows best where they belong.
import type { Writer } from "../bdmg/writer.js";
import { type Fact, isFlag } from "../fact.js";
import { formOf } from "../phrases/forms.js";
import { articleFor } from "../wording/inflect.js";
import { isLink } from "../wording/words.js";
import type { Ask } from "./choose.js";
import { alone, type Clause, clauseOf, sentenceFor, verbOf } from "./clause.js";

/** In log-odds, set on dev. A stray article is worse than a missing one. */
const NEEDED_BY = 1;

/** The log-odds that the name takes "the", in a sentence for one of its facts. */
export async function oddsOfThe(name: string, fact: Fact, writer: Writer): Promise<number> {
  const clause = clauseOf(fact, 0, { topic: "description", value: fact.object });
  const values = Object.entries(clause.values).map(([slot, value]) => [slot, value === name ? `the ${name}` : value]);
  const subject = clause.subject === name ? `The ${name}` : clause.subject;
  const [bare, definite] = [alone(clause), alone({ ...clause, subject, values: Object.fromEntries(values) })];
  const [without = 0, withThe = 0] = await writer.logProbabilities(fact, [bare, definite]);
  return withThe - without;
}

/** "underwent a hip replacement" and "matures in the thymus", for a clause that ends in a bare noun. */
export async function withArticle(clause: Clause, fact: Fact, phrase: string, ask: Ask): Promise<Clause> {
  const [, before = "", slot = ""] = /^([^{]+) (\{\d+\})$/.exec(clause.words) ?? [];
  const isBare = before === verbOf(before) || isLink(before.split(" ").at(-1));
  if (clause.shape !== "verb" || !slot || !isBare || isFlag(fact)) return clause;
  if (formOf(fact.object) !== "noun" || /^(?:an?|the) /.test(fact.object)) return clause;
  const choice = await ask(`article ${phrase}`, async ({ writer }, asked) => {
    const opening = sentenceFor(asked, phrase).slice(0, -`${asked.object}.`.length);
    const sentences = ["", `${articleFor(asked.object)} `, "the "].map(
      (article) => `${opening}${article}${asked.object}.`,
    );
    const [bare = 0, indefinite = 0, definite = 0] = await writer.logProbabilities(asked, sentences);
    return Math.max(indefinite, definite) - bare < NEEDED_BY ? undefined : indefinite > definite ? "a" : "the";
  });
  return choice
    ? { ...clause, words: `${before} ${choice === "a" ? articleFor(fact.object) : choice} ${slot}` }
    : clause;
}
