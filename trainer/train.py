"""Trains a LoRA for Flan-T5, a Llama or the DeBERTa checker, or a labeller from a BERT. Run it again to resume."""

import argparse
import contextlib
import hashlib
import math
import signal
import sys
from pathlib import Path

import torch
import transformers
from filelock import FileLock, Timeout

import caller
import loop
import machine
from checkpoints import RunFolder
from errors import TrainerError
from examples import plan_steps
from learner import Learner
from team import Team
from trainees import trainee_for

FIXED_OPTIONS = "rank alpha frozen_layers learning_rate batch_tokens batch_size seq_weight re_weight seed epochs"


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def positive_integer(text: str) -> int:
    positive_number(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--base", type=Path, required=True, help="folder of a Hugging Face model")
    add("--examples", type=Path, required=True, help="folder with train.jsonl and dev.jsonl")
    add("--out", type=Path, required=True, help="folder for the checkpoint and the adapter")
    add("--minutes", type=positive_number, help="limit on training time")
    add("--epochs", type=positive_number, help="limit on passes (default: 1 without another limit)")
    add("--steps", type=positive_integer, help="limit on optimiser steps")
    add("--dev-minutes", type=positive_number, default=15, help="training time between dev losses")
    add("--from", type=Path, dest="start", help="PEFT folder to go on from; it keeps its shape")
    add("--rank", type=positive_integer, default=8)
    add("--alpha", type=positive_integer, default=16)
    add("--frozen-layers", type=int, help="lowest (encoder) layers to leave (default: a third; a labeller's half)")
    add("--learning-rate", type=positive_number, default=1e-3)
    add("--batch-tokens", type=positive_integer, default=850, help="source and target tokens a step")
    add("--batch-size", type=positive_integer, help="examples a step, over all processes, instead of --batch-tokens")
    add("--seq-weight", type=float, default=1.0, help="weight of the generation loss")
    add("--re-weight", type=float, default=0.6, help="weight of the relation extraction loss")
    add("--threads", type=positive_integer, default=torch.get_num_threads())
    add("--precision", choices=["int8", "bf16", "fp32"], help="default: the fastest here")
    add("--seed", type=int, default=0)
    add("--stop-on-input", action="store_true", help="save and stop when standard input speaks or closes")
    options = parser.parse_args()
    if options.minutes is None and options.epochs is None and options.steps is None:
        options.epochs = 1.0
    return options


def fixed_settings(options: argparse.Namespace) -> dict[str, object]:
    """Files are compared by content, so a run may move to another folder or machine."""

    def digest(path: Path) -> str:
        return hashlib.sha256(path.read_bytes()).hexdigest()

    return {
        **{f"--{name.replace('_', '-')}": getattr(options, name) for name in FIXED_OPTIONS.split()},
        "--base": digest(options.base / "config.json"),
        "--from": options.start and digest(options.start / "adapter_model.safetensors"),
        "train.jsonl": digest(options.examples / "train.jsonl"),
        "dev.jsonl": digest(options.examples / "dev.jsonl"),
    }


def train(options: argparse.Namespace, team: Team) -> int:
    settings = fixed_settings(options)
    machine.keep_freed_memory()
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    precision = options.precision or machine.best_precision(team.device)
    if precision == "int8" and machine.best_precision(team.device) != "int8":
        raise TrainerError(f"int8 needs an x86 CPU, and this is {team.device}. Give --precision bf16 or fp32.")
    trainee = trainee_for(options, team.device, precision)
    examples = trainee.examples
    task_weights = {"seq": options.seq_weight, "re": options.re_weight}
    learner = Learner(trainee.model, trainee.network, task_weights, options.batch_tokens, options.threads)
    schedule = loop.Schedule(
        peak_rate=options.learning_rate,
        seconds=60 * (options.minutes or math.inf),
        examples=len(examples) * (options.epochs or math.inf),
        steps=options.steps or math.inf,
        dev_seconds=60 * options.dev_minutes,
    )
    folder = RunFolder(options.out, settings, trainee.weights, learner.optimiser)

    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    steps = plan_steps(examples, options.batch_tokens, options.batch_size)
    finished = loop.run(learner, steps, trainee.dev, schedule, folder, interrupted=lambda: bool(signals))
    team.leave()
    if finished:
        return 0
    print("Stopped and saved. Run the same command to resume.", file=sys.stderr)
    return 128 + (signals[0] if signals else signal.SIGTERM)


def main() -> int | str:
    options = parse_options()
    if options.stop_on_input:
        caller.stop_on_input()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        team = Team()
        with FileLock(options.out / ".lock", blocking=False) if team.is_main else contextlib.nullcontext():
            return train(options, team)
    except Timeout:
        return f"Another run is writing to {options.out}. Wait for it, or use another --out."
    except FileNotFoundError as error:
        return f"{error.filename} does not exist. Check --base, --examples and --from."
    except torch.OutOfMemoryError:
        return "The GPU is out of memory. Lower --batch-tokens or --batch-size, in a new --out, or use a smaller model."
    except (TrainerError, OSError) as error:
        return str(error)


if __name__ == "__main__":
    sys.exit(main())
