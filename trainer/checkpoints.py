"""The output folder: a checkpoint to resume from, the best adapter so far, a summary and a log."""

import json
import os
import shutil
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol

import torch
from peft import get_peft_model_state_dict, set_peft_model_state_dict

from errors import TrainerError
from team import Team

VERSION = 1


@dataclass
class Position:
    """How far a run has come."""

    steps: int = 0
    examples: int = 0
    tokens: int = 0
    seconds: float = 0
    dev_seconds: float = 0
    dev_loss: float | None = None
    dev_loss_by_kind: dict[str, float] = field(default_factory=dict)


class Weights(Protocol):
    """The part of a model that is learnt."""

    def state(self) -> Any: ...

    def load(self, state: Any) -> None: ...

    def export(self, folder: Path, finished: bool) -> None:
        """Writes what graphtell makes its own files from."""


class LoraWeights:
    def __init__(self, model: Any) -> None:
        self.model = model

    def state(self) -> Any:
        return get_peft_model_state_dict(self.model, save_embedding_layers=False)

    def load(self, state: Any) -> None:
        set_peft_model_state_dict(self.model, state)

    def export(self, folder: Path, finished: bool) -> None:
        self.model.save_pretrained(folder / "peft", save_embedding_layers=False)
        (folder / "peft" / "README.md").unlink()


class RunFolder:
    """`settings` is everything that must stay the same for a run to resume. Only the main process uses the folder."""

    def __init__(
        self, path: Path, settings: dict[str, object], weights: Weights, optimiser: torch.optim.Optimizer
    ) -> None:
        self.path, self.settings, self.weights, self.optimiser = path, settings, weights, optimiser
        self.team = Team()

    def resume(self) -> Position:
        everyone = self.team.gather([self.settings])
        if unlike := [key for key, value in self.settings.items() if any(own[key] != value for own in everyone)]:
            raise TrainerError(f"The machines have a different {', '.join(unlike)}. Give each the same data and flags.")
        file = self.path / "checkpoint.pt"
        saved = self.team.from_main(torch.load(file, "cpu") if self.team.is_main and file.exists() else None)
        if saved is None:
            return Position()
        if saved["version"] != VERSION:
            raise TrainerError(f"{file} is from another version of the trainer. Use a new --out.")
        changed = [key for key, value in self.settings.items() if saved["settings"].get(key) != value]
        if changed:
            raise TrainerError(
                f"{self.path} holds a run with a different {', '.join(changed)}. "
                "Resume it with the same data and settings, or use a new --out."
            )
        self.weights.load(saved["adapter"])
        self.optimiser.load_state_dict(saved["optimiser"])
        return Position(**saved["position"])

    def save(self, position: Position, finished: bool) -> None:
        """Files are written aside and renamed into place, so a kill leaves each of them whole."""
        if not self.team.is_main:
            return
        staging = self.path / ".staging"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        replaces = self._replaces_result(position, finished)
        if replaces:
            self.weights.export(staging, finished)
        exported = [file.relative_to(staging) for file in staging.rglob("*") if file.is_file()]
        checkpoint = {
            "version": VERSION,
            "settings": self.settings,
            "position": asdict(position),
            "adapter": self.weights.state(),
            "optimiser": self.optimiser.state_dict(),
        }
        torch.save(checkpoint, staging / "checkpoint.pt")
        summary = {
            "version": VERSION,
            "steps": position.steps,
            "examples": position.examples,
            "tokens": position.tokens,
            "minutes": round(position.seconds / 60, 2),
            "devLoss": position.dev_loss,
            "devLossByKind": position.dev_loss_by_kind,
            "finished": finished,
        }
        (staging / "summary.json").write_text(json.dumps(summary, indent=2) + "\n")

        for name in [Path("checkpoint.pt"), *exported, *([Path("summary.json")] if replaces else [])]:
            (self.path / name).parent.mkdir(exist_ok=True)
            with (staging / name).open("rb+") as file:
                os.fsync(file.fileno())
            (staging / name).replace(self.path / name)
        shutil.rmtree(staging)

    def _replaces_result(self, position: Position, finished: bool) -> bool:
        """A finished result gives way only to a finished one that is no worse. The checkpoint moves on regardless."""
        file = self.path / "summary.json"
        earlier = json.loads(file.read_text()) if file.exists() else {"finished": False}
        if not earlier["finished"] or (finished and (position.dev_loss or 0) <= earlier["devLoss"]):
            return True
        if finished:
            print(
                f"Training on gave a dev loss of {position.dev_loss:.3f}, so the weights of step {earlier['steps']}, "
                f"with {earlier['devLoss']:.3f}, are kept.",
                file=sys.stderr,
            )
        return False

    def log(self, event: str, **fields: object) -> None:
        if not self.team.is_main:
            return
        line = json.dumps({"version": VERSION, "event": event, **fields})
        with (self.path / "log.jsonl").open("a") as file:
            print(line, file=file)
        print(line, flush=True)
