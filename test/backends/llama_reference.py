"""What transformers and PEFT make of some cases, on a real Llama and a tiny random one.

Usage: llama_reference.py MODEL_FOLDER OUT_FOLDER < cases.json
"""

import json
import sys

import torch
from peft import LoraConfig, get_peft_model
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    LlamaConfig,
    PreTrainedTokenizerFast,
)

folder, out = sys.argv[1:]
cases = json.loads(sys.stdin.buffer.read())
torch.set_num_threads(1)
torch.set_grad_enabled(False)
torch.manual_seed(0)


def encoder(model_folder):
    # The file as it stands: AutoTokenizer leaves out SmolLM2's step that sets digits apart.
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=f"{model_folder}/tokenizer.json")
    return lambda text: tokenizer(text, split_special_tokens=True).input_ids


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


# Unlike the real one, it has its own output layer, heads wider than itself, and GPT-2's way of splitting words.
tokenizer = AutoTokenizer.from_pretrained(folder)
config = LlamaConfig(
    vocab_size=len(tokenizer) + 8,
    hidden_size=64,
    intermediate_size=96,
    num_hidden_layers=3,
    num_attention_heads=4,
    num_key_value_heads=2,
    head_dim=32,
    initializer_range=0.15,
    rope_theta=500.0,
    tie_word_embeddings=False,
)
AutoModelForCausalLM.from_config(config).save_pretrained(f"{out}/tiny")
tokenizer.save_pretrained(f"{out}/tiny")

json.dump(
    {
        "real": with_and_without_lora(folder, "real", 0.1),
        "tiny": with_and_without_lora(f"{out}/tiny", "tiny", 0.2),
    },
    sys.stdout,
)
