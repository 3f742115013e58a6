"""The sequence-level losses."""

from torch import Tensor
from torch.nn import functional

MARGIN = 1.0


def risk(scores: Tensor, costs: Tensor) -> Tensor:
    """Each row's expected cost, with probabilities renormalised over its candidates: [batch, candidates] -> [batch]"""
    return (scores.softmax(-1) * costs).sum(-1)


def margin_loss(gold_scores: Tensor, rival_scores: Tensor, costs: Tensor) -> Tensor:
    """How far each gold prefix is from beating its rival by the margin, times the cost of that mistake."""
    return costs * functional.relu(MARGIN - gold_scores + rival_scores)
