import type { Metered } from "../../models/metered.js";
import type { Fact } from "../fact.js";
import { Disguise } from "../text/stand-ins.js";
import type { Templates } from "./prompts.js";

/** BDMG's backward question (§3.3): the relation that the writer reads between a fact's ends. It decides nothing. */
export async function relationIn(
  model: Metered,
  templates: Templates,
  text: string,
  fact: Fact,
): Promise<string | undefined> {
  const disguise = new Disguise([fact], { unspellable: [] });
  const source = templates.relation(disguise.hide(text), disguise.facts[0] as Fact);
  const { tokens, limit } = await model.inspect(source);
  if (tokens > limit) return undefined;
  const [best] = await model.reading(source, (reading) => reading.write("", { maxTokens: 24, stop: [] }));
  return best?.text || undefined;
}
