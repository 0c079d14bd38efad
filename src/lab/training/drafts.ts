import PQueue from "p-queue";
import type { LanguageModel } from "../../core/model.js";
import { Templates } from "../../facts/bdmg/prompts.js";
import { readPrompts } from "../../core/prompts.js";
import type { Described } from "./examples.js";

/** Enough readings to fill the model's batch. */
const AT_ONCE = 24;

/**
 * The graphs, each with the text that the base writes for it when asked as in its own instruction tuning.
 * Such texts are more regular than a crowd's, so the writer learns them in far fewer steps.
 */
export async function withDrafts(
  graphs: readonly Described[],
  base: LanguageModel,
  signal: AbortSignal,
  onDraft: () => void,
): Promise<Described[]> {
  const templates = new Templates(readPrompts("plain"));
  const drafted = async (graph: Described): Promise<Described> => {
    const source = templates.source(graph.facts);
    const { tokens, limit } = await base.inspect(source);
    if (tokens * 2 > limit) return graph;
    const reading = await base.read(source, signal);
    try {
      const [best] = await reading.write("", { maxTokens: tokens + 16, stop: [] });
      return best?.finish === "stop" ? { ...graph, draft: best.text } : graph;
    } finally {
      await reading.close();
    }
  };
  return new PQueue({ concurrency: AT_ONCE }).addAll(graphs.map((graph) => () => drafted(graph).finally(onDraft)));
}
