"""The three pretrained vectors of each token, which DME mixes."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hf_kavya.batching import in_batches
from hf_kavya.modeling import BpeTokenizer, KavyaGuruModel
from hf_kavya.text.alphabet import LETTERS
from hf_kavya.training.linearisation.text import write_sentences
from hf_kavya.training.schedule import Vectors
from hf_kavya.training.skip_gram import skip_gram

TABLES = ("word2vec", "fastText", "characters")


def pretrained_vectors(
    sentences: Iterable[list[str]], tokenizer: BpeTokenizer, settings: Vectors, splitter: KavyaGuruModel
) -> Tensor:
    """[vocabulary, tables, size], each table centred and with values of about unit size."""
    # In SLP1, so that fastText's n-grams are letters in every encoding.
    tokens = [tokenizer.letters(token) for token in tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))]
    tables = []
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch, "tokens.txt")
        write_sentences(
            text, ([tokens[at] for word in words for at in tokenizer.word_ids(word)] for words in sentences)
        )
        for subwords in (False, True):
            vectors = skip_gram(text, settings, subwords)
            unseen = vectors.vectors.mean(0)
            tables.append(torch.tensor(np.array([vectors[token] if token in vectors else unseen for token in tokens])))  # noqa: SIM401
    stacked = torch.stack([*tables, _character_vectors(tokens, splitter, settings.size)], 1)
    return functional.normalize(stacked - stacked.mean(0), dim=-1) * settings.size**0.5


@torch.no_grad()
def _character_vectors(tokens: list[str], model: KavyaGuruModel, size: int) -> Tensor:
    """The principal components of the splitter's states over a token's letters: their mean, and the last."""

    def read(spellings: list[str]) -> list[Tensor]:
        input_ids = model.tokenizer.input_ids(spellings)
        states, lengths = model.splitter(input_ids)[0], (input_ids != 0).sum(1, keepdim=True)
        mean = (states * (input_ids != 0)[..., None]).sum(1) / lengths
        return list(torch.cat([mean, states.take_along_dim(lengths[..., None] - 1, 1)[:, 0]], -1))

    spellings = ["".join(letter for letter in token if letter in LETTERS) or "a" for token in tokens]
    states = torch.stack(in_batches(read, spellings, len))
    states = states - states.mean(0)
    return states @ torch.linalg.eigh(states.T @ states).eigenvectors[:, -size:]
