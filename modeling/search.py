"""Beam search over the orders of a set of items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional

# The scores of all continuations [batch, beams, items], the orders so far and the beam size -> as `topk` would give.
Selector = Callable[[Tensor, Tensor, int], tuple[Tensor, Tensor]]


class Stepper(Protocol):
    """A decoder part of the way through a search."""

    def step(self, previous: Tensor, unused: Tensor) -> Tensor:
        """Log-probabilities of the next item: [batch, beams] and [batch, beams, items] -> the latter's shape."""

    def reorder(self, parents: Tensor) -> None:
        """Beam k now continues beam `parents[batch, k]`."""


@dataclass
class Beams:
    """Best first. A row with too few orders to fill its beams scores the rest -inf."""

    orders: Tensor  # [batch, beams, steps], padded with 0
    scores: Tensor  # [batch, beams]


def beam_search(stepper: Stepper, items: Tensor, beams: int, select: Selector | None = None) -> Beams:
    """Each order uses every item of its row once. `items` is a [batch, items] mask; item 0 is the start."""
    batch, size = items.shape
    rows = torch.arange(batch, device=items.device)[:, None]
    unused = items[:, None, :].clone()
    unused[..., 0] = False
    orders = torch.zeros(batch, 1, 1, dtype=torch.long, device=items.device)
    scores = torch.zeros(batch, 1, device=items.device)
    for _ in range(int(unused.sum(-1).max())):
        log_probabilities = stepper.step(orders[..., -1], unused).masked_fill(~unused, -torch.inf)
        # A finished order waits for the longer ones, at no cost.
        log_probabilities[..., 0].masked_fill_(~unused.any(-1), 0.0)
        scores, best = (select or _best)(scores[..., None] + log_probabilities, orders, beams)
        parents, chosen = best // size, (best % size)[..., None]
        orders = torch.cat([orders[rows, parents], chosen], -1)
        unused = unused[rows, parents].scatter(2, chosen, False)
        stepper.reorder(parents)
    return Beams(orders[..., 1:], scores)


def unused_before(orders: Tensor, items: Tensor) -> Tensor:
    """The items still unused at each step of given orders: [batch, orders, steps] -> [batch, orders, steps, items]"""
    taken = functional.one_hot(orders, items.size(1))
    unused = items[:, None, None] & (taken.cumsum(2) == taken)
    unused[..., 0] = False
    return unused


def _best(totals: Tensor, orders: Tensor, beams: int) -> tuple[Tensor, Tensor]:
    scores, best = totals.flatten(1).topk(min(beams, totals[0].numel()))
    return scores, best


def best_possible(totals: Tensor, orders: Tensor, beams: int) -> tuple[Tensor, Tensor]:
    """The usual choice, less the beams that no row can fill. A wide search is spared most of its first steps' work."""
    return _best(totals, orders, min(beams, int((totals != -torch.inf).sum((1, 2)).max())))


class Ensemble:
    """Several decoders as one, by the mean of their log-probabilities."""

    def __init__(self, members: Sequence[Stepper]) -> None:
        self._members = members

    def step(self, previous: Tensor, unused: Tensor) -> Tensor:
        return torch.stack([member.step(previous, unused) for member in self._members]).mean(0).log_softmax(-1)

    def reorder(self, parents: Tensor) -> None:
        for member in self._members:
            member.reorder(parents)
