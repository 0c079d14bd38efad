import { createHash } from "node:crypto";
import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import { type Connection, Refusal } from "./connection.js";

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
});
const Listing = z.object({ data: z.array(Listed).nullable() });
const NAMES_SHOWN = 20;

/** The model that the URL names, or the server's only one. It asks for no text. */
export async function findServed(connection: Connection, signal: AbortSignal): Promise<Served> {
  const { base, model: wanted } = connection;
  const listing = await connection.call("models", null, Listing, signal).catch((error: unknown) => {
    // Some gateways list nothing.
    if (wanted && error instanceof Refusal && error.status === 404) return { data: [{ id: wanted }] };
    throw error;
  });
  const models: z.infer<typeof Listed>[] = listing.data ?? [];
  // Ollama lists `name` as `name:latest`.
  const named = models.find(({ id }) => id === wanted) ?? models.find(({ id }) => id === `${wanted}:latest`);
  const found = wanted === null && models.length === 1 ? models[0] : named;
  if (found) {
    const { id, root, meta, max_model_len } = found;
    const sha256 = createHash("sha256").update(JSON.stringify([base, id, root, meta?.n_params, meta?.size]));
    return { name: id, sha256: sha256.digest("hex"), window: max_model_len ?? meta?.n_ctx ?? null };
  }
  if (models.length === 0)
    throw new GraphtellError("model_unavailable", `The server at ${base} lists no model. Load one there.`);
  const names = models.slice(0, NAMES_SHOWN).map(({ id }) => id);
  const problem = wanted === null ? "has several models" : `has no model ${quote(wanted)}`;
  const message = `The server at ${base} ${problem}. Name one after #, as in ${base}#${names[0]}. It has: ${names.join(", ")}${models.length > NAMES_SHOWN ? " and more" : ""}.`;
  throw new GraphtellError("invalid_request", message);
}
