"""The training loop: its schedule, its reports and when it saves."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from checkpoints import Position, RunFolder
from examples import Example, count_tokens
from learner import Learner, Scored, mean_loss_by_kind

WARM_UP_STEPS = 20
DECAY_SHARE = 0.6
# A step that took longer than this, and than several usual steps, was paused. A pause is not training time.
MAX_STEP_SECONDS = 30
MAX_USUAL_STEPS = 4
REPORT_SECONDS = 30
CHECKPOINT_SECONDS = 3 * 60


@dataclass(frozen=True)
class Schedule:
    """A run ends at whichever of its limits comes first."""

    peak_rate: float
    seconds: float
    examples: float
    steps: float
    dev_seconds: float

    def progress(self, position: Position) -> float:
        return max(position.seconds / self.seconds, position.examples / self.examples, position.steps / self.steps)

    def learning_rate(self, position: Position) -> float:
        warm_up = min(1, (position.steps + 1) / WARM_UP_STEPS)
        decay = min(1, (1 - self.progress(position)) / DECAY_SHARE)
        return self.peak_rate * warm_up * decay


def run(
    learner: Learner,
    steps: list[list[Example]],
    dev: list[Example],
    schedule: Schedule,
    folder: RunFolder,
    interrupted: Callable[[], bool],
) -> bool:
    """Trains from the folder's checkpoint, if it has one. Says whether the run reached its end."""
    position = folder.resume()
    folder.log("start", step=position.steps, examples=position.examples)

    def measure_dev() -> None:
        position.dev_loss, position.dev_loss_by_kind = learner.evaluate(dev)
        position.dev_seconds = position.seconds
        by_kind = position.dev_loss_by_kind
        folder.log("dev", step=position.steps, devLoss=position.dev_loss, devLossByKind=by_kind)

    def report() -> None:
        folder.log(
            "progress",
            step=position.steps,
            examples=position.examples,
            tokensPerSecond=round(sum(example.tokens for example, _ in recent) / (position.seconds - reported_at)),
            loss=learner.objective(recent),
            lossByKind=mean_loss_by_kind(recent),
            secondsLeft=max(0, round(position.seconds / schedule.progress(position) - position.seconds)),
        )

    if position.dev_loss is None:
        measure_dev()
    recent: Scored = []
    reported_at = saved_at = position.seconds
    while schedule.progress(position) < 1 and not any(learner.team.gather([interrupted()])):
        examples, began = steps[position.steps % len(steps)], time.monotonic()
        recent += learner.step(examples, schedule.learning_rate(position))
        longest = max(MAX_STEP_SECONDS, MAX_USUAL_STEPS * position.seconds / max(1, position.steps))
        # One clock, so that every process takes the same number of steps at the same rates.
        position.seconds += learner.team.from_main(min(time.monotonic() - began, longest))
        position.steps += 1
        position.examples += len(examples)
        position.tokens += count_tokens(examples)

        if position.seconds - reported_at >= REPORT_SECONDS:
            report()
            recent, reported_at = [], position.seconds
        if position.seconds - position.dev_seconds >= schedule.dev_seconds:
            measure_dev()
        if position.seconds - saved_at >= CHECKPOINT_SECONDS:
            folder.save(position, finished=False)
            saved_at = position.seconds

    if recent:
        report()
    finished = schedule.progress(position) >= 1
    if finished and position.dev_seconds < position.seconds:
        measure_dev()
    folder.save(position, finished)
    return finished
