"""What transformers and PEFT make of some cases, on a real Llama and three tiny random ones.

Usage: llama_reference.py MODEL_FOLDER OUT_FOLDER < cases.json
"""

import json
import sys

import torch
from peft import LoraConfig, get_peft_model
from tokenizers import (
    Regex,
    Tokenizer,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig
from transformers.convert_slow_tokenizer import TikTokenConverter, generate_merges

folder, out = sys.argv[1:]
cases = json.loads(sys.stdin.buffer.read())
torch.set_num_threads(1)
torch.set_grad_enabled(False)
torch.manual_seed(0)


def encoder(model_folder):
    # The file as it stands: AutoTokenizer leaves out SmolLM2's step that sets digits apart.
    tokenizer = Tokenizer.from_file(f"{model_folder}/tokenizer.json")
    tokenizer.encode_special_tokens = True
    return lambda text: tokenizer.encode(text).ids


def likeliest(model, encode):
    values, tokens = model(torch.tensor([encode(cases["forced"])])).logits[0].topk(10)
    return {"tokens": tokens.tolist(), "logits": values.tolist()}


def shares(model, encode, written, choices):
    scores = []
    for choice in choices:
        ids = encode(written + choice)
        logits = model(torch.tensor([ids[:-1]])).logits[0]
        scores.append(logits.log_softmax(-1)[range(len(ids) - 1), ids[1:]].sum())
    return torch.stack(scores).softmax(0).tolist()


def with_and_without_lora(model_folder, name, spread):
    base = AutoModelForCausalLM.from_pretrained(model_folder, dtype=torch.float32)
    encode = encoder(model_folder)
    result = {
        "ids": [encode(text) for text in cases["texts"]],
        "base": likeliest(base, encode),
        "shares": shares(base, encode, **cases["question"]),
    }
    # Every kind of projection, but nothing in the first layer.
    targets = r"(?!.*layers\.0\.).*\.(q|k|v|o|gate|up|down)_proj"
    tuned = get_peft_model(base, LoraConfig(r=8, lora_alpha=16, target_modules=targets))
    for parameter, weight in tuned.named_parameters():
        if "lora_B" in parameter:
            weight.normal_(std=spread)
    tuned.save_pretrained(f"{out}/{name}-lora", save_embedding_layers=False)
    return {**result, "tuned": likeliest(tuned.eval(), encode)}


def tiny(name, tokenizer, **rope):
    """Unlike the real one, it has its own output layer, and heads wider than itself."""
    config = LlamaConfig(
        vocab_size=tokenizer.get_vocab_size() + 8,
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=3,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=32,
        initializer_range=0.15,
        rope_parameters={"rope_type": "default", "rope_theta": 500.0, **rope},
        tie_word_embeddings=False,
    )
    AutoModelForCausalLM.from_config(config).save_pretrained(f"{out}/{name}")
    tokenizer.save(f"{out}/{name}/tokenizer.json")
    return with_and_without_lora(f"{out}/{name}", name, 0.2)


def trained(pre_tokenizer, alphabet=()):
    """A small BPE of the cases' own words, with Llama's special tokens."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizer
    specials = ["<unk>", "<s>", "</s>"]
    trainer = trainers.BpeTrainer(
        vocab_size=len(alphabet) + 180,
        special_tokens=specials,
        initial_alphabet=list(alphabet),
        show_progress=False,
    )
    tokenizer.train_from_iterator([cases["forced"], cases["texts"][0].strip()], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A", special_tokens=[("<s>", 1)]
    )
    return tokenizer


def llama2_tokenizer():
    tokenizer = trained(pre_tokenizers.Metaspace())
    vocab = tokenizer.get_vocab()
    merges = generate_merges(vocab, {piece: -index for piece, index in vocab.items()})
    vocab |= {f"<0x{byte:02X}>": len(vocab) + byte for byte in range(256)}
    tokenizer.model = models.BPE(vocab, merges, unk_token="<unk>", byte_fallback=True)
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    tokenizer.pre_tokenizer = None
    return tokenizer


def llama3_tokenizer():
    words = pre_tokenizers.Split(Regex(TikTokenConverter().pattern), "isolated")
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer = trained(pre_tokenizers.Sequence([words, as_bytes]), as_bytes.alphabet())
    tokenizer.model.ignore_merges = True
    tokenizer.post_processor = processors.Sequence(
        [processors.ByteLevel(), tokenizer.post_processor]
    )
    return tokenizer


waves = {
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
json.dump(
    {
        "real": with_and_without_lora(folder, "real", 0.1),
        # GPT-2's way of splitting words.
        "tiny": tiny("tiny", AutoTokenizer.from_pretrained(folder).backend_tokenizer),
        "llama2": tiny("llama2", llama2_tokenizer(), rope_type="linear", factor=2.0),
        "llama3": tiny(
            "llama3", llama3_tokenizer(), rope_type="llama3", factor=8.0, **waves
        ),
    },
    sys.stdout,
)
