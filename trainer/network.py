"""Flan-T5's forward pass over examples laid end to end, so that no linear layer sees padding.

The weights stay in the Transformers and PEFT modules; only the arithmetic is arranged differently.
"""

from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor
from torch.nn import functional
from transformers import AutoConfig, T5ForConditionalGeneration

from errors import TrainerError
from examples import Example
from fast_layers import Layer, SigmoidGelu, linear_layers
from sequences import Sequences

PROJECTIONS = ["q", "k", "v", "o", "wi_0", "wi_1", "wo"]


def load_model(
    base: Path, start: Path | None, rank: int, alpha: int, frozen: int | None, halved_on: torch.device | None = None
) -> Any:
    """The base with the adapter in `start`, or a new one that skips `frozen` encoder layers.

    With `halved_on`, the base goes straight to that device in bfloat16: 11B in float32 would take 45 GB on the way.
    """
    config = AutoConfig.from_pretrained(base)
    if getattr(config, "feed_forward_proj", None) != "gated-gelu":
        raise TrainerError(f"{base} is not a Flan-T5 model. Give --base the folder of one.")
    dtype = torch.bfloat16 if halved_on else torch.float32
    model = T5ForConditionalGeneration.from_pretrained(base, dtype=dtype, device_map=halved_on)
    if start:
        return PeftModel.from_pretrained(model, start, is_trainable=True).eval()
    layers = range(config.num_layers // 3 if frozen is None else frozen)
    skipped = rf"encoder\.block\.({'|'.join(map(str, layers))})\..*" if layers else None
    lora = LoraConfig(
        task_type="SEQ_2_SEQ_LM",
        r=rank,
        lora_alpha=alpha,
        target_modules=PROJECTIONS,
        exclude_modules=skipped,
    )
    return get_peft_model(model, lora).eval()


class Network:
    """Computes losses. Calls share no state, so several threads may make them at once."""

    def __init__(self, model: Any, device: torch.device, precision: str) -> None:
        self.t5 = model.to(device).get_base_model()
        self.device, self.bfloat16 = device, precision == "bf16"
        self.gelu: Layer = SigmoidGelu.apply if precision == "int8" else partial(functional.gelu, approximate="tanh")
        self.linear = linear_layers(self.t5, PROJECTIONS, precision)

    def losses(self, examples: list[Example]) -> Tensor:
        """For each example, the cross-entropy summed over its target's tokens."""
        start = self.t5.config.decoder_start_token_id
        sources = Sequences([example.source for example in examples], self.device)
        prefixes = Sequences([[start, *example.target[:-1]] for example in examples], self.device)
        labels = torch.tensor([token for example in examples for token in example.target])
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            decoded = self._decode(prefixes, sources, self._encode(sources))
            logits = self.linear[self.t5.lm_head](decoded)
        losses = functional.cross_entropy(logits.float(), labels.to(self.device), reduction="none")
        lengths = [len(example.target) for example in examples]
        return torch.stack([own.sum() for own in losses.split(lengths)])

    def _encode(self, sources: Sequences) -> Tensor:
        stack = self.t5.encoder
        bias = _position_bias(stack, sources.width) + sources.padding_bias
        rows = stack.embed_tokens(sources.ids).float()
        for block in stack.block:
            own, feed = block.layer
            normed = _norm(own.layer_norm, rows)
            rows = rows + self._attend(own.SelfAttention, normed, sources, normed, sources, bias)
            rows = rows + self._feed_forward(feed, rows)
        return _norm(stack.final_layer_norm, rows)

    def _decode(self, prefixes: Sequences, sources: Sequences, encoded: Tensor) -> Tensor:
        stack, width = self.t5.decoder, prefixes.width
        future = torch.full((width, width), -torch.inf, device=self.device).triu(1)
        bias = _position_bias(stack, width) + future
        rows = stack.embed_tokens(prefixes.ids).float()
        for block in stack.block:
            own, cross, feed = block.layer
            normed = _norm(own.layer_norm, rows)
            rows = rows + self._attend(own.SelfAttention, normed, prefixes, normed, prefixes, bias)
            normed = _norm(cross.layer_norm, rows)
            rows = rows + self._attend(cross.EncDecAttention, normed, prefixes, encoded, sources, sources.padding_bias)
            rows = rows + self._feed_forward(feed, rows)
        return _norm(stack.final_layer_norm, rows)

    def _attend(
        self, layer: Any, rows: Tensor, layout: Sequences, memory: Tensor, memory_layout: Sequences, bias: Tensor
    ) -> Tensor:
        queries = layout.to_grid(self.linear[layer.q](rows), layer.n_heads)
        keys = memory_layout.to_grid(self.linear[layer.k](memory), layer.n_heads)
        values = memory_layout.to_grid(self.linear[layer.v](memory), layer.n_heads)
        # At these lengths the plain product is faster than PyTorch's fused attention.
        mixed = (queries @ keys.transpose(2, 3) + bias).softmax(-1) @ values
        return self.linear[layer.o](layout.to_rows(mixed))

    def _feed_forward(self, layer: Any, rows: Tensor) -> Tensor:
        dense, normed = layer.DenseReluDense, _norm(layer.layer_norm, rows)
        gated = self.gelu(self.linear[dense.wi_0](normed)) * self.linear[dense.wi_1](normed)
        return self.linear[dense.wo](gated)


def _position_bias(stack: Any, width: int) -> Tensor:
    bias: Tensor = stack.block[0].layer[0].SelfAttention.compute_bias(width, width)
    return bias.float().contiguous()


def _norm(layer: Any, rows: Tensor) -> Tensor:
    return functional.rms_norm(rows, layer.weight.shape, layer.weight.float(), layer.variance_epsilon)
