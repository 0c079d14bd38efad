"""MRG's labeller: a BERT that labels concepts, and with a second head tells a true next sentence from a false one."""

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
from onnx_export import to_onnx

FEATURES = 7
IS_SENTENCE = 1
# The group of the [CLS] that concepts attend to. Padding is -1.
ANCHOR = -2
LABELS = 3
# An example labels dozens of concepts and ranks sentences once.
RANKING_WEIGHT = 4
NEW_LAYER_PACE = 1500
HIDDEN = 128
LIKENESSES = 4
# Brings their spread near 1.
FIGURE_SCALE = 3
# About a sentence: how far back the context's latest part reaches.
RECENT_TOKENS = 10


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
    """Lays the tokens out as `src/models/onnx/index.ts` does."""
    if not isinstance(row, dict) or not {"context", "items", "labels"} <= row.keys():
        raise TrainerError(f"{where} lacks a field. Give it context, items and labels.")
    ids, size = list(row["context"]), len(row["context"])
    positions, groups, starts = list(range(size)), [0] * size, []
    for group, item in enumerate(row["items"], 1):
        starts.append(len(ids))
        ids += item["ids"]
        positions += range(len(item["ids"]))
        groups += [group] * len(item["ids"])
    features = [item["features"] for item in row["items"]]
    return LabellerExample("seq", "labels", ids, row["labels"], positions, groups, features, starts)


class NewLayer(nn.Linear):
    """Its weights are scaled, so that at the encoder's learning rate its outputs move briskly whatever its width."""

    def __init__(self, inputs: int, outputs: int, spread: float) -> None:
        super().__init__(inputs, outputs)
        self.gain = NEW_LAYER_PACE / inputs
        nn.init.normal_(self.weight, std=spread / inputs**0.5 / self.gain)
        nn.init.zeros_(self.bias)

    def forward(self, input: Tensor) -> Tensor:
        return self.gain * super().forward(input)


class Labeller(nn.Module):
    """Group 0 is the context. Each group is encoded alone, and then compared with the context.

    Left to find the context by attention, as in the paper, a BERT has not begun to use it after a quarter of an hour.
    """

    def __init__(self, base: Path) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(base, add_pooling_layer=False, attn_implementation="eager")
        # No gradient need reach the lower half, so a minute gets through half as many examples again.
        self.bert.embeddings.requires_grad_(False)
        self.bert.encoder.layer[: self.bert.config.num_hidden_layers // 2].requires_grad_(False)
        width = self.bert.config.hidden_size
        self.from_meaning = NewLayer(3 * width, HIDDEN, 0.1)
        self.from_figures = NewLayer(LIKENESSES + FEATURES, HIDDEN, 1)
        self.head = NewLayer(HIDDEN, LABELS + 1, 0.1)
        self.shortcut = NewLayer(LIKENESSES + FEATURES, LABELS + 1, 0)
        self.eval()

    def forward(self, ids: Tensor, positions: Tensor, groups: Tensor, features: Tensor) -> Tensor:
        together = groups[:, None, :] == groups[:, :, None]
        rows = self._encode(ids, positions, groups, (groups > 0) & (features[..., IS_SENTENCE] == 0))

        in_context = (groups == 0)[:, None, :]
        late = torch.where(in_context, positions[:, None, :] / RECENT_TOKENS, -1e4).softmax(-1)
        own, whole, latest = (_unit(weights.to(rows.dtype) @ rows) for weights in (together, in_context, late))
        tokens = _unit(rows)
        nearest = torch.where(in_context, tokens @ tokens.transpose(1, 2), -1.0).amax(-1)[:, None, :]
        likenesses = [
            (own * whole).sum(-1),
            (own * latest).sum(-1),
            torch.where(together, nearest, 0.0).sum(-1) / together.sum(-1),
            torch.where(together, nearest, 1.0).amin(-1),
        ]
        figures = FIGURE_SCALE * torch.cat([2 * torch.stack(likenesses, -1) - 0.7, features], -1)
        scale = rows.shape[-1] ** 0.5
        meaning = scale * torch.cat([own, latest.expand_as(own), scale * own * latest], -1)
        hidden = functional.gelu(self.from_meaning(meaning) + self.from_figures(figures))
        logits: Tensor = self.head(hidden) + self.shortcut(figures)
        return logits

    def _encode(self, ids: Tensor, positions: Tensor, groups: Tensor, is_concept: Tensor) -> Tensor:
        """A BERT gives all lone words nearly one vector, unless they follow [CLS]. So the concepts share one."""
        ids = torch.cat([ids[:, :1], ids], 1)
        positions = functional.pad(positions + is_concept.long(), (1, 0))
        groups = functional.pad(groups, (1, 0), value=ANCHOR)
        anchored = functional.pad(is_concept.long(), (1, 0))[:, :, None] > 0
        seen = (groups[:, None, :] == groups[:, :, None]) | (anchored & (groups == ANCHOR)[:, None, :])
        rows = self.bert.embeddings(input_ids=ids, position_ids=positions, token_type_ids=torch.zeros_like(ids))
        rows = self.bert.encoder(rows, attention_mask=torch.where(seen, 0.0, -1e4)[:, None]).last_hidden_state
        encoded: Tensor = rows[:, 1:]
        return encoded


def _unit(rows: Tensor) -> Tensor:
    return functional.normalize(rows, dim=-1)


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
    """The whole model is saved. A finished model is written as int8 ONNX."""

    def __init__(self, model: Labeller) -> None:
        self.model = model

    def state(self) -> Any:
        return self.model.state_dict()

    def load(self, state: Any) -> None:
        self.model.load_state_dict(state)

    def export(self, folder: Path, finished: bool) -> None:
        if not finished:
            return
        # Slow to import, and only a finished labeller needs it.
        from onnxruntime.quantization import quantize_dynamic  # type: ignore[import-untyped]

        inputs = {name: torch.arange(5)[None] for name in ("ids", "positions", "groups")}
        inputs["features"] = torch.zeros(1, 5, FEATURES)
        model = to_onnx(self.model, inputs, "logits", {1: torch.export.Dim("tokens")})
        quantize_dynamic(model, folder / "labeller.onnx", per_channel=True, reduce_range=True)
