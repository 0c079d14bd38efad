"""MRG's own realiser: a small Transformer, trained from nothing, that writes a sentence from a set of paths."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from errors import TrainerError
from examples import Example
from fast_layers import FLOAT
from onnx_export import to_onnx

MODEL_TYPE = "mrg-realiser"
WIDTH, HEADS, LAYERS = 128, 8, 2
DROPOUT = 0.1
POSITIONS = 512
# As in `src/models/onnx/vocabulary.ts`.
EDGE = 1
ROLES = 9
INTERMEDIATE = 2


@dataclass(frozen=True)
class PlanExample(Example):
    """Each slot is one input of the encoder, as (word, role) pairs. `source` is only there to be counted."""

    slots: Tensor


def is_base(base: Path) -> bool:
    """It has no weights to start from, so its base is a folder with a config.json."""
    return bool(_config(base).get("model_type") == MODEL_TYPE)


def _config(base: Path) -> Any:
    return json.loads((base / "config.json").read_bytes())


def parse_example(row: Any, where: str) -> Example:
    if not isinstance(row, dict) or not row.get("slots") or not 0 < len(row.get("sentence", [])) < POSITIONS:
        raise TrainerError(f"{where} lacks a field. Give it slots, and a sentence of under {POSITIONS} tokens.")
    depth = max(map(len, row["slots"]))
    slots = torch.tensor([slot + [[0, 0]] * (depth - len(slot)) for slot in row["slots"]])
    return PlanExample("seq", "sentence", [0] * len(slots), [*row["sentence"], EDGE], slots)


class SmallRealiser(nn.Module):
    """One table embeds the inputs and scores the outputs, which is how it soon learns to write a target."""

    def __init__(self, base: Path) -> None:
        super().__init__()
        size = _config(base)["vocab_size"]
        self.words = nn.Embedding(size, WIDTH)
        self.positions = nn.Embedding(POSITIONS, WIDTH)
        self.roles = nn.Embedding(ROLES, WIDTH)
        for table in (self.words, self.positions, self.roles):
            nn.init.normal_(table.weight, std=0.5 * WIDTH**-0.5)
        # In a plain sum, a target could not be told from its intermediates.
        self.gains = nn.Parameter(torch.ones(ROLES, WIDTH).index_fill(0, torch.tensor(INTERMEDIATE), 0.2))
        self.bias = nn.Parameter(torch.zeros(size))
        shape: dict[str, Any] = {"dim_feedforward": 4 * WIDTH, "dropout": 0, "batch_first": True, "norm_first": True}
        self.encoder = nn.ModuleList(nn.TransformerEncoderLayer(WIDTH, HEADS, **shape) for _ in range(LAYERS))
        self.decoder = nn.ModuleList(nn.TransformerDecoderLayer(WIDTH, HEADS, **shape) for _ in range(LAYERS))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def encode(self, words: Tensor, roles: Tensor, padding: Tensor | None, dropout: float = 0) -> Tensor:
        """No positions: the order of the slots cannot matter."""
        parts = self.words(words) * functional.embedding(roles, self.gains) + self.roles(roles)
        rows = WIDTH**0.5 * (parts * (roles > 0)[..., None]).sum(-2)
        for layer in self.encoder:
            rows = layer(_dropped(rows, dropout), src_key_padding_mask=padding)
        encoded: Tensor = self.encoder_norm(rows)
        return encoded

    def decode(self, written: Tensor, memory: Tensor, padding: Tensor | None, dropout: float = 0) -> Tensor:
        places = torch.arange(written.shape[1], device=written.device)
        rows = WIDTH**0.5 * (self.words(written) + self.positions(places))
        future = torch.where(places[None] > places[:, None], -1e4, 0.0)
        for layer in self.decoder:
            rows = layer(_dropped(rows, dropout), memory, tgt_mask=future, memory_key_padding_mask=padding)
        decoded: Tensor = self.decoder_norm(rows)
        return decoded

    def logits(self, rows: Tensor) -> Tensor:
        return functional.linear(rows, self.words.weight, self.bias)

    def forward(self, words: Tensor, roles: Tensor, written: Tensor) -> Tensor:
        """As it is used: for one plan and several drafts, the log-probabilities of each draft's next token."""
        memory = self.encode(words[None], roles[None], None).expand(written.shape[0], -1, -1)
        return self.logits(self.decode(written, memory, None)[:, -1]).log_softmax(-1)


def _dropped(rows: Tensor, dropout: float) -> Tensor:
    """Only between layers: within them, drawing the masks would take longer than the products."""
    return functional.dropout(rows, dropout) if dropout else rows


class Network:
    def __init__(self, model: SmallRealiser, device: torch.device) -> None:
        self.model, self.device = model.to(device), device

    def losses(self, examples: list[PlanExample]) -> Tensor:
        def padded(rows: list[Tensor]) -> Tensor:
            return pad_sequence(rows, batch_first=True).to(self.device)

        depth = max(each.slots.shape[1] for each in examples)
        slots = padded([functional.pad(each.slots, (0, 0, 0, depth - each.slots.shape[1])) for each in examples])
        words, roles = slots.unbind(-1)
        padding = roles[..., 0] == 0
        targets = padded([torch.tensor(each.target) for each in examples])
        written = functional.pad(targets[:, :-1], (1, 0), value=EDGE)
        dropout = DROPOUT if torch.is_grad_enabled() else 0
        rows = self.model.decode(written, self.model.encode(words, roles, padding, dropout), padding, dropout)
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == FLOAT):
            logits = self.model.logits(rows[targets > 0])
        losses = functional.cross_entropy(logits.float(), targets[targets > 0], reduction="none")
        return torch.stack([own.sum() for own in losses.split([len(each.target) for each in examples])])


class OnnxWeights:
    """A finished model is written as ONNX, in full precision."""

    def __init__(self, model: SmallRealiser) -> None:
        self.model = model

    def state(self) -> Any:
        return self.model.state_dict()

    def load(self, state: Any) -> None:
        self.model.load_state_dict(state)

    def export(self, folder: Path, finished: bool) -> None:
        if not finished:
            return
        free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
        shapes = {"words": (5, 3), "roles": (5, 3), "written": (4, 7)}
        inputs = {name: torch.ones(shape, dtype=torch.long) for name, shape in shapes.items()}
        (folder / "realiser.onnx").write_bytes(to_onnx(self.model, inputs, "next", free).SerializeToString())
