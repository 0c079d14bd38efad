"""MRG's labeller: a BERT that labels concepts, and with a second head tells a true next sentence from a false one."""

import contextlib
import copy
import io
import logging
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel

from errors import TrainerError
from examples import Example
from fast_layers import FLOAT

FEATURES = 7
LABELS = 3
# An example labels dozens of concepts and ranks sentences once.
RANKING_WEIGHT = 4
# The new layers have further to go than the pretrained ones, at the same learning rate.
NEW_LAYER_GAIN = 10
# The newest that onnxruntime-node 1.17 reads.
ONNX_IR_VERSION = 9


@dataclass(frozen=True)
class LabellerExample(Example):
    """`source` is the context, then the concepts, then the sentences with the true one first. `target` is labels."""

    positions: list[int]
    groups: list[int]
    item_features: list[list[float]]
    item_starts: list[int]

    @property
    def tokens(self) -> int:
        return len(self.source)


def parse_example(row: Any, where: str) -> Example:
    """Lays the tokens out as `src/backends/onnx/index.ts` does."""
    if not isinstance(row, dict) or not {"context", "items", "labels"} <= row.keys():
        raise TrainerError(f"{where} lacks a field. Give it context, items and labels.")
    ids, size = list(row["context"]), len(row["context"])
    positions, groups, starts = list(range(size)), [0] * size, []
    for group, item in enumerate(row["items"], 1):
        starts.append(len(ids))
        ids += item["ids"]
        positions += range(size, size + len(item["ids"]))
        groups += [group] * len(item["ids"])
    features = [item["features"] for item in row["items"]]
    return LabellerExample("seq", "labels", ids, row["labels"], positions, groups, features, starts)


class Labeller(nn.Module):
    """Group 0 is the context. Any other token sees only that and its own group, so a window's items are independent."""

    def __init__(self, base: Path) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(base, add_pooling_layer=False, attn_implementation="eager")
        width = self.bert.config.hidden_size
        self.from_graph = nn.Linear(FEATURES, width, bias=False)
        self.head = nn.Linear(width + FEATURES, LABELS + 1)
        for parameter in [*self.from_graph.parameters(), *self.head.parameters()]:
            nn.init.zeros_(parameter)
        self.eval()

    def forward(self, ids: Tensor, positions: Tensor, groups: Tensor, features: Tensor) -> Tensor:
        seen = (groups[:, None, :] == 0) | (groups[:, None, :] == groups[:, :, None])
        embedded = self.bert.embeddings.word_embeddings(ids) + self.from_graph(features)
        rows = self.bert.embeddings(inputs_embeds=embedded, position_ids=positions, token_type_ids=groups.clamp(0, 1))
        bias = torch.where(seen, 0.0, -1e4)[:, None]
        rows = self.bert.encoder(rows, attention_mask=bias).last_hidden_state
        logits: Tensor = self.head(torch.cat([rows, NEW_LAYER_GAIN * features], -1))
        return logits


class Network:
    def __init__(self, model: Labeller, device: torch.device) -> None:
        self.model, self.device = model.to(device), device

    def losses(self, examples: list[LabellerExample]) -> Tensor:
        def padded(rows: list[Tensor], blank: int = 0) -> Tensor:
            return pad_sequence(rows, batch_first=True, padding_value=blank).to(self.device)

        features = [torch.tensor([[0.0] * FEATURES, *each.item_features])[each.groups] for each in examples]
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == FLOAT):
            logits = self.model(
                padded([torch.tensor(each.source) for each in examples]),
                padded([torch.tensor(each.positions) for each in examples]),
                padded([torch.tensor(each.groups) for each in examples], -1),
                padded(features),
            )
        return torch.stack([self._loss(each, own.float()) for each, own in zip(examples, logits, strict=True)])

    def _loss(self, example: LabellerExample, logits: Tensor) -> Tensor:
        items, count = logits[example.item_starts], len(example.target)
        labels = torch.tensor(example.target, device=self.device)
        labelling = functional.cross_entropy(items[:count, :LABELS], labels, reduction="sum")
        return labelling - RANKING_WEIGHT * items[count:, LABELS].log_softmax(0)[0]


class OnnxWeights:
    """Every weight is learnt. A finished model is written as int8 ONNX."""

    def __init__(self, model: Labeller) -> None:
        self.model = model

    def state(self) -> Any:
        return self.model.state_dict()

    def load(self, state: Any) -> None:
        self.model.load_state_dict(state)

    def export(self, folder: Path, finished: bool) -> None:
        if not finished:
            return
        # Slow to import, and only a finished labeller needs them.
        import onnx
        from onnxruntime.quantization import quantize_dynamic

        names = ["ids", "positions", "groups", "features"]
        sample = (*(torch.arange(5)[None] for _ in range(3)), torch.zeros(1, 5, FEATURES))
        tokens = torch.export.Dim("tokens")
        # Both libraries report every step.
        logging.disable(logging.WARNING)
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
            program: Any = torch.onnx.export(
                copy.deepcopy(self.model).cpu(),
                sample,
                input_names=names,
                output_names=["logits"],
                dynamic_shapes=[{1: tokens} for _ in names],
                opset_version=18,
            )
            model = program.model_proto
            # Each node records its stack trace, with the paths of this machine.
            for node in model.graph.node:
                del node.metadata_props[:]
            del model.graph.metadata_props[:], model.graph.value_info[:]
            model.ir_version = ONNX_IR_VERSION
            onnx.checker.check_model(model)
            quantize_dynamic(model, folder / "labeller.onnx", per_channel=True, reduce_range=True)
