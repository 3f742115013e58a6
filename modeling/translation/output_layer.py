"""One language's part of the frozen output matrix, without the columns that only pad it."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from hf_kavya.precision import in_autocast_type

# Matrix kernels work on whole blocks of columns.
_BLOCK = 8
# A sample of the rows gives their usual width. A wrong guess costs only time.
_SAMPLE_EVERY = 16


@dataclass
class OutputLayer:
    """The logits of `tokens` are `states @ projection @ weight.T + bias`."""

    tokens: Tensor
    projection: Tensor
    weight: Tensor
    bias: Tensor


def output_layer(table: Tensor, biases: Tensor, writable: Tensor) -> OutputLayer:
    tokens = writable.nonzero()[:, 0]
    projection, weight = _without_padding(table.detach().index_select(0, tokens))
    return OutputLayer(tokens, projection, in_autocast_type(weight), biases.index_select(0, tokens))


def _without_padding(weight: Tensor) -> tuple[Tensor, Tensor]:
    """A projection and a narrower matrix, such that `weight.T` is `projection @ narrow.T`.

    In a model wider than its vectors, rows end in zeros. The few that do not, like the end token's, get a column each.
    """
    identity = torch.eye(weight.size(1), dtype=weight.dtype, device=weight.device)
    width = int(weight[::_SAMPLE_EVERY].count_nonzero(1).median())
    wide = weight[:, width:].any(1).nonzero()[:, 0]
    spare = -(width + len(wide)) % _BLOCK
    if width + len(wide) + spare >= weight.size(1):
        return identity, weight
    narrow = functional.pad(weight[:, :width], (0, len(wide) + spare))
    narrow[wide, width + torch.arange(len(wide), device=weight.device)] = 1
    projection = torch.block_diag(identity[:width, :width], weight[wide, width:].T)
    return functional.pad(projection, (0, spare)), narrow
