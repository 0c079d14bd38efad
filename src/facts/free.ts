import type { Attempt } from "./bdmg/writer.js";
import type { Fact } from "./fact.js";
import type { Teller } from "./narrate.js";
import { describeList } from "./plan/lists.js";
import { type Edge, LARGEST_PART, type Part, splitGraph } from "./plan/parts.js";
import { Referrer } from "./plan/refer.js";
import type { Describer, Description, Written } from "./repair.js";

/** Tells a graph in the model's own words. */
export class FreeTeller implements Teller {
  private readonly referrer: Referrer;

  constructor(
    all: readonly Fact[],
    private readonly describer: Describer,
  ) {
    this.referrer = new Referrer(all, (facts) => describer.isPerson(facts));
  }

  split(edges: readonly Edge[], about?: string): Part[] {
    return splitGraph(edges, about);
  }

  describe(facts: readonly Fact[], attempt: Attempt): Promise<Description> {
    const write = (some: readonly Fact[]): Promise<Description> => this.describer.describe(some, attempt);
    return facts.length > LARGEST_PART ? describeList(facts, write) : write(facts);
  }

  async followOn(facts: readonly Fact[], sentences: readonly Written[], opensParagraph: boolean): Promise<Written[]> {
    const cited = (sentence: Written): Fact[] => sentence.facts.map((index) => facts[index] as Fact);
    for (const sentence of sentences) this.referrer.learn(sentence.text, cited(sentence));
    const linked: Written[] = [];
    for (const [index, sentence] of sentences.entries()) {
      const text = await this.referrer.next(sentence.text, cited(sentence), index === 0 && opensParagraph);
      linked.push(sentence.writer === "template" ? sentence : { ...sentence, text });
    }
    return linked;
  }
}
