"""Labels as padded tensors."""

from collections.abc import Sequence

import numpy as np
import torch

from hf_kavya.modeling.kavya_guru.grammar_head import IGNORED
from hf_kavya.training.batches import Row


def padded(rows: Sequence[Sequence[int] | np.ndarray], fill: int = IGNORED) -> torch.Tensor:
    batch = np.full((len(rows), max(map(len, rows)), *np.shape(rows[0])[1:]), fill, dtype=np.int64)
    for target, row in zip(batch, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(batch)


def grammar_labels(row: Row, features: dict[str, list[str]]) -> np.ndarray:
    """[words, features], in the order of GrammarHead."""
    return np.array(
        [[features[name].index(value) + 1 if value else 0 for value in row[name]] for name in sorted(features)]
    ).T
