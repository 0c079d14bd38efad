"""Reads and tokenises examples, and deals them into optimiser steps."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from errors import TrainerError

TASKS = ("seq", "re")
FIELDS = ("task", "kind", "source", "target")
MAX_TOKENS = 512


@dataclass(frozen=True)
class Example:
    task: str
    kind: str
    source: list[int]
    target: list[int]

    @property
    def tokens(self) -> int:
        return len(self.source) + len(self.target)


def count_tokens(examples: list[Example]) -> int:
    return sum(example.tokens for example in examples)


def load_tokenizer(base: Path) -> Tokenizer:
    """The base's tokenizer without its added tokens, so that "</s>" in a text stays text."""
    spec = json.loads((base / "tokenizer.json").read_bytes())
    vocabulary = spec["model"]["vocab"]
    for added in spec["added_tokens"]:
        # They are ordinary pieces too. No text can match a piece that starts with a space.
        if added["id"] < len(vocabulary):
            vocabulary[added["id"]][0] = " " + added["content"]
    spec.update(added_tokens=[], truncation=None, padding=None)
    return Tokenizer.from_str(json.dumps(spec))


def read_rows(path: Path, parse: Callable[[Any, str], Example]) -> list[Example]:
    """`parse` is given each line's JSON, and its place for a message."""
    examples = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip():
            where = f"{path}, line {number}"
            examples.append(parse(_parse_json(line, where), where))
    if not examples:
        raise TrainerError(f"{path} holds no examples. Write one JSON object a line.")
    return examples


def _parse_json(line: bytes, where: str) -> Any:
    try:
        row = json.loads(line.decode("utf-8-sig"))
        # An escape can hold half a surrogate pair, which the tokenizer would fail on.
        json.dumps(row, ensure_ascii=False).encode()
    except ValueError as error:
        raise TrainerError(f"{where} is not JSON in UTF-8 ({error}). Correct it.") from error
    return row


def read_examples(path: Path, tokenizer: Tokenizer) -> list[Example]:
    return read_rows(path, lambda row, where: _parse_example(row, tokenizer, where))


def _parse_example(row: Any, tokenizer: Tokenizer, where: str) -> Example:
    if not isinstance(row, dict) or not all(isinstance(row.get(name), str) for name in FIELDS):
        raise TrainerError(f"{where} lacks a field. Give it the strings {', '.join(FIELDS)}.")
    if row["task"] not in TASKS:
        raise TrainerError(f"{where} has the task {row['task']!r}. Use {' or '.join(TASKS)}.")
    source, target = tokenizer.encode(row["source"]).ids, tokenizer.encode(row["target"]).ids
    for side, ids in (("source", source), ("target", target)):
        if len(ids) > MAX_TOKENS:
            raise TrainerError(
                f"{where}: the {side} has {len(ids)} tokens and the limit is {MAX_TOKENS}. "
                "Split the example or remove it."
            )
    if tokenizer.token_to_id(" <unk>") in target:
        raise TrainerError(
            f"{where}: the model cannot spell a character of the target {row['target']!r}. "
            "Replace the character or remove the example."
        )
    return Example(row["task"], row["kind"], source, target)


def plan_steps(examples: list[Example], batch_tokens: int, batch_size: int | None = None) -> list[list[Example]]:
    """One pass, in order. Without `batch_size`, each step gets an even share of each task, so both run out together."""
    if batch_size:
        return [examples[start : start + batch_size] for start in range(0, len(examples), batch_size)]
    count = max(1, round(count_tokens(examples) / batch_tokens))
    steps: list[list[Example]] = [[] for _ in range(count)]
    for task in TASKS:
        own = [example for example in examples if example.task == task]
        total, dealt = count_tokens(own), 0
        for example in own:
            steps[dealt * count // total].append(example)
            dealt += example.tokens
    return [step for step in steps if step]


def share_out(examples: list[Example], workers: int) -> list[list[Example]]:
    """Splits a step into shares of about equal work. Long examples go together, since attention pads to the longest."""

    def work(example: Example) -> int:
        # A target token also passes through the output layer.
        return 3 * len(example.source) + 4 * len(example.target)

    shares: list[list[Example]] = [[] for _ in range(workers)]
    loads = [0] * workers
    even = sum(map(work, examples)) / workers
    for example in sorted(examples, key=work, reverse=True):
        with_room = (index for index, load in enumerate(loads) if load + work(example) <= even)
        chosen = next(with_room, loads.index(min(loads)))
        shares[chosen].append(example)
        loads[chosen] += work(example)
    return [share for share in shares if share]
