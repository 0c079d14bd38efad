"""A Llama-architecture decoder: its examples, its LoRA and its forward pass."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from transformers import AutoConfig, LlamaForCausalLM

from errors import TrainerError
from examples import Example
from fast_layers import linear_layers
from sequences import Sequences

PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]


@dataclass(frozen=True)
class DecoderExample(Example):
    """`source` is the whole text, and each token of `target` is predicted at its place in `places`."""

    places: list[int]

    @property
    def tokens(self) -> int:
        return len(self.source)


def example_parser(base: Path) -> Callable[[Any, str], Example]:
    """A row's `pieces` are in turn given and learnt. They are tokenised as one text, as they are in use.

    A row of `source` and `target` is two such pieces, and then the end token is learnt too.
    """
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
    tokenizer.encode_special_tokens = True
    ends = AutoConfig.from_pretrained(base).eos_token_id
    end_token = ends[0] if isinstance(ends, list) else ends

    def parse(row: Any, where: str) -> Example:
        fields = row if isinstance(row, dict) else {}
        pieces = [fields.get("source"), fields["target"]] if "target" in fields else fields.get("pieces")
        if not isinstance(pieces, list) or len(pieces) < 2 or not all(isinstance(p, str) and p for p in pieces):
            raise TrainerError(f"{where} lacks `pieces`. Give it strings: what is given, then what is learnt, in turn.")
        learnt = [index % 2 == 1 for index, piece in enumerate(pieces) for _ in piece]
        encoded = tokenizer.encode("".join(pieces))
        places = [place for place, (_, end) in enumerate(encoded.offsets[1:]) if learnt[end - 1]]
        ids = encoded.ids
        if "target" in fields:
            ids, places = [*ids, end_token], [*places, len(ids) - 1]
        target = [ids[place + 1] for place in places]
        return DecoderExample("seq", fields.get("kind", "text"), ids[:-1], target, places)

    return parse


def load_model(base: Path, start: Path | None, rank: int, alpha: int, frozen: int | None) -> Any:
    """The base with the adapter in `start`, or a new one that skips the `frozen` lowest layers."""
    model = LlamaForCausalLM.from_pretrained(base, dtype=torch.float32)
    if start:
        return PeftModel.from_pretrained(model, start, is_trainable=True).eval()
    count = model.config.num_hidden_layers
    layers = list(range(count // 3 if frozen is None else frozen, count))
    lora = LoraConfig(
        task_type="CAUSAL_LM", r=rank, lora_alpha=alpha, target_modules=PROJECTIONS, layers_to_transform=layers
    )
    return get_peft_model(model, lora).eval()


class Network:
    """The weights stay in the Transformers and PEFT modules; only the arithmetic is arranged differently."""

    def __init__(self, model: Any, device: torch.device, precision: str) -> None:
        self.llama = model.to(device).get_base_model()
        self.device, self.bfloat16 = device, precision == "bf16"
        self.linear = linear_layers(self.llama, PROJECTIONS, precision)

    def losses(self, examples: list[DecoderExample]) -> Tensor:
        texts = Sequences([example.source for example in examples], self.device)
        starts = accumulate((example.tokens for example in examples), initial=0)
        places = [start + place for example, start in zip(examples, starts, strict=False) for place in example.places]
        labels = torch.tensor([token for example in examples for token in example.target], device=self.device)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            logits = self.linear[self.llama.lm_head](self._decode(texts)[places])
        losses = functional.cross_entropy(logits.float(), labels, reduction="none")
        return torch.stack([own.sum() for own in losses.split([len(example.target) for example in examples])])

    def _decode(self, texts: Sequences) -> Tensor:
        stack = self.llama.model
        rows = stack.embed_tokens(texts.ids)
        angles = stack.rotary_emb(rows, torch.arange(texts.width, device=self.device)[None])
        for block in stack.layers:
            rows = rows + self._attend(block.self_attn, _norm(block.input_layernorm, rows), texts, angles)
            mlp, normed = block.mlp, _norm(block.post_attention_layernorm, rows)
            gated = functional.silu(self.linear[mlp.gate_proj](normed)) * self.linear[mlp.up_proj](normed)
            rows = rows + self.linear[mlp.down_proj](gated)
        return _norm(stack.norm, rows)

    def _attend(self, layer: Any, rows: Tensor, texts: Sequences, angles: tuple[Tensor, Tensor]) -> Tensor:
        heads, shared_heads = self.llama.config.num_attention_heads, self.llama.config.num_key_value_heads
        queries = _rotate(texts.to_grid(self.linear[layer.q_proj](rows), heads), *angles)
        keys = _rotate(texts.to_grid(self.linear[layer.k_proj](rows), shared_heads), *angles)
        values = texts.to_grid(self.linear[layer.v_proj](rows), shared_heads)
        # Padding comes last, so the causal mask hides it too.
        mixed = functional.scaled_dot_product_attention(queries, keys, values, is_causal=True, enable_gqa=True)
        return self.linear[layer.o_proj](texts.to_rows(mixed))


def _rotate(grid: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    first, second = grid.chunk(2, -1)
    return grid * cosines + torch.cat([-second, first], -1) * sines


def _norm(layer: Any, rows: Tensor) -> Tensor:
    return functional.rms_norm(rows, layer.weight.shape, layer.weight, layer.variance_epsilon)
