"""Examples laid end to end, so that no linear layer sees padding."""

import torch
from torch import Tensor


class Sequences:
    """Token lists end to end, and the way to and from the padded grid that attention needs."""

    def __init__(self, lists: list[list[int]], device: torch.device) -> None:
        self.ids = torch.tensor([token for tokens in lists for token in tokens], device=device)
        lengths = torch.tensor([len(tokens) for tokens in lists], device=device)
        self.count, self.width = len(lists), max(map(len, lists))
        filled = torch.arange(self.width, device=device) < lengths[:, None]
        self.cells = filled.flatten().nonzero()[:, 0]
        self.padding_bias = torch.where(filled, 0.0, -torch.inf)[:, None, None, :]

    def to_grid(self, rows: Tensor, heads: int) -> Tensor:
        grid = rows.new_zeros(self.count * self.width, rows.shape[1]).index_copy_(0, self.cells, rows)
        return grid.view(self.count, self.width, heads, -1).transpose(1, 2)

    def to_rows(self, grid: Tensor) -> Tensor:
        return grid.transpose(1, 2).reshape(self.count * self.width, -1).index_select(0, self.cells)
