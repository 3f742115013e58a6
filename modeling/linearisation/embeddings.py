"""Token embeddings: learnt from scratch, or dynamic meta-embeddings (Kiela et al. 2018)."""

import torch
from torch import Tensor, nn

from hf_kavya.modeling.linearisation.configuration import BagConfig


class MetaEmbeddings(nn.Module):
    """Projects each of a token's pretrained vectors, and mixes them with weights that it learns to give them."""

    def __init__(self, config: BagConfig) -> None:
        super().__init__()
        shape = (config.vocab_size, config.pretrained_tables, config.pretrained_size)
        self.pretrained = nn.Parameter(torch.empty(shape), requires_grad=False)
        self.projections = nn.ModuleList(
            nn.Linear(config.pretrained_size, config.embedding_size) for _ in range(config.pretrained_tables)
        )
        self.attention = nn.Linear(config.embedding_size, 1, bias=False)

    def forward(self, input_ids: Tensor) -> Tensor:
        projected = self._project(input_ids)
        return (self.attention(projected).softmax(-2) * projected).sum(-2)

    def mixture(self, input_ids: Tensor) -> Tensor:
        """The weight of each pretrained table, [..., tables]."""
        return self.attention(self._project(input_ids)).squeeze(-1).softmax(-1)

    def _project(self, input_ids: Tensor) -> Tensor:
        vectors = self.pretrained.detach()[input_ids].unbind(-2)
        return torch.stack([project(vector) for project, vector in zip(self.projections, vectors, strict=True)], -2)


def make_embeddings(config: BagConfig) -> nn.Module:
    return (
        MetaEmbeddings(config) if config.pretrained_tables else nn.Embedding(config.vocab_size, config.embedding_size)
    )
