"""Makes CTranslate2's int8 copy of a Flan-T5 with a LoRA merged in, and measures this machine's limits.

Usage: python bench/peer-prepare.py BASE PEFT OUT THREADS
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter
from peft import PeftModel
from transformers import AutoTokenizer, T5ForConditionalGeneration

base, peft, out, threads = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), int(sys.argv[4])


class MergingConverter(TransformersConverter):
    def load_model(self, *_: Any, **__: Any) -> Any:
        return PeftModel.from_pretrained(T5ForConditionalGeneration.from_pretrained(base), peft).merge_and_unload()

    def load_tokenizer(self, *_: Any, **__: Any) -> Any:
        return AutoTokenizer.from_pretrained(base)


def best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(20):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


if not (out / "config.json").exists():
    MergingConverter(str(base), copy_files=["tokenizer.json"]).convert(str(out), quantization="int8", force=True)

torch.set_num_threads(threads)
SIDE = 2048
square = torch.randint(-63, 63, (SIDE, SIDE), dtype=torch.int8)
packed = torch.ops.onednn.qlinear_prepack(square, [SIDE, SIDE])
inputs, scales, zeros = square.abs().to(torch.uint8), torch.ones(SIDE), torch.zeros(SIDE, dtype=torch.long)
product = best_seconds(
    lambda: torch.ops.onednn.qlinear_pointwise(
        inputs, 1.0, 0, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )
)
block = torch.ones(2**27)
config = json.loads((base / "config.json").read_text())
attention = config["d_model"] * config["num_heads"] * config["d_kv"]
feed = 3 * config["d_model"] * config["d_ff"]
limits = {
    "operationsPerSecond": 2 * SIDE**3 / product,
    "bytesPerSecond": block.nbytes / best_seconds(block.sum),
    # The weights that a token of the prompt meets, and those that a written one does.
    "promptWeights": config["num_layers"] * (4 * attention + feed) + config["num_decoder_layers"] * 2 * attention,
    "writingWeights": config["num_decoder_layers"] * (6 * attention + feed) + config["vocab_size"] * config["d_model"],
}
print(json.dumps(limits))
