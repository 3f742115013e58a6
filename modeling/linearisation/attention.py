"""Dot-product attention. On a CPU, for a few dozen tokens, plain products beat the fused kernel several times over."""

from torch import Tensor


def attend(queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor | None) -> Tensor:
    """[..., queries, size] and [..., keys, size] -> [..., queries, size]"""
    scores = queries @ keys.mT * queries.size(-1) ** -0.5
    return (scores if visible is None else scores.masked_fill(~visible, -1e4)).softmax(-1) @ values


def attend_to_source(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """From [rows, steps, size] to a source, each row of which serves several rows of `queries`."""
    grouped = queries.reshape(len(keys), -1, queries.size(-1))
    return attend(grouped, keys, values, mask[:, None]).view(*queries.shape[:2], -1)
