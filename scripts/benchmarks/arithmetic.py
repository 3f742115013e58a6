"""How near the bulk job comes to the machine's matrix throughput."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

import hf_kavya
from benchmarks.timing import Figure, seconds
from hf_kavya.text.lines import open_lines

_VERSES, _MATRIX_SIZE, _PRODUCTS = 2_000, 2_048, 5


class _Counted(torch.overrides.TorchFunctionMode):
    """Operations in linear layers, LSTMs and batched products, by precision. torch's own counter misses LSTMs."""

    def __init__(self) -> None:
        super().__init__()
        self.operations: Counter[torch.dtype] = Counter()

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **kwargs or {})
        if function in (nn.functional.linear, Tensor.matmul):
            self.operations[result.dtype] += 2 * result.numel() * args[0].size(-1)
        elif function is torch.lstm:
            self.operations[result[0].dtype] += 2 * args[0][..., 0].numel() * sum(map(Tensor.numel, args[2]))
        return result


def share_of_peak(path: Path, model: Path) -> Iterator[Figure]:
    job = partial(hf_kavya.load(model), list(islice(open_lines(path), _VERSES)))
    taken = seconds(job)
    with _Counted() as counted:
        job()
    least = 0.0
    for dtype, operations in counted.operations.items():
        peak = _peak(dtype)
        least += operations / peak
        beside = Figure("large matrix products", peak / 1e9, "GFLOP/s")
        yield Figure(
            f"anvaya, work in {str(dtype).removeprefix('torch.')}", operations / taken / 1e9, "GFLOP/s", beside
        )
    yield Figure("anvaya, share of the matrix throughput", 100 * least / taken, "%")


def _peak(dtype: torch.dtype) -> float:
    """Operations a second, by the quicker of torch's two libraries. A convolution is how oneDNN is reached."""
    matrix = torch.randn(_MATRIX_SIZE, _MATRIX_SIZE, dtype=dtype)
    image = matrix.view(1, 64, -1, _MATRIX_SIZE).permute(0, 3, 1, 2)
    ways = partial(torch.mm, matrix, matrix), partial(torch.conv2d, image, matrix[..., None, None])
    return 2 * _MATRIX_SIZE**3 / min(seconds(way) for way in ways for _ in range(_PRODUCTS))
