"""Saves a random Flan-T5 in several shards, with another's tokenizer, and trains it, since PyTorch is slow to import.

Usage: tiny_model.py SOURCE OUT RUNS. RUNS is JSON: [[train.py's arguments]].
"""

import json
import shutil
import sys
from pathlib import Path

import torch
import train
from transformers import AutoConfig, T5ForConditionalGeneration

source, out, runs = Path(sys.argv[1]), Path(sys.argv[2]), json.loads(sys.argv[3])
torch.manual_seed(0)
sizes = {"d_model": 32, "d_ff": 64, "d_kv": 16, "num_heads": 2, "num_layers": 2, "num_decoder_layers": 2}
T5ForConditionalGeneration(AutoConfig.from_pretrained(source, **sizes)).save_pretrained(out, max_shard_size="100KB")
shutil.copy(source / "tokenizer.json", out)

for arguments in runs:
    sys.argv = ["train.py", *arguments]
    if failure := train.main():
        sys.exit(failure)
