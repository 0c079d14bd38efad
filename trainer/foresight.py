"""The labeller's foresight: which concepts come next, from the context's words alone.

A BERT gets through a few thousand sentences in the time that this takes for a whole corpus.
"""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

# How fast a word fades, for each token after it: views of the whole context, its last sentence and its last words.
FADING = [0.02, 0.1, 0.3]
HIDDEN = 512
WIDTH = 128
# A rarer concept is not learnt, and is judged by its tokens.
LEAST_COUNT = 5
PASSES = 6
BATCH = 256
LEARNING_RATE = 2e-3


@dataclass(frozen=True)
class Sentences:
    """For each sentence of a corpus: its context, whether it ends its text, and its new concepts as indexes."""

    contexts: list[list[int]]
    endings: list[bool]
    following: list[list[int]]
    concepts: list[tuple[int, ...]]

    @staticmethod
    def read(path: Path) -> "Sentences":
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        counts = Counter(tuple(ids) for row in rows for ids in row["concepts"])
        concepts = [concept for concept, count in counts.items() if count >= LEAST_COUNT]
        index = {concept: place for place, concept in enumerate(concepts)}
        following = [[index[ids] for ids in map(tuple, row["concepts"]) if ids in index] for row in rows]
        return Sentences([row["context"] for row in rows], [row["ending"] for row in rows], following, concepts)


class Foresight(nn.Module):
    """A concept's log-odds are a sum over its tokens. `words` is the encoder's own frozen table."""

    centre: Tensor
    rows: Tensor
    prior: Tensor

    def __init__(self, words: nn.Embedding, sentences: Sentences) -> None:
        super().__init__()
        self.words = words
        tokens = sorted({token for concept in sentences.concepts for token in concept})
        self.register_buffer("centre", words.weight.mean(0))
        # Only the tokens of concepts have a row of their own. The others share the first.
        self.register_buffer("rows", torch.zeros(words.num_embeddings, dtype=torch.long))
        self.rows[tokens] = torch.arange(1, len(tokens) + 1)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(tokens) + 1, WIDTH), freeze=False)
        self.register_buffer("prior", torch.zeros(len(tokens) + 1))
        self.bias = nn.Parameter(torch.zeros(len(tokens) + 1))
        self.salience = nn.Parameter(torch.zeros(words.num_embeddings))
        self.fading = nn.Parameter(torch.tensor(FADING).log())
        inputs = len(FADING) * words.embedding_dim + 2
        self.hidden, self.deep = nn.Linear(inputs, HIDDEN), nn.Linear(HIDDEN, WIDTH)
        self.direct = nn.Linear(inputs, WIDTH, bias=False)
        self.from_word = nn.Linear(words.embedding_dim, WIDTH, bias=False)

    def expectation(self, ids: Tensor, positions: Tensor, in_context: Tensor, ending: Tensor) -> Tensor:
        length = in_context.sum(-1, keepdim=True)
        scores = 10 * self.salience[ids][:, None] - self.fading.exp()[:, None] * (length - positions)[:, None]
        views = torch.where(in_context[:, None], scores, -1e4).softmax(-1) @ self._meaning(ids)
        read = torch.cat([10 * functional.normalize(views, dim=-1).flatten(1), 3 * ending[:, None], length / 10], -1)
        read = functional.dropout(read, 0.15, self.training)
        hidden = functional.dropout(functional.gelu(self.hidden(read)), 0.2, self.training)
        expected: Tensor = 0.3 * (self.deep(hidden) + self.direct(read))
        return expected

    def of_tokens(self, ids: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's vector, to multiply the expectation by, and its bias. A concept's first brings its prior."""
        rows = self.rows[ids]
        return 3 * self.from_word(self._meaning(ids)) + self.own(rows), self.prior[rows] * (positions == 0) + self.bias[
            rows
        ]

    def _meaning(self, ids: Tensor) -> Tensor:
        return functional.normalize(self.words(ids) - self.centre, dim=-1)

    def learn(self, sentences: Sentences) -> None:
        tokens = torch.tensor([token for concept in sentences.concepts for token in concept])
        owners = torch.tensor([place for place, concept in enumerate(sentences.concepts) for _ in concept])
        positions = torch.tensor([place for concept in sentences.concepts for place in range(len(concept))])
        self._start_from_counts(sentences)
        weights = [weight for weight in self.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(weights, LEARNING_RATE, weight_decay=0.05, fused=True)
        batches = [batch for _ in range(PASSES) for batch in torch.randperm(len(sentences.contexts)).split(BATCH)]
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
        self.train()
        for batch in map(Tensor.tolist, batches):
            ids = nn.utils.rnn.pad_sequence([torch.tensor(sentences.contexts[each]) for each in batch], True, -1)
            ending = torch.tensor([float(sentences.endings[each]) for each in batch])
            expected = self.expectation(ids.clamp_min(0), torch.arange(ids.shape[1]), ids >= 0, ending)
            vectors, biases = (
                part.new_zeros(len(sentences.concepts), *part.shape[1:]).index_add(0, owners, part)
                for part in self.of_tokens(tokens, positions)
            )
            logits = torch.addmm(biases, expected, vectors.T)
            held = [(row, concept) for row, each in enumerate(batch) for concept in sentences.following[each]]
            # Each concept is its own yes or no, so that its log-odds need no other's.
            loss = functional.softplus(logits).sum() - logits[torch.tensor(held).view(-1, 2).long().unbind(1)].sum()
            optimiser.zero_grad()
            (loss / len(batch)).backward()
            optimiser.step()
            schedule.step()
        self.eval()

    def _start_from_counts(self, sentences: Sentences) -> None:
        """A bias moves too slowly to get from 0 to a rare concept's log-odds."""
        counts = torch.tensor([each for own in sentences.following for each in own]).bincount()
        firsts = self.rows[torch.tensor([concept[0] for concept in sentences.concepts])]
        shares = torch.zeros(len(self.bias)).index_add(0, firsts, counts / len(sentences.contexts))
        self.prior.copy_(torch.where(shares > 0, shares.log(), 0))
        self.prior[0] = -torch.tensor(len(sentences.contexts)).log()
