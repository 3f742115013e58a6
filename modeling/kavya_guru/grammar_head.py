"""A classifier for each grammatical feature."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hf_kavya.modeling.padding import IGNORED


class GrammarHead(nn.Module):
    """Class 0 of each feature says that the word does not have it."""

    def __init__(self, hidden_size: int, features: dict[str, list[str]]) -> None:
        super().__init__()
        # Sorted, because a config file does not keep the order of its keys.
        self.names = sorted(features)
        self.sizes = [len(features[name]) + 1 for name in self.names]
        self.classifier = nn.Linear(hidden_size, sum(self.sizes))

    def forward(self, states: Tensor) -> dict[str, Tensor]:
        return dict(zip(self.names, self.classifier(states).float().split(self.sizes, -1), strict=True))

    def loss(self, states: Tensor, labels: Tensor) -> Tensor:
        """Summed over the labelled places. labels: [batch, places, features]"""
        labelled = labels[..., 0] != IGNORED
        logits, truths = self(states[labelled]).values(), labels[labelled].unbind(-1)
        losses = [functional.cross_entropy(x, y, reduction="sum") for x, y in zip(logits, truths, strict=True)]
        return torch.stack(losses).sum()
