import { readFile } from "node:fs/promises";
import { z } from "zod";
import { readJson } from "./files.js";
import { type Metadata, TOKENIZER } from "./layout.js";
import { AddedTokens, tokenTable } from "./vocabulary.js";

const SETTINGS = "tokenizer_config.json";
const TEMPLATE = "chat_template.jinja";
/** Where a chat template may be. */
export const BPE_FILES = [SETTINGS, TEMPLATE];

const Words = z.object({
  type: z.literal("ByteLevel"),
  add_prefix_space: z.literal(false),
  use_regex: z.literal(true).optional(),
});
const Digits = z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) });
const DigitsThenWords = z.object({ type: z.literal("Sequence"), pretokenizers: z.tuple([Digits, Words]) });
const no = z.literal([false, ""], "expected none").nullish();

const Tokenizer = z.object({
  added_tokens: AddedTokens,
  normalizer: z.null("expected none"),
  // GGUF does not describe how text is split into words: it names one of the ways built into llama.cpp.
  pre_tokenizer: z.union(
    [DigitsThenWords.transform(() => "smollm"), Words.transform(() => "gpt-2")],
    "expected SmolLM2's or GPT-2's",
  ),
  model: z.object({
    type: z.literal("BPE"),
    byte_fallback: no,
    ignore_merges: no,
    continuing_subword_prefix: no,
    end_of_word_suffix: no,
    vocab: z.record(z.string(), z.int().nonnegative()),
    merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()]).transform((pair) => pair.join(" "))])),
  }),
});

/** A byte-level BPE `tokenizer.json` and its chat template as GGUF metadata, padded to the embedding matrix's rows. */
export async function readBpeVocabulary(
  files: ReadonlyMap<string, string>,
  config: { vocab_size: number; bos_token_id?: number | null; eos_token_id: number },
  advice: string,
): Promise<Metadata> {
  const path = files.get(TOKENIZER)!;
  const { model, pre_tokenizer, added_tokens } = await readJson(path, Tokenizer, "model_unavailable", advice);
  const pieces = new Map(Object.entries(model.vocab).map(([piece, id]) => [id, piece]));
  const { tokens, types } = tokenTable(path, config.vocab_size, pieces, added_tokens);
  const template = await readChatTemplate(files);
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": pre_tokenizer,
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": model.merges,
    "tokenizer.ggml.add_space_prefix": false,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.ggml.bos_token_id": { uint32: config.bos_token_id ?? config.eos_token_id },
    "tokenizer.ggml.eos_token_id": { uint32: config.eos_token_id },
    ...(template && { "tokenizer.chat_template": template }),
  };
}

/** graphtell does not use it, but other programs that read the file do. */
async function readChatTemplate(files: ReadonlyMap<string, string>): Promise<string | null> {
  const [template, settings] = [files.get(TEMPLATE), files.get(SETTINGS)];
  if (template) return readFile(template, "utf8");
  if (!settings) return null;
  const Settings = z.object({ chat_template: z.string().nullable().catch(null) });
  return (await readJson(settings, Settings, "model_unavailable", "Download or save it again.")).chat_template;
}
