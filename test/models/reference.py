"""What transformers and PEFT make of some cases. Usage: reference.py MODEL_FOLDER ADAPTER_OUT < cases.json"""

import json
import sys

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

folder, adapter_out = sys.argv[1:]
cases = json.loads(sys.stdin.buffer.read())
torch.set_num_threads(1)
torch.set_grad_enabled(False)
torch.manual_seed(0)
tokenizer = AutoTokenizer.from_pretrained(folder)


def encode(text):
    return tokenizer(text, add_special_tokens=False).input_ids


def logits(model, source, target):
    inputs = {"input_ids": [[*encode(source), 1]], "decoder_input_ids": [[0, *target]]}
    return model(**{name: torch.tensor(ids) for name, ids in inputs.items()}).logits[0]


def likeliest(model, source, target):
    values, tokens = logits(model, source, encode(target)).topk(10)
    return {"tokens": tokens.tolist(), "logits": values.tolist()}


def shares(model, source, written, choices):
    scores = []
    for choice in choices:
        ids = encode(written + choice)
        scores.append(
            logits(model, source, ids[:-1]).log_softmax(-1)[range(len(ids)), ids].sum()
        )
    return torch.stack(scores).softmax(0).tolist()


def answers(model):
    return {
        "forced": [likeliest(model, **case) for case in cases["forced"]],
        "questions": [shares(model, **case) for case in cases["questions"]],
    }


base = AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
result = {"ids": [encode(text) for text in cases["texts"]], "base": answers(base)}
source = torch.tensor([[*encode(cases["beams"]), 1]])
beams = base.generate(source, num_beams=4, max_new_tokens=40)
result["beam"] = tokenizer.decode(
    beams[0], skip_special_tokens=True, clean_up_tokenization_spaces=False
)

# Every kind of projection, but no keys in block 1 and nothing in block 2, as an adapter may leave layers out.
targets = r"(?!.*block\.1\..*\.k$)(?!.*block\.2\.).*\.(q|k|v|o|wi_0|wi_1|wo)"
tuned = get_peft_model(
    base, LoraConfig(r=8, lora_alpha=16, target_modules=targets)
).eval()
for name, weight in tuned.named_parameters():
    if "lora_B" in name:
        weight.normal_(std=0.3)
tuned.save_pretrained(adapter_out)
result["tuned"] = answers(tuned)
json.dump(result, sys.stdout)
