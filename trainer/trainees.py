"""What is trained, and on which examples: the base's architecture decides."""

from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoConfig

import checker
import decoder
import labeller
import network
import small_realiser
from checkpoints import LoraWeights, Weights
from examples import Example, load_tokenizer, read_examples, read_rows
from foresight import Sentences
from learner import Network


@dataclass(frozen=True)
class Trainee:
    model: Any
    network: Network
    weights: Weights
    examples: list[Example]
    dev: list[Example]


def trainee_for(options: Namespace, device: torch.device, precision: str) -> Trainee:
    """Examples are read first, so that a bad one is reported before the wait for the weights."""
    base, files = options.base, [options.examples / "train.jsonl", options.examples / "dev.jsonl"]
    lora = options.start, options.rank, options.alpha, options.frozen_layers
    if small_realiser.is_base(base):
        examples, dev = (read_rows(file, small_realiser.parse_example) for file in files)
        small = small_realiser.SmallRealiser(base)
        return Trainee(small, small_realiser.Network(small, device), small_realiser.OnnxWeights(small), examples, dev)
    match AutoConfig.from_pretrained(base).model_type:
        case "bert":
            examples, dev = (read_rows(file, labeller.parse_example) for file in files)
            model: Any = _labeller_for(options)
            labelling = labeller.Network(model, device, precision)
            return Trainee(model, labelling, labeller.OnnxWeights(model), examples, dev)
        case "deberta-v2":
            examples, dev = (read_rows(file, checker.example_parser(base)) for file in files)
            model = checker.load_model(base, *lora)
            return Trainee(model, checker.Network(model, device, precision), LoraWeights(model), examples, dev)
        case "llama":
            examples, dev = (read_rows(file, decoder.example_parser(base)) for file in files)
            model = decoder.load_model(base, *lora)
            return Trainee(model, decoder.Network(model, device, precision), LoraWeights(model), examples, dev)
        case _:
            examples, dev = (read_examples(file, load_tokenizer(base)) for file in files)
            model = network.load_model(base, *lora, device if precision == "bf16" else None)
            return Trainee(model, network.Network(model, device, precision), LoraWeights(model), examples, dev)


def _labeller_for(options: Namespace) -> labeller.Labeller:
    """A large corpus comes with all its sentences, from which the foresight learns first. A checkpoint has it."""
    file = options.examples / "sentences.jsonl"
    sentences = Sentences.read(file) if file.exists() else None
    model = labeller.Labeller(options.base, options.frozen_layers, sentences)
    if sentences and model.foresight:
        if not (options.out / "checkpoint.pt").exists():
            threads = torch.get_num_threads()
            torch.set_num_threads(options.threads)
            model.foresight.learn(sentences)
            torch.set_num_threads(threads)
        model.foresight.requires_grad_(False)
    return model
