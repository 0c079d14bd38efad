"""MRG's labeller: a BERT that labels the concepts that a walk comes to."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel

from errors import TrainerError
from examples import Example
from fast_layers import FLOAT
from foresight import Foresight, Sentences
from onnx_export import to_onnx

FEATURES = 7
# The group of the [CLS] that concepts attend to. Padding is -1.
ANCHOR = -2
LABELS = 3
# Stored labellers and checkpoints have one more, which is not read.
OUTPUTS = LABELS + 1
NEW_LAYER_PACE = 1500
HIDDEN = 128
LIKENESSES = 4
# Brings their spread near 1.
FIGURE_SCALE = 3
# About a sentence: how far back the context's latest part reaches.
RECENT_TOKENS = 10
# The foresight's log-odds for a neighbour.
TYPICAL, RAREST = -2.0, -12.0


@dataclass(frozen=True)
class LabellerExample(Example):
    """`source` is the context and then the concepts, and `target` their labels. The arrays have a row a token."""

    positions: NDArray[np.int16]
    groups: NDArray[np.int16]
    features: NDArray[np.float32]

    @property
    def tokens(self) -> int:
        return len(self.source)


def parse_example(row: Any, where: str) -> Example:
    """Lays the tokens out as `src/models/onnx/index.ts` does."""
    if not isinstance(row, dict) or not {"context", "items", "labels"} <= row.keys():
        raise TrainerError(f"{where} lacks a field. Give it context, items and labels.")
    items = row["items"][: len(row["labels"])]
    parts = [row["context"], *(item["ids"] for item in items)]
    positions = np.array([place for part in parts for place in range(len(part))], np.int16)
    groups = np.repeat(np.arange(len(parts), dtype=np.int16), [len(part) for part in parts])
    features = np.array([[0] * FEATURES, *(item["features"] for item in items)], np.float32)[groups]
    ids = [token for part in parts for token in part]
    return LabellerExample("seq", "labels", ids, row["labels"], positions, groups, features)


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

    def __init__(self, base: Path, frozen: int | None = None, sentences: Sentences | None = None) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(base, add_pooling_layer=False, attn_implementation="eager")
        self.bert.embeddings.requires_grad_(False)
        # With the lower half frozen, a minute gets through half as many examples again.
        frozen = self.bert.config.num_hidden_layers // 2 if frozen is None else frozen
        self.bert.encoder.layer[:frozen].requires_grad_(False)
        width = self.bert.config.hidden_size
        self.from_meaning = NewLayer(3 * width, HIDDEN, 0.1)
        self.from_figures = NewLayer(LIKENESSES + FEATURES, HIDDEN, 1)
        self.head = NewLayer(HIDDEN, OUTPUTS, 0.1)
        self.shortcut = NewLayer(LIKENESSES + FEATURES, OUTPUTS, 0)
        self.foresight = sentences and Foresight(self.bert.embeddings.word_embeddings, sentences)
        self.eval()

    def forward(self, ids: Tensor, positions: Tensor, groups: Tensor, features: Tensor) -> Tensor:
        together = groups[:, None, :] == groups[:, :, None]
        rows = self._encode(ids, positions, groups, groups > 0)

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
        if not self.foresight:
            return logits
        expected = self.foresight.expectation(ids, positions, groups == 0, features[..., 0].amax(-1))
        vectors, biases = self.foresight.of_tokens(ids, positions)
        odds = together.to(biases.dtype) @ (vectors @ expected[..., None] + biases[..., None])
        # The rest of the labeller learns only what to add to it.
        return logits + functional.pad(odds.clamp_min(RAREST) - TYPICAL, (0, OUTPUTS - 1))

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
    def __init__(self, model: Labeller, device: torch.device, precision: str) -> None:
        self.model, self.device = model.to(device), device
        self.in_bf16 = torch.bfloat16 == FLOAT if device.type == "cpu" else precision == "bf16"

    def losses(self, examples: list[LabellerExample]) -> Tensor:
        is_token = np.arange(max(each.tokens for each in examples)) < np.array([[each.tokens] for each in examples])

        def padded(rows: list[Any], blank: int = 0) -> Tensor:
            values = np.concatenate(rows)
            grid = np.full(is_token.shape + values.shape[1:], blank, values.dtype)
            grid[is_token] = values
            return torch.from_numpy(grid).to(self.device)

        ids = padded([each.source for each in examples])
        positions = padded([each.positions for each in examples]).long()
        groups = padded([each.groups for each in examples], -1).long()
        labels = padded([np.array([0, *each.target])[each.groups] for each in examples])
        features = padded([each.features for each in examples])
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.in_bf16):
            logits = self.model(ids, positions, groups, features)
        losses = functional.cross_entropy(logits[..., :LABELS].float().transpose(1, 2), labels, reduction="none")
        # A concept is read at its first token.
        return (losses * ((groups > 0) & (positions == 0))).sum(-1)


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
