import type { Fact } from "../../facts/fact.js";
import type { LanguageModel } from "../../core/model.js";
import { quote } from "../../core/parse.js";
import type { Templates } from "../../facts/bdmg/prompts.js";
import { Passage } from "../../facts/text/passage.js";
import { withFinalStop } from "../../facts/text/sentences.js";
import { Verifier } from "../../facts/verify/index.js";
import { isFaithful, type Sample } from "./samples.js";
import { asShown } from "./vary.js";

/** The writer's limits: it halves a longer source, and gives up on a text that outgrows its source by more. */
const LONGEST_SOURCE = 230;
const longestText = (sourceTokens: number): number => Math.min(Math.ceil(sourceTokens * 1.2) + 24, 300);

const listed = (items: readonly string[]): string => [...new Set(items)].map(quote).join(", ");

/** A user's text is learnt as it stands, but for its spacing and a final stop. */
export const asWritten = (text: string): string => withFinalStop(text.trim().replace(/\s+/g, " "));

export const linked = (facts: readonly Fact[], text: string): Sample => ({
  facts: [...facts],
  sentences: new Passage(text, facts).link(),
});

/** Why generation would reject this text if the model wrote it, each with what to do. */
export function faultsOf({ facts, sentences }: Sample): string[] {
  const flaws = new Verifier().screen(facts, sentences);
  const [missing, added] = [flaws.flatMap((each) => each.missing), flaws.flatMap((each) => each.added)];
  const faults: string[] = [];
  if (missing.length > 0)
    faults.push(`The text lacks ${listed(missing)}. Write each value as its triple has it, or remove the triple.`);
  if (added.length > 0)
    faults.push(`No triple backs ${listed(added)}. Add a triple, put a unit in its value, or take it out of the text.`);
  // A missing value misleads the linking, and so the other checks.
  if (missing.length > 0) return faults;
  const advice = "Reword it, join it to another sentence, or change the triples.";
  const others = flaws.flatMap(({ other }, index) =>
    other.map((flaw) => `${quote(sentences[index]?.text ?? "")} ${flaw}. ${advice}`),
  );
  return [...faults, ...others];
}

/** The same for what depends on the model's vocabulary. */
export async function misfitsOf(sample: Sample, templates: Templates, model: LanguageModel): Promise<string[]> {
  const whole = JSON.stringify(sample.facts) + sample.sentences.map(({ text }) => text).join(" ");
  const shown = asShown(sample, (await model.inspect(whole)).unspellable);
  const source = await model.inspect(templates.source(shown.facts));
  const text = await model.inspect(shown.sentences.map((sentence) => sentence.text).join(" "));
  if (text.unspellable.length > 0)
    return [`The model cannot write ${listed(text.unspellable)}, except within a value. Replace it.`];
  if (source.tokens > LONGEST_SOURCE)
    return [`Its triples take ${source.tokens} tokens, and the limit is ${LONGEST_SOURCE}. Split the pair in two.`];
  if (!isFaithful(shown))
    return ["The text rewords a value that the model can only copy whole. Write each value as its triple has it."];
  const limit = longestText(source.tokens);
  return text.tokens > limit
    ? [`Its text takes ${text.tokens} tokens, and the limit for these triples is ${limit}. Shorten it.`]
    : [];
}
