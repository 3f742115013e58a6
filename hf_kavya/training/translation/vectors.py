"""fastText on the two languages' BPE text together."""

import tempfile
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hf_kavya.modeling import UnmtTokenizer
from hf_kavya.training.schedule import Vectors
from hf_kavya.training.skip_gram import skip_gram
from hf_kavya.training.translation.shards import Shard, Shards


def joint_vectors(shard_folders: list[Path], tokenizer: UnmtTokenizer, settings: Vectors) -> dict[str, Tensor]:
    """`vectors` is [vocabulary, size], and `counts` is [languages, vocabulary]."""
    tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    counts = np.zeros((len(shard_folders), len(tokens)), np.int64)
    generator = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch, "tokens.txt")
        with text.open("w", encoding="utf-8") as file:
            # Shuffled together: the learning rate falls through the file, and would favour the first language.
            for shards in zip_longest(*(Shards(folder, lambda shard: shard) for folder in shard_folders)):
                present: list[Shard] = [shard for shard in shards if shard]
                for language, shard in enumerate(shards):
                    counts[language] += np.bincount(shard.tokens, minlength=len(tokens)) if shard else 0
                lines = [" ".join([tokens[at] for at in row["input_ids"]]) + "\n" for row in chain(*present)]
                file.writelines(lines[at] for at in generator.permutation(len(lines)))
        learnt = skip_gram(text, settings, subwords=True)
    return {"vectors": torch.tensor(np.array([learnt[token] for token in tokens])), "counts": torch.tensor(counts)}
