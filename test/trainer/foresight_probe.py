"""Teaches a tiny labeller's foresight that 20 follows 10, and 21 22 follows 11. Prints what the export says."""

import json
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from foresight import Sentences
from labeller import FEATURES, Labeller, OnnxWeights
from transformers import BertConfig, BertModel

torch.manual_seed(0)
torch.set_num_threads(1)
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=30, **sizes)).save_pretrained(folder)
    rows = [
        {"context": [1, 10, 2], "ending": False, "concepts": [[20]]},
        {"context": [1, 5, 11, 2], "ending": False, "concepts": [[21, 22]]},
    ]
    (folder / "sentences.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows * 1000))
    sentences = Sentences.read(folder / "sentences.jsonl")
    model = Labeller(folder, sentences=sentences)
    model.foresight.learn(sentences)
    OnnxWeights(model).export(folder, finished=True)
    session = onnxruntime.InferenceSession(folder / "labeller.onnx")

    def lead_of_first(context):
        length = len(context)
        inputs = {
            "ids": np.array([[*context, 20, 21, 22]]),
            "positions": np.array([[*range(length), 0, 0, 1]]),
            "groups": np.array([[0] * length + [1, 2, 2]]),
            "features": np.zeros((1, length + 3, FEATURES), np.float32),
        }
        logits = session.run(None, inputs)[0][0]
        return float(logits[length, 0] - logits[length + 1, 0])

    unseeing = [key for key in Labeller(folder).state_dict() if key.startswith("foresight")]
    print(json.dumps({"leads": [lead_of_first(row["context"]) for row in rows], "unseeing": unseeing}))
