"""What BagOfWordsLogitsProcessor adds to a beam search."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from transformers import GPT2Config, GPT2LMHeadModel

from benchmarks.timing import Figure, seconds
from hf_kavya import BagOfWordsLogitsProcessor
from hf_kavya.modeling import ConvS2SConfig, ConvS2SModel

# A śloka's worth of words, in tokens.
_WORD_LENGTHS = (1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4)
_BEAMS, _BATCHES, _REPEATS, _FIRST_TOKEN = 8, (1, 16), 5, 10


def constrained_search() -> Iterator[Figure]:
    """Random weights, and both searches take the same number of steps."""
    torch.manual_seed(0)
    small = ConvS2SConfig(vocab_size=12_000, embedding_size=128, hidden_size=160, encoder_layers=3, decoder_layers=2)
    models: dict[str, Any] = {
        "distilgpt2's shape": GPT2LMHeadModel(GPT2Config(n_layer=6)),
        "the small ConvS2S": ConvS2SModel(small),
    }
    for name, model in models.items():
        for batch in _BATCHES:
            free, held = _seconds_without_and_with(model.eval(), batch)
            beside = Figure("no constraint", 1000 * free, "ms")
            yield Figure(f"bag of words, {name}, {batch} by {_BEAMS} beams", 1000 * held, "ms", beside)


def _seconds_without_and_with(model: Any, batch: int) -> tuple[float, float]:
    config = model.config
    tokens = torch.randint(_FIRST_TOKEN, config.vocab_size - 1, (batch, sum(_WORD_LENGTHS)))
    bags = [[word.tolist() for word in row.split(_WORD_LENGTHS)] for row in tokens]
    prompt = tokens if config.is_encoder_decoder else tokens[:, :1]
    processor = BagOfWordsLogitsProcessor(bags, config.eos_token_id)
    generate = partial(model.generate, prompt, max_new_tokens=processor.longest, num_beams=_BEAMS)
    if generate().size(1) <= processor.longest:
        raise RuntimeError("the free search ended early, so the two do not compare")
    times = [(seconds(generate), seconds(partial(generate, logits_processor=[processor]))) for _ in range(_REPEATS)]
    return min(free for free, _ in times), min(held for _, held in times)
