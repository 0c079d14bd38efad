import { readFile } from "node:fs/promises";
import { z } from "zod";
import { readJson } from "../store/files.js";
import { type Metadata, TOKENIZER } from "./layout.js";
import { AddedTokens, tokenTable, TokenType } from "./vocabulary.js";

const SETTINGS = "tokenizer_config.json";
const TEMPLATE = "chat_template.jinja";
/** Where a chat template may be. */
export const BPE_FILES = [SETTINGS, TEMPLATE];

const LLAMA_3_WORDS = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
const SPACE = "▁";
const BYTE_TOKEN = /^<0x[\dA-F]{2}>$/;

const step = <Shape extends z.ZodRawShape>(type: string, shape: Shape) => z.object({ type: z.literal(type), ...shape });
const inTurn = (first: z.ZodType, second: z.ZodType) => step("Sequence", { pretokenizers: z.tuple([first, second]) });
const Words = step("ByteLevel", { add_prefix_space: z.literal(false), use_regex: z.literal(true).optional() });
const Bytes = Words.extend({ use_regex: z.literal(false) });
const Digits = step("Digits", { individual_digits: z.literal(true) });
const Llama3Split = step("Split", {
  pattern: z.object({ Regex: z.literal(LLAMA_3_WORDS) }),
  behavior: z.literal("Isolated"),
});
const no = z.literal([false, ""], "expected none").nullish();

/** Only the step that may put a token before every text matters. */
const Processor = z.object({ single: z.array(z.object({ SpecialToken: z.unknown().optional() })).optional() });
const Common = z.object({
  added_tokens: AddedTokens,
  post_processor: Processor.extend({ processors: z.array(Processor).default([]) }).nullish(),
  model: z.object({
    type: z.literal("BPE"),
    byte_fallback: z.boolean().nullish(),
    unk_token: z.string().nullish(),
    continuing_subword_prefix: no,
    end_of_word_suffix: no,
    vocab: z.record(z.string(), z.int().nonnegative()),
    merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()]).transform((pair) => pair.join(" "))])),
  }),
});
type Model = z.infer<typeof Common>["model"];

/** GGUF does not describe how text is split into words: it names one of the ways built into llama.cpp. */
const ByteLevel = z
  .object({
    normalizer: z.null("expected none"),
    pre_tokenizer: z.union(
      [
        inTurn(Digits, Words).transform(() => "smollm"),
        inTurn(Llama3Split, Bytes).transform(() => "llama-bpe"),
        Words.transform(() => "gpt-2"),
      ],
      "expected Llama 3's, SmolLM2's or GPT-2's",
    ),
    model: z.object({ ignore_merges: z.boolean().nullish() }),
  })
  .refine(({ pre_tokenizer, model }) => Boolean(model.ignore_merges) === (pre_tokenizer === "llama-bpe"), {
    path: ["model", "ignore_merges"],
    error: "expected true with Llama 3's pre_tokenizer, and only then",
  });

/** transformers has saved SentencePiece's handling of spaces in two ways. */
const SentencePiece = z.union(
  [
    z.object({
      normalizer: step("Sequence", {
        normalizers: z.tuple([
          step("Prepend", { prepend: z.literal(SPACE) }),
          step("Replace", { content: z.literal(SPACE) }),
        ]),
      }),
      pre_tokenizer: z.null(),
    }),
    z.object({
      normalizer: z.null(),
      pre_tokenizer: step("Metaspace", { prepend_scheme: z.literal(["first", "always"]), split: z.literal(false) }),
    }),
  ],
  "with byte_fallback, expected Llama 2's normalizer and pre_tokenizer",
);

/** A BPE `tokenizer.json` and its chat template as GGUF metadata, padded to the embedding matrix's rows. */
export async function readBpeVocabulary(
  files: ReadonlyMap<string, string>,
  config: { vocab_size: number; bos_token_id?: number | null; eos_token_id: number },
  advice: string,
): Promise<Metadata> {
  const path = files.get(TOKENIZER)!;
  const read = <Value>(schema: z.ZodType<Value>) => readJson(path, schema, "model_unavailable", advice);
  const { model, added_tokens, post_processor: processor } = await read(Common);
  const pieces = new Map(Object.entries(model.vocab).map(([piece, id]) => [id, piece]));
  const { tokens, types } = tokenTable(path, config.vocab_size, pieces, added_tokens);
  const kind = model.byte_fallback
    ? await read(SentencePiece).then(() => asSentencePiece(model, tokens, types))
    : asByteLevel(model, (await read(ByteLevel)).pre_tokenizer, types);
  const opensTexts = [processor, ...(processor?.processors ?? [])].some((each) => each?.single?.[0]?.SpecialToken);
  const template = await readChatTemplate(files);
  return {
    ...kind,
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.add_bos_token": opensTexts,
    "tokenizer.ggml.bos_token_id": { uint32: config.bos_token_id ?? config.eos_token_id },
    "tokenizer.ggml.eos_token_id": { uint32: config.eos_token_id },
    ...(template && { "tokenizer.chat_template": template }),
  };
}

const asByteLevel = ({ merges }: Model, splitting: string, types: Int32Array): Metadata => ({
  "tokenizer.ggml.model": "gpt2",
  "tokenizer.ggml.pre": splitting,
  "tokenizer.ggml.token_type": types,
  "tokenizer.ggml.merges": merges,
  "tokenizer.ggml.add_space_prefix": false,
});

/** llama.cpp joins the pair whose token scores highest, so a token's score is how early a merge makes it. */
function asSentencePiece({ vocab, merges, unk_token }: Model, tokens: string[], types: Int32Array): Metadata {
  const ranks = new Map(merges.map((merge, rank) => [merge.replace(" ", ""), rank] as const).reverse());
  const unknown = vocab[unk_token ?? "<unk>"] ?? 0;
  const typeOf = (type: number, id: number) =>
    id === unknown ? TokenType.unknown : BYTE_TOKEN.test(tokens[id]!) ? TokenType.byte : type;
  return {
    "tokenizer.ggml.model": "llama",
    "tokenizer.ggml.pre": "default",
    "tokenizer.ggml.token_type": types.map(typeOf),
    "tokenizer.ggml.scores": Float32Array.from(tokens, (token) => -(ranks.get(token) ?? merges.length)),
    "tokenizer.ggml.add_space_prefix": true,
    "tokenizer.ggml.unknown_token_id": { uint32: unknown },
  };
}

async function readChatTemplate(files: ReadonlyMap<string, string>): Promise<string | null> {
  const [template, settings] = [files.get(TEMPLATE), files.get(SETTINGS)];
  if (template) return readFile(template, "utf8");
  if (!settings) return null;
  const Named = z
    .array(z.object({ name: z.string(), template: z.string() }))
    .transform((all) => all.find(({ name }) => name === "default")?.template ?? null);
  const Settings = z.object({ chat_template: z.union([z.string(), Named]).nullable().catch(null) });
  return (await readJson(settings, Settings, "model_unavailable", "Download or save it again.")).chat_template;
}
