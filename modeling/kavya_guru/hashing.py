"""Runs of letters as rows of an embedding table. A look-up costs no arithmetic, so it is cheap memory."""

import torch
from torch import Tensor

_MODULUS = 2**31 - 1


def hash_runs(windows: Tensor, lengths: tuple[int, ...], buckets: int, seed: int) -> Tensor:
    """A bucket for the first n letters of each window, for each n in `lengths`.

    windows: [..., longest] letter numbers -> [..., len(lengths)]
    """
    weights = [pow(48_271, 100 * seed + place + 2, _MODULUS) for place in range(windows.size(-1))]
    sums = (windows * torch.tensor(weights, device=windows.device)).cumsum(-1)
    return sums[..., [length - 1 for length in lengths]] % buckets
