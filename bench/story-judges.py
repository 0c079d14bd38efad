"""Judges the stories that `graphtell eval story --out` kept, beside people's, with models that had no part in them."""

import argparse
import json
import math
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

FLUENCY_MODEL = "openai-community/gpt2"
EMBEDDING_MODEL = "sentence-transformers/all-mpnet-base-v2"
ECHO_COSINE = 0.8
BATCH = 32


@dataclass(frozen=True)
class Story:
    opening: str
    sentences: list[str]

    @property
    def continuation(self) -> str:
        return " ".join(self.sentences)


def read_stories(path: Path) -> dict[str, list[Story]]:
    """By writer. What follows the last line break is unfinished, so a run may be judged while it goes on."""
    rows = [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]
    if not rows:
        raise ValueError("it has no stories")
    return {
        "graphtell": [Story(row["source"], [each["text"] for each in row["result"]["sentences"]]) for row in rows],
        "people": [Story(row["source"], row["target"]) for row in rows],
    }


class Fluency:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(FLUENCY_MODEL)
        self.model = AutoModelForCausalLM.from_pretrained(FLUENCY_MODEL)

    def perplexity(self, stories: list[Story]) -> float:
        """Over the tokens of all the continuations together, each read after its opening."""
        loss, count = 0.0, 0
        for story in stories:
            opening = self.tokenizer.encode(story.opening)
            continuation = self.tokenizer.encode(f" {story.continuation}")
            if len(opening) + len(continuation) > self.model.config.n_positions:
                raise SystemExit(f"The story that opens {story.opening!r} is too long for GPT-2. Remove its line.")
            logits = self.model(torch.tensor([opening + continuation])).logits[0, len(opening) - 1 : -1]
            loss += torch.nn.functional.cross_entropy(logits, torch.tensor(continuation), reduction="sum").item()
            count += len(continuation)
        return math.exp(loss / count)


class Meaning:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(EMBEDDING_MODEL)
        self.model = AutoModel.from_pretrained(EMBEDDING_MODEL)

    def embed(self, texts: list[str]) -> torch.Tensor:
        """Mean-pooled and of unit length, so that a dot product is a cosine."""
        sums = []
        for start in range(0, len(texts), BATCH):
            batch = self.tokenizer(texts[start : start + BATCH], padding=True, return_tensors="pt")
            if batch["input_ids"].shape[1] > self.tokenizer.model_max_length:
                longest = max(texts[start : start + BATCH], key=len)
                raise SystemExit(f"The text that starts {longest[:60]!r} is too long to embed. Remove its line.")
            sums.append((self.model(**batch).last_hidden_state * batch["attention_mask"].unsqueeze(-1)).sum(dim=1))
        return torch.nn.functional.normalize(torch.cat(sums), dim=1)

    def echo_share(self, stories: list[Story]) -> float:
        """Of stories in which two sentences, the opening included, say nearly the same."""
        texts = [[story.opening, *story.sentences] for story in stories]
        vectors = self.embed([sentence for text in texts for sentence in text]).split([len(text) for text in texts])
        return sum(bool(((each @ each.T).triu(diagonal=1) > ECHO_COSINE).any()) for each in vectors) / len(stories)

    def own_opening_share(self, stories: list[Story]) -> float:
        """Of continuations that are nearer to their own opening than to any other."""
        openings = list(dict.fromkeys(story.opening for story in stories))
        nearest = (self.embed([story.continuation for story in stories]) @ self.embed(openings).T).argmax(dim=1)
        return sum(openings[at] == story.opening for at, story in zip(nearest, stories, strict=True)) / len(stories)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", type=Path, help="a stories.jsonl")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads(), help="default: all cores")
    arguments = parser.parse_args()
    try:
        writers = read_stories(arguments.stories)
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read {arguments.stories} ({error}). Give a file that `graphtell eval story --out` wrote.")

    torch.set_num_threads(arguments.threads)
    torch.set_grad_enabled(False)
    fluency, meaning = Fluency(), Meaning()
    print("| Writer | Stories | GPT-2 perplexity | With an echo | Nearest its own opening |")
    print("|---|---:|---:|---:|---:|")
    for writer, stories in writers.items():
        echoes, own = meaning.echo_share(stories), meaning.own_opening_share(stories)
        print(f"| {writer} | {len(stories)} | {fluency.perplexity(stories):.1f} | {echoes:.1%} | {own:.1%} |")


if __name__ == "__main__":
    main()
