"""Compares the decoder's loss and gradient with plain PEFT's. Usage: decoder_probe.py BASE"""

import json
import sys
from pathlib import Path

import torch
from decoder import Network, example_parser, load_model
from learner import Learner
from tokenizers import Tokenizer

torch.set_num_threads(1)
torch.manual_seed(0)
base = Path(sys.argv[1])
rows = [
    ["Story: A dog ran.\n[2]", " It fell.\n", "[1: bone (dog)]", " It ate a bone.\n"],
    ["Story: rain\n[1]", " Wet!\n"],
]
model = load_model(base, None, 8, 16, None)
for name, weight in model.named_parameters():
    if "lora_B" in name:  # Left at zero, it would hide the gradient of lora_A.
        weight.data.normal_(0, 0.005)


def flat_gradient():
    return torch.cat([weight.grad.flatten() for weight in model.parameters() if weight.requires_grad]).double()


tokenizer, loss, learnt = Tokenizer.from_file(str(base / "tokenizer.json")), 0, 0
for pieces in rows:
    parts = [tokenizer.encode(piece).ids for piece in pieces]
    labels = torch.tensor([[token if index % 2 else -100 for index, ids in enumerate(parts) for token in ids]])
    count = (labels >= 0).sum()
    loss += model(torch.tensor([[token for ids in parts for token in ids]]), labels=labels).loss * count
    learnt += count
(loss / learnt).backward()
expected = flat_gradient()

examples = [example_parser(base)({"pieces": pieces}, "") for pieces in rows]

whole = example_parser(base)({"source": "Story: rain\n[1]", "target": " Wet!\n"}, "")
assert whole.target == [*examples[1].target, tokenizer.token_to_id("<|im_end|>")]
assert whole.places == list(range(whole.tokens - len(whole.target), whole.tokens))

report = []
for precision in ["fp32", "int8"] if torch.backends.cpu.get_cpu_capability().startswith("AVX") else ["fp32"]:
    learner = Learner(model, Network(model, torch.device("cpu"), precision), {"seq": 1.0}, 850, threads=1)
    scored = learner.set_gradients(examples)
    cosine = torch.cosine_similarity(flat_gradient(), expected, 0).item()
    report.append({"precision": precision, "cosine": cosine, "lossRatio": sum(own for _, own in scored) / loss.item()})
print(json.dumps(report))
