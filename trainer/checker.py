"""DeBERTa-v3's entailment loss over pairs laid end to end, so that no linear layer sees padding."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from errors import TrainerError
from examples import MAX_TOKENS, Example, load_tokenizer
from fast_layers import Layer, PackedLinear, SigmoidGelu
from sequences import Sequences

START, SEPARATOR = 1, 2
# For each label, the classes that count as right. "other" leaves open whether a false claim is contradicted.
CLASSES = {
    "entailment": ["entailment"],
    "neutral": ["neutral"],
    "contradiction": ["contradiction"],
    "other": ["neutral", "contradiction"],
}
LABELS = list(CLASSES)


def example_parser(base: Path) -> Callable[[Any, str], Example]:
    tokenizer = load_tokenizer(base)

    def parse(row: Any, where: str) -> Example:
        texts = [row.get(name) for name in ("premise", "hypothesis", "kind")] if isinstance(row, dict) else [None]
        if not all(isinstance(text, str) for text in texts) or row.get("label") not in LABELS:
            raise TrainerError(f"{where} needs a premise, a hypothesis, a kind and a label: {', '.join(LABELS)}.")
        premise, hypothesis = (tokenizer.encode(text, add_special_tokens=False).ids for text in texts[:2])
        tokens = [START, *premise, SEPARATOR, *hypothesis, SEPARATOR]
        if len(tokens) > MAX_TOKENS:
            raise TrainerError(f"{where} has {len(tokens)} tokens and the limit is {MAX_TOKENS}. Remove it.")
        return Example("seq", row["kind"], tokens, [LABELS.index(row["label"])])

    return parse


def load_model(base: Path, start: Path | None, rank: int, alpha: int, frozen: int | None) -> Any:
    """The base with the adapter in `start`, or a new one that skips `frozen` layers."""
    model = AutoModelForSequenceClassification.from_pretrained(base, dtype=torch.float32)
    if start:
        return PeftModel.from_pretrained(model, start, is_trainable=True).eval()
    depth = model.config.num_hidden_layers
    layers = "|".join(map(str, range(depth // 3 if frozen is None else frozen, depth)))
    targets = rf"deberta\.encoder\.layer\.({layers})\..*(_proj|dense)"
    return get_peft_model(model, LoraConfig(r=rank, lora_alpha=alpha, target_modules=targets)).eval()


class Network:
    """Computes losses. Calls share no state, so several threads may make them at once."""

    def __init__(self, model: Any, device: torch.device, precision: str) -> None:
        self.model = model.to(device).get_base_model()
        self.config, self.device, self.in_bf16 = self.model.config, device, precision == "bf16"
        self.encoder = self.model.deberta.encoder
        self.linear: dict[Any, Layer] = {}
        for layer in self.encoder.layer:
            own = layer.attention.self
            plain = own.query_proj, own.key_proj, own.value_proj, layer.attention.output.dense, layer.intermediate.dense
            for linear in (*plain, layer.output.dense):
                self.linear[linear] = _packed(linear, linear is layer.output.dense) if precision == "int8" else linear
        right = [[self.config.id2label[index] in names for index in range(3)] for names in CLASSES.values()]
        self.right = torch.where(torch.tensor(right, device=device), 0.0, -torch.inf)

    def losses(self, examples: list[Example]) -> Tensor:
        labels = torch.tensor([example.target[0] for example in examples], device=self.device)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.in_bf16):
            answers = self.log_probabilities([example.source for example in examples])
        return -(answers + self.right[labels]).logsumexp(-1)

    def log_probabilities(self, tokens: list[list[int]]) -> Tensor:
        pairs = Sequences(tokens, self.device)
        places = torch.arange(pairs.width, device=self.device)
        distances = self._distance_rows(places[:, None] - places[None, :])
        lowest, highest = int(distances.min()), int(distances.max())
        positions = self.encoder.LayerNorm(self.encoder.rel_embeddings.weight[lowest : highest + 1])
        embeddings = self.model.deberta.embeddings
        rows = embeddings.LayerNorm(embeddings.word_embeddings(pairs.ids))
        for layer in self.encoder.layer:
            mixed = self._attend(layer.attention.self, rows, pairs, positions, distances - lowest)
            if layer is self.encoder.layer[-1]:
                firsts = (pairs.cells % pairs.width == 0).nonzero()[:, 0]
                rows, mixed = rows[firsts], mixed[firsts]
            output = layer.attention.output
            rows = output.LayerNorm(self.linear[output.dense](mixed) + rows)
            hidden = SigmoidGelu.apply(self.linear[layer.intermediate.dense](rows))
            rows = layer.output.LayerNorm(self.linear[layer.output.dense](hidden) + rows)
        logits: Tensor = self.model.classifier(functional.gelu(self.model.pooler.dense(rows)))
        return logits.float().log_softmax(-1)

    def _attend(self, layer: Any, rows: Tensor, pairs: Sequences, positions: Tensor, distances: Tensor) -> Tensor:
        heads = self.config.num_attention_heads
        projections = layer.query_proj, layer.key_proj, layer.value_proj
        queries, keys, values = (pairs.to_grid(self.linear[each](rows), heads) for each in projections)
        at_queries, at_keys = (
            self.linear[each](positions).view(len(positions), heads, -1).permute(1, 2, 0) for each in projections[:2]
        )
        index = distances.expand(pairs.count, heads, -1, -1)
        scores = (
            queries @ keys.transpose(2, 3)
            + (queries @ at_keys).gather(3, index)
            + (keys @ at_queries).gather(3, index.transpose(2, 3)).transpose(2, 3)
        )
        return pairs.to_rows((scores / math.sqrt(3 * keys.shape[3]) + pairs.padding_bias).softmax(-1) @ values)

    def _distance_rows(self, distances: Tensor) -> Tensor:
        """As `distanceRow` in `src/models/deberta/attention.ts`."""
        buckets, sizes = self.config.position_buckets, distances.abs()
        near = buckets // 2
        far = ((sizes.clamp_min(near) / near).log() / math.log((MAX_TOKENS - 1) / near) * (near - 1)).ceil() + near
        rows: Tensor = buckets + distances.sign() * torch.where(sizes <= near, sizes, far.long())
        return rows


def _packed(linear: Any, exact_forward: bool) -> Layer:
    product, bias = PackedLinear(linear, exact_forward, exact_backward=False), linear.bias.detach()
    return lambda rows: product(rows) + bias
