import { z } from "zod";
import { digestOf } from "../../core/digest.js";
import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import type { Connection } from "./connection.js";
import { Refusal } from "./refusals.js";

export interface Served {
  name: string;
  /** Of the URL, the name and whatever the server tells of the weights. */
  sha256: string;
  /** Its context in tokens, if the server tells. */
  window: number | null;
}

const Count = z.number().positive().optional().catch(undefined);
const Listed = z.object({
  id: z.string(),
  // vLLM's.
  root: z.unknown().optional(),
  max_model_len: Count,
  // llama-server's.
  meta: z.object({ n_ctx: Count, n_params: Count, size: Count }).optional().catch(undefined),
  // OpenRouter's. The first is that of the provider that it tries first.
  top_provider: z.object({ context_length: Count }).optional().catch(undefined),
  context_length: Count,
  // Mistral's and Groq's.
  max_context_length: Count,
  context_window: Count,
});
type Listed = z.infer<typeof Listed>;
const Listing = z.object({ data: z.array(Listed).nullable() });
const NAMES_SHOWN = 20;

const windowOf = (model: Listed): number | undefined =>
  model.max_model_len ??
  model.meta?.n_ctx ??
  model.top_provider?.context_length ??
  model.context_length ??
  model.max_context_length ??
  model.context_window;

/** The model that the URL names, or the server's only one. It asks for no text. */
export async function findServed(connection: Connection, signal: AbortSignal): Promise<Served> {
  const { base, model: wanted } = connection;
  const listing = await connection.call("models", null, Listing, signal).catch((error: unknown) => {
    // Some gateways list nothing.
    if (wanted && error instanceof Refusal && error.status === 404) return { data: [{ id: wanted }] };
    throw error;
  });
  const models: Listed[] = listing.data ?? [];
  // Ollama lists `name` as `name:latest`, and Gemini as `models/name`.
  const ids = [wanted, `${wanted}:latest`, `models/${wanted}`];
  const [named] = ids.flatMap((listed) => models.filter(({ id }) => id === listed));
  const found = wanted === null && models.length === 1 ? models[0] : named;
  if (found) {
    const { id, root, meta } = found;
    const sha256 = digestOf([base, id, root, meta?.n_params, meta?.size]);
    return { name: id, sha256, window: windowOf(found) ?? null };
  }
  if (models.length === 0)
    throw new GraphtellError("model_unavailable", `The server at ${base} lists no model. Load one there.`);
  const names = models.slice(0, NAMES_SHOWN).map(({ id }) => id);
  const problem = wanted === null ? "has several models" : `has no model ${quote(wanted)}`;
  const message = `The server at ${base} ${problem}. Name one after #, as in ${base}#${names[0]}. It has: ${names.join(", ")}${models.length > NAMES_SHOWN ? " and more" : ""}.`;
  throw new GraphtellError("invalid_request", message);
}
