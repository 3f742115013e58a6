"""Rows of different lengths as one tensor."""

from collections.abc import Sequence

import numpy as np
import torch

# The label that torch's losses pass over.
IGNORED = -100


def padded(rows: Sequence[Sequence[int] | np.ndarray], fill: int) -> torch.Tensor:
    batch = np.full((len(rows), max(map(len, rows)), *np.shape(rows[0])[1:]), fill, dtype=np.int64)
    for target, row in zip(batch, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(batch)
