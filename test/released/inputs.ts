// What the fixtures were made from. The models are tiny and the same on every machine, so none need be committed.
import { CONFIG, type Files, safetensors, tensor, tinyTensors, TOKENIZER } from "../models/store/tiny-t5.js";

const range = (length) => Array.from({ length }, (_, index) => index);
const ASCII = range(94).map((index) => String.fromCharCode(33 + index));
const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const tensorsOf = (shapes, prefix = "") =>
  Object.fromEntries(Object.entries(shapes).map(([name, shape], seed) => [prefix + name, tensor(shape, seed)]));
const modelFiles = (folder, config, tokenizer, tensors): Files => ({
  [`${folder}/config.json`]: JSON.stringify(config),
  [`${folder}/tokenizer.json`]: JSON.stringify(tokenizer),
  [`${folder}/tokenizer_config.json`]: "{}",
  [`${folder}/model.safetensors`]: safetensors(tensors),
});
const special = (contents) =>
  contents.map((content, id) => ({
    ...{ id, content, special: true },
    ...{ single_word: false, lstrip: false, rstrip: false, normalized: false },
  }));

function t5() {
  const vocab = [...TOKENIZER.model.vocab.slice(0, 4), ...ASCII.map((character) => [character, -2])];
  const metaspace = { type: "Metaspace", replacement: "▁", prepend_scheme: "always" };
  return modelFiles(
    "t5",
    { ...CONFIG, vocab_size: 128, decoder_start_token_id: 0 },
    {
      ...{ added_tokens: special(["<pad>", "</s>", "<unk>"]), normalizer: null, post_processor: null },
      ...{ pre_tokenizer: metaspace, decoder: metaspace, model: { ...TOKENIZER.model, vocab } },
    },
    { ...tinyTensors(), ...tensorsOf({ "shared.weight": [128, 32], "lm_head.weight": [128, 32] }) },
  );
}

function llama() {
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true };
  const vocab = Object.fromEntries(["<end>", "Ġ", "Ċ", "Ġa", ...ASCII].map((token, id) => [token, id]));
  const products = ["q", "k", "v", "o"].map((part) => `self_attn.${part}`).concat("mlp.gate", "mlp.up", "mlp.down");
  const shapes = {
    ...{ "embed_tokens.weight": [98, 32], "norm.weight": [32] },
    ...{ "layers.0.input_layernorm.weight": [32], "layers.0.post_attention_layernorm.weight": [32] },
    ...Object.fromEntries(products.map((name) => [`layers.0.${name}_proj.weight`, [32, 32]])),
  };
  return modelFiles(
    "llama",
    {
      ...{ model_type: "llama", vocab_size: 98, hidden_size: 32, intermediate_size: 32, num_hidden_layers: 1 },
      ...{ num_attention_heads: 1, num_key_value_heads: 1, tie_word_embeddings: true, eos_token_id: 0 },
    },
    {
      ...{ added_tokens: special(["<end>"]), normalizer: null, pre_tokenizer: byteLevel, decoder: byteLevel },
      ...{ post_processor: null, model: { type: "BPE", vocab, merges: [["Ġ", "a"]] } },
    },
    tensorsOf(shapes, "model."),
  );
}

/** Transformers gives the weights that it lacks random values. */
function bert() {
  const marks = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"];
  const vocab = Object.fromEntries([...marks, ...THINGS].map((token, id) => [token, id]));
  return modelFiles(
    "bert",
    {
      ...{ model_type: "bert", vocab_size: 16, hidden_size: 4, intermediate_size: 4 },
      ...{ num_hidden_layers: 1, num_attention_heads: 1 },
    },
    {
      ...{ added_tokens: special(marks), normalizer: null, pre_tokenizer: { type: "BertPreTokenizer" }, decoder: null },
      post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
      model: { type: "WordPiece", unk_token: "[UNK]", continuing_subword_prefix: "##", vocab },
    },
    tensorsOf({ "embeddings.word_embeddings.weight": [16, 4] }),
  );
}

const THINGS = "dog park ball storm boat river cake oven party cave torch bat".split(" ");

export const REQUESTS = [
  { id: "oslo", triples: [["Oslo", "country", "Norway"]] },
  { id: "ada", triples: [["Ada Lovelace", "birthPlace", "London"]] },
  { id: "empty", triples: [] },
];

export const inputFiles = (): Files => ({
  ...{ ...t5(), ...llama(), ...bert() },
  "requests.jsonl": jsonLines(REQUESTS),
  "pairs.jsonl": jsonLines(
    ["Orla", "Bexley", "Corvin"].map((name) => ({
      triples: [[name, "depot", "Leeds"]],
      text: `${name} is kept in Leeds.`,
    })),
  ),
  "stories.jsonl": jsonLines(
    range(40).map((index) => {
      const [first, second, third] = THINGS.slice(3 * (index % 4));
      return { text: `Ada saw the ${first}. Then came the ${second}. She loved the ${third}.` };
    }),
  ),
});

/** With these and `--steps`, the fixture's adapter was trained. */
export const ADAPTER_FLAGS = "--model t5 --data pairs.jsonl --out adapter --rank 1 --batch-size 2";
