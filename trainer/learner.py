"""Optimiser steps and dev losses, shared out between processes and their worker threads."""

from collections import Counter, defaultdict
from typing import Any, Protocol

import torch
from torch import Tensor

from examples import Example, plan_steps, share_out
from machine import start_workers
from team import Team

MAX_GRADIENT_NORM = 1.0
# A smaller share spends more time reading the weights than multiplying by them.
MIN_SHARE_TOKENS = 200
Scored = list[tuple[Example, float]]


class Network(Protocol):
    device: torch.device

    def losses(self, examples: list[Any]) -> Tensor:
        """For each example, the cross-entropy summed over its target. Several threads may call it at once."""


def mean_loss_by_kind(scored: Scored) -> dict[str, float]:
    """The mean cross-entropy of a target token, for each kind of example."""
    losses: dict[str, float] = defaultdict(float)
    tokens: Counter[str] = Counter()
    for example, loss in scored:
        losses[example.kind] += loss
        tokens[example.kind] += len(example.target)
    return {name: round(losses[name] / tokens[name], 4) for name in sorted(losses)}


class Learner:
    """Minimises the weighted sum of each task's summed cross-entropy, over the number of target tokens.

    A mean for each task would let a few one-word answers outweigh all of a step's prose, and spoil the writer.
    """

    def __init__(
        self, model: Any, network: Network, task_weights: dict[str, float], batch_tokens: int, threads: int
    ) -> None:
        self.network, self.task_weights, self.batch_tokens = network, task_weights, batch_tokens
        self.team = Team()
        self.parameters = [weight for weight in model.parameters() if weight.requires_grad]
        self.optimiser = torch.optim.AdamW(self.parameters, weight_decay=0, fused=True)
        most_workers = batch_tokens // self.team.size // MIN_SHARE_TOKENS if network.device.type == "cpu" else 1
        self.workers = max(1, min(threads, most_workers))
        self.pool = start_workers(self.workers, threads // self.workers)

    def step(self, examples: list[Example], learning_rate: float) -> Scored:
        scored = self.set_gradients(examples)
        torch.nn.utils.clip_grad_norm_(self.parameters, MAX_GRADIENT_NORM, error_if_nonfinite=True, foreach=True)
        self.optimiser.param_groups[0]["lr"] = learning_rate
        self.optimiser.step()
        return scored

    def set_gradients(self, examples: list[Example]) -> Scored:
        tokens = sum(len(example.target) for example in examples)

        def differentiate(share: list[Example]) -> tuple[Scored, tuple[Tensor, ...]]:
            losses = self.network.losses(share)
            weights = [self.task_weights[each.task] / tokens for each in share]
            gradients = torch.autograd.grad(losses @ losses.new_tensor(weights), self.parameters)
            return list(zip(share, losses.tolist(), strict=True)), gradients

        # A small step may leave a process without a share.
        own = dict(enumerate(share_out(examples, self.team.size))).get(self.team.rank, [])
        results = list(self.pool.map(differentiate, share_out(own, self.workers)))
        sums = []
        for index, parameter in enumerate(self.parameters):
            parameter.grad = results[0][1][index].contiguous() if results else torch.zeros_like(parameter)
            for _, gradients in results[1:]:
                parameter.grad += gradients[index]
            sums.append(parameter.grad)
        self.team.add_up(sums)
        return self.team.gather([pair for scored, _ in results for pair in scored])

    def objective(self, scored: Scored) -> float:
        weighted = sum(self.task_weights[example.task] * loss for example, loss in scored)
        return round(weighted / sum(len(example.target) for example, _ in scored), 4)

    def evaluate(self, examples: list[Example]) -> tuple[float, dict[str, float]]:
        """The training objective on these examples, and the mean token loss of each kind."""

        def score(share: list[Example]) -> Scored:
            with torch.no_grad():
                return list(zip(share, self.network.losses(share).tolist(), strict=True))

        shares = plan_steps(examples, max(1, self.batch_tokens // self.workers // self.team.size))
        own = shares[self.team.rank :: self.team.size]
        scored = self.team.gather([pair for pairs in self.pool.map(score, own) for pair in pairs])
        return self.objective(scored), mean_loss_by_kind(scored)
