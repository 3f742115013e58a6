"""The two pre-training objectives, as data collators."""

import random
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from hf_kavya.modeling.padding import IGNORED, padded
from hf_kavya.modeling.translation.configuration import END, MASK, PAD, SPECIAL_TOKENS

Ids = list[int]


def source_ids(sentences: list[Ids]) -> Tensor:
    """The encoder's input: each sentence with its end token, padded."""
    return padded([[*sentence, END] for sentence in sentences], PAD)


def seq2seq_batch(sources: list[Ids], targets: list[Ids], start_token: int, ends: bool = True) -> dict[str, Tensor]:
    """The model's arguments for writing each target from its source. Neither has its end token yet."""
    input_ids = source_ids(sources)
    labels = [[*target, END] if ends else target for target in targets]
    return {
        "input_ids": input_ids,
        "attention_mask": input_ids != PAD,
        "decoder_input_ids": padded([[start_token, *row[:-1]] for row in labels], PAD),
        "labels": padded(labels, IGNORED),
    }


@dataclass
class _Collator:
    """For one language. A feature has a sentence's `input_ids`, and may have a `seed` that fixes its noise."""

    start_token: int

    def _sentences(self, features: list[dict[str, Any]]) -> tuple[list[Ids], list[random.Random]]:
        sentences = [[token for token in feature["input_ids"] if token != END] for feature in features]
        return sentences, [random.Random(feature.get("seed", random.getrandbits(32))) for feature in features]


@dataclass
class DataCollatorForDenoising(_Collator):
    """DAE: restore a sentence after a local shuffle, dropped tokens and blanked tokens."""

    shuffle: float = 3.0
    drop: float = 0.1
    blank: float = 0.1

    def __call__(self, features: list[dict[str, Any]]) -> dict[str, Tensor]:
        sentences, generators = self._sentences(features)
        return seq2seq_batch(list(map(self.noisy, sentences, generators, strict=True)), sentences, self.start_token)

    def noisy(self, sentence: Ids, generator: random.Random) -> Ids:
        draw = generator.random
        shuffled = [
            token for _, token in sorted((at + self.shuffle * draw(), token) for at, token in enumerate(sentence))
        ]
        kept = [token for token in shuffled if draw() >= self.drop] or [generator.choice(shuffled)]
        return [MASK if draw() < self.blank else token for token in kept]


@dataclass
class DataCollatorForMass(_Collator):
    """MASS: write one hidden span of a sentence, at the span's own positions."""

    vocab_size: int
    share: float = 0.5

    def __call__(self, features: list[dict[str, Any]]) -> dict[str, Tensor]:
        sources, spans, starts = [], [], []
        for sentence, generator in zip(*self._sentences(features), strict=True):
            length = max(1, round(self.share * len(sentence)))
            last_start, draw = len(sentence) - length, generator.random()
            start = 0 if draw < 0.2 else last_start if draw < 0.4 else generator.randint(0, last_start)
            span = sentence[start : start + length]
            sources.append(
                [*sentence[:start], *(self._hidden(token, generator) for token in span), *sentence[start + length :]]
            )
            spans.append(span)
            starts.append(start)
        batch = seq2seq_batch(sources, spans, self.start_token, ends=False)
        return batch | {"decoder_positions": torch.tensor(starts)[:, None] + torch.arange(batch["labels"].size(1))}

    def _hidden(self, token: int, generator: random.Random) -> int:
        draw = generator.random()
        return MASK if draw < 0.8 else token if draw < 0.9 else generator.randrange(SPECIAL_TOKENS, self.vocab_size)
