"""LSTM pieces that several models use."""

import torch
from torch import Tensor, nn


class BidirectionalLayer(nn.Module):
    """Two one-way LSTMs. Packed sequences would also hide the padding, but lose the fast CPU kernel."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_size, hidden_size // 2, batch_first=True)
        self.backwards = nn.LSTM(input_size, hidden_size // 2, batch_first=True)

    def forward(self, states: Tensor, mirror: Tensor) -> Tensor:
        def reverse(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirror).view(rows.shape)

        return torch.cat([self.forwards(states)[0], reverse(self.backwards(reverse(states))[0])], -1)


def mirror_of(mask: Tensor) -> Tensor:
    """Flat indexes that reverse each row's tokens and leave its padding at the end."""
    rows, width = mask.shape
    places = torch.arange(width, device=mask.device)
    mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)
    return (mirrored + width * torch.arange(rows, device=mask.device)[:, None]).flatten()
