"""LinLSTM (Schmaltz et al. 2016): a language model, searched within the bag."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import initialization as init
from transformers.modeling_outputs import CausalLMOutputWithPast

from hf_kavya.modeling.linearisation.bag import Bag
from hf_kavya.modeling.linearisation.configuration import LinLstmConfig
from hf_kavya.modeling.linearisation.lstm import CachedLstm
from hf_kavya.modeling.linearisation.token_decoder import DecoderCache, Source, TokenDecoder


class LinLstmModel(TokenDecoder):
    config: LinLstmConfig
    config_class = LinLstmConfig
    log_unigrams: Tensor

    def __init__(self, config: LinLstmConfig) -> None:
        super().__init__(config)
        self.recurrence = CachedLstm(config)
        self.output = nn.Sequential(
            nn.LayerNorm(config.hidden_size), nn.Linear(config.hidden_size, config.embedding_size)
        )
        self.register_buffer("log_unigrams", torch.zeros(config.vocab_size))
        self.post_init()

    def forward(
        self, input_ids: Tensor, cache: DecoderCache | None = None, order: Tensor | None = None, **unused: Any
    ) -> CausalLMOutputWithPast:
        """The logits after `input_ids`, or the loss of its words in `order`: [batch, words], counting from 1."""
        if order is not None:
            return CausalLMOutputWithPast(self.likelihood_loss(Bag(input_ids, self.config), order))
        cache = cache or DecoderCache()
        logits = self.logits(self.decode(input_ids, None, cache))
        return CausalLMOutputWithPast(logits=logits, cache=cache)  # type: ignore[arg-type]

    def decode(self, tokens: Tensor, source: Source | None, cache: DecoderCache) -> Tensor:
        return self.output(self.dropout(self.recurrence(self.dropout(self.embeddings(tokens)), cache)))

    @torch.no_grad()
    def count_unigrams(self, counts: Tensor) -> None:
        """Set the unigram model from each token's count in the training text, and start predictions from it."""
        self.log_unigrams.copy_(((counts + 1) / (counts + 1).sum()).log())
        self.output_bias.weight.copy_(self.log_unigrams[:, None])

    def search_bonus(self, states: Tensor, bag: Bag) -> Tensor:
        """The future cost: a beam gains nothing by putting the rare words off."""
        return -self.log_unigrams[bag.input_ids][:, None]

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self:
            init.zeros_(self.log_unigrams)
