"""Faster CPU versions of the two operations that take most of a training step."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

# Tells oneDNN which layout to pack for. Any number of rows works.
TYPICAL_ROWS = 256
# Without VNNI, pairs of byte products are added in 16 bits, so one factor must keep to 7 bits.
WEIGHT_LEVELS = 127 if torch.cpu._is_vnni_supported() else 63
FLOAT = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
ROW_LEVELS = 127
ROW_ZERO = 128
TINY = 1e-30
# Rounding what these layers read, outliers and all, would skew the loss.
EXACT_FORWARD = ["wo", "down_proj", "lm_head"]
# In eight bits, the gradient would lose every unlikely token's probability.
EXACT_BACKWARD = ["lm_head"]
Layer = Callable[[Tensor], Tensor]


def linear_layers(model: Any, projections: list[str], precision: str) -> dict[Any, Layer]:
    """What to call in place of each of these projections, and of the output layer."""
    layers: dict[Any, Layer] = {}
    for name, layer in model.named_modules():
        role = name.rpartition(".")[2]
        if role in [*projections, "lm_head"]:
            exact = role in EXACT_FORWARD, role in EXACT_BACKWARD
            layers[layer] = PackedLinear(layer, *exact) if precision == "int8" else layer
            if precision == "bf16":
                layer.weight.data = layer.weight.data.bfloat16()
    return layers


class FloatMatrix:
    """A frozen matrix, packed once for oneDNN. Calling it gives `rows @ matrix.T`."""

    def __init__(self, matrix: Tensor) -> None:
        self.packed = torch.ops.mkldnn._reorder_linear_weight(matrix.to(FLOAT), TYPICAL_ROWS)

    def __call__(self, rows: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(rows.to(FLOAT), self.packed, None, "none", [], "")
        return product.float()


class ByteMatrix:
    """The same product in 8-bit integers: about twice as fast, and close enough to train by."""

    def __init__(self, matrix: Tensor) -> None:
        # Levelling the columns first keeps a few large ones from using up every row's range.
        self.column_scales = matrix.square().mean(0).sqrt().clamp_min(TINY)
        matrix = matrix / self.column_scales
        self.scales = matrix.abs().amax(1).clamp_min(TINY) / WEIGHT_LEVELS
        self.zeros = torch.zeros(len(matrix), dtype=torch.long)
        levels = (matrix / self.scales[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(levels, [TYPICAL_ROWS, matrix.shape[1]])

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows * self.column_scales
        row_scales = rows.abs().amax(1, keepdim=True).clamp_min_(TINY).div_(ROW_LEVELS)
        levels = rows.div_(row_scales).add_(ROW_ZERO + 0.5).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, ROW_ZERO, self.packed, self.scales, self.zeros,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return product.mul_(row_scales)


class PackedLinear:
    """Stands in for a frozen linear layer, with PEFT's LoRA on it or without."""

    def __init__(self, layer: Any, exact_forward: bool, exact_backward: bool) -> None:
        weight = layer.weight.detach()
        self.forward = FloatMatrix(weight) if exact_forward else ByteMatrix(weight)
        self.backward = FloatMatrix(weight.T.contiguous()) if exact_backward else ByteMatrix(weight.T)
        self.lora = (None, None, 0.0)
        if hasattr(layer, "lora_A"):
            down, up = layer.lora_A["default"].weight, layer.lora_B["default"].weight
            self.lora = (down, up, layer.scaling["default"])

    def __call__(self, rows: Tensor) -> Tensor:
        output: Tensor = _PackedProduct.apply(rows, self, *self.lora)
        return output


class _PackedProduct(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, layer: PackedLinear, down: Tensor | None, up: Tensor | None, scale: float
    ) -> Tensor:
        ctx.layer, ctx.scale = layer, scale
        output = layer.forward(rows)
        if down is not None and up is not None:
            narrow = (rows @ down.T).mul_(scale)
            output.addmm_(narrow, up.T)
            ctx.save_for_backward(rows, narrow, down, up)
        return output

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        gradient = gradients[0].contiguous()
        to_rows = ctx.layer.backward(gradient) if ctx.needs_input_grad[0] else None
        if not ctx.saved_tensors:
            return to_rows, None, None, None, None
        rows, narrow, down, up = ctx.saved_tensors
        # The BLAS is several times faster when the thin side of a product comes first.
        to_narrow = (up.T.contiguous() @ gradient.T).mul_(ctx.scale)
        if to_rows is not None:
            to_rows.addmm_(to_narrow.T, down)
        return to_rows, None, to_narrow @ rows, (narrow.T @ gradient).T.contiguous(), None


class SigmoidGelu(torch.autograd.Function):
    """GELU's tanh form as x * sigmoid(ax + bx^3): equal, but PyTorch's tanh is slow on CPUs."""

    A = 2 * math.sqrt(2 / math.pi)
    B = 0.044715 * A

    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        gate = torch.addcmul(torch.tensor(SigmoidGelu.A), x, x, value=SigmoidGelu.B)
        gate.mul_(x).sigmoid_()
        ctx.save_for_backward(x, gate)
        return x * gate

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Tensor:
        x, gate = ctx.saved_tensors
        slope = torch.addcmul(torch.tensor(SigmoidGelu.A), x, x, value=3 * SigmoidGelu.B).mul_(x)
        slope.addcmul_(slope, gate, value=-1)
        return torch.addcmul(gate, slope, gate, out=slope).mul_(gradients[0])
