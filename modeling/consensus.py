"""Minimum Bayes risk: of the orders in a beam, prefer the one that agrees most with the others."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from hf_kavya.modeling.search import Beams

# Chosen on validation data.
_TEMPERATURE = 2.0
_PAIR_WEIGHT = 3.0


@dataclass
class Ranking:
    orders: Tensor  # [batch, beams, steps], best first
    found: Tensor  # [batch, beams]: whether the beam holds an order
    pairs_right: Tensor  # [batch, beams]: the expected share of word pairs in the right order


def rank_by_consensus(beams: Beams, before: Tensor) -> Ranking:
    """`before[batch, i, j]` is the probability that item i comes anywhere before item j."""
    orders, places = beams.orders, before.size(1)
    real, found = orders > 0, beams.scores.isfinite()
    words = real[:, :1].sum(-1)

    # Neighbouring words are what BLEU counts.
    links = functional.pad(orders[..., :-1], (1, 0)) * places + orders
    weights = (beams.scores / _TEMPERATURE).softmax(-1)[..., None] * real
    votes = before.new_zeros(len(orders), places * places).scatter_add(1, links.flatten(1), weights.flatten(1))
    links_right = votes.gather(1, links.flatten(1)).view_as(links).sum(-1) / words

    # And all pairs are what τ counts.
    rows = torch.arange(len(orders), device=orders.device)[:, None, None, None]
    in_order = before[rows, orders[..., :, None], orders[..., None, :]] * real[..., None, :]
    pairs = words * (words - 1) / 2
    pairs_right = torch.where(pairs > 0, in_order.triu(1).sum((-1, -2)) / pairs, 1.0)

    utility = (links_right + _PAIR_WEIGHT * pairs_right).masked_fill(~found, -torch.inf)
    best = utility.argsort(dim=1, descending=True, stable=True)
    return Ranking(orders.take_along_dim(best[..., None], 1), found.gather(1, best), pairs_right.gather(1, best))
