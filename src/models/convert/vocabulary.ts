import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { readJson } from "../store/files.js";
import type { Metadata } from "./layout.js";

export const AddedTokens = z.array(z.object({ id: z.int().nonnegative(), content: z.string(), special: z.boolean() }));

const Step = z.object({ precompiled_charsmap: z.string().nullish() });
const Tokenizer = z.object({
  added_tokens: AddedTokens,
  normalizer: Step.extend({ normalizers: z.array(Step).default([]) }).nullable(),
  model: z.object({ type: z.literal("Unigram"), unk_id: z.int(), vocab: z.array(z.tuple([z.string(), z.number()])) }),
});

/** llama.cpp's `llama_token_type`. */
export const TokenType = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 };
const UNUSED_SCORE = -10_000;
const ADVICE = "Save the model's own tokenizer there with `AutoTokenizer.save_pretrained`.";

/** The text and type of each of `size` tokens, from the tokenizer at `path`. */
export function tokenTable(
  path: string,
  size: number,
  pieces: ReadonlyMap<number, string>,
  added: z.infer<typeof AddedTokens>,
): { tokens: string[]; types: Int32Array } {
  if ([...pieces.keys()].some((id) => id >= size) || added.some(({ id }) => id >= size)) {
    throw new GraphtellError("model_unavailable", `${path} has more tokens than the model's ${size}. ${ADVICE}`);
  }
  const tokens = Array.from({ length: size }, (_, id) => pieces.get(id) ?? `[PAD${id}]`);
  const types = Int32Array.from(tokens, (_, id) => (pieces.has(id) ? TokenType.normal : TokenType.unused));
  for (const { id, content, special } of added) {
    tokens[id] = content;
    types[id] = special ? TokenType.control : TokenType.userDefined;
  }
  return { tokens, types };
}

/** A SentencePiece `tokenizer.json` as GGUF metadata, padded to the rows of the embedding matrix. */
export async function readUnigramVocabulary(
  path: string,
  config: Record<"vocab_size" | "pad_token_id" | "eos_token_id", number>,
): Promise<Metadata> {
  const { model, normalizer, added_tokens } = await readJson(path, Tokenizer, "model_unavailable", ADVICE);
  const pieces = new Map(model.vocab.map(([piece], id) => [id, piece]));
  const { tokens, types } = tokenTable(path, config.vocab_size, pieces, added_tokens);
  const scores = Float32Array.from(tokens, (_, id) => model.vocab[id]?.[1] ?? UNUSED_SCORE);
  types[model.unk_id] = TokenType.unknown;
  const charsmap = [normalizer, ...(normalizer?.normalizers ?? [])]
    .map((step) => step?.precompiled_charsmap)
    .find(Boolean);

  return {
    "tokenizer.ggml.model": "t5",
    "tokenizer.ggml.pre": "default",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.scores": scores,
    "tokenizer.ggml.token_type": types,
    ...(charsmap && { "tokenizer.ggml.precompiled_charsmap": Buffer.from(charsmap, "base64") }),
    "tokenizer.ggml.add_space_prefix": true,
    "tokenizer.ggml.remove_extra_whitespaces": true,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.ggml.add_eos_token": true,
    "tokenizer.ggml.padding_token_id": { uint32: config.pad_token_id },
    "tokenizer.ggml.eos_token_id": { uint32: config.eos_token_id },
    "tokenizer.ggml.unknown_token_id": { uint32: model.unk_id },
  };
}
