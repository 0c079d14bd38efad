"""The processes that train together, on one machine or several, through Hugging Face Accelerate."""

from typing import TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, gather_object, reduce
from torch import Tensor

from errors import TrainerError
from machine import best_device

Value = TypeVar("Value")


class Team:
    """Each process holds the whole model and takes a share of every step. A lone process is a team of one."""

    def __init__(self) -> None:
        try:
            self.state = PartialState(cpu=best_device().type == "cpu")
        except torch.distributed.DistError as error:
            raise TrainerError(f"The processes could not meet ({error}). Check --main-address.") from error
        self.device: torch.device = self.state.device
        self.size: int = self.state.num_processes
        self.rank: int = self.state.process_index
        self.is_main = self.rank == 0

    def gather(self, own: list[Value]) -> list[Value]:
        """Every process's items, the main one's first."""
        gathered: list[Value] = gather_object(own) if self.size > 1 else own
        return gathered

    def from_main(self, value: Value) -> Value:
        shared: Value = broadcast_object_list([value])[0] if self.size > 1 else value
        return shared

    def add_up(self, tensors: list[Tensor]) -> None:
        """Replaces each tensor with its sum over the processes, in one exchange."""
        if self.size > 1:
            total = reduce(torch.cat([tensor.flatten() for tensor in tensors]), "sum")
            for tensor, part in zip(tensors, total.split([tensor.numel() for tensor in tensors]), strict=True):
                tensor.copy_(part.view_as(tensor))

    def leave(self) -> None:
        """Waits for the main process to save."""
        if self.size > 1:
            self.gather([None])
            self.state.destroy_process_group()
