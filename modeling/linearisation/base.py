"""What the linearisers share as transformers models."""

from torch import nn
from transformers import PreTrainedModel
from transformers import initialization as init

from hf_kavya.modeling.linearisation.configuration import BagConfig
from hf_kavya.modeling.linearisation.embeddings import MetaEmbeddings, make_embeddings


class BagModel(PreTrainedModel):
    def __init__(self, config: BagConfig) -> None:
        super().__init__(config)
        self.embeddings = make_embeddings(config)
        self.dropout = nn.Dropout(config.dropout)

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.Linear):
            init.normal_(module.weight, std=module.in_features**-0.5)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.3)
        elif isinstance(module, MetaEmbeddings):
            init.normal_(module.pretrained)
