"""The orderer: from split words in verse order to their grammar and their prose order."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.modeling.kavya_guru.grammar_head import GrammarHead
from hf_kavya.modeling.kavya_guru.pointer import Pairs, PointerDecoder
from hf_kavya.modeling.kavya_guru.word_encoder import Encoder, WordEmbedding, Words

_GRAMMAR_WEIGHT = 0.5


@dataclass
class Parse:
    words: Words
    states: Tensor  # [batch, places, hidden]
    head_logits: Tensor  # [batch, places, places]; a root's head is place 0


class Orderer(nn.Module):
    def __init__(self, config: KavyaGuruConfig) -> None:
        super().__init__()
        self.embedding = WordEmbedding(config)
        self.grammar_encoder = Encoder(config, config.grammar_layers)
        self.grammar = GrammarHead(config.hidden_size, config.features)
        self.dependent_and_head = nn.Linear(config.hidden_size, config.hidden_size)
        self.styles = nn.Embedding(len(config.styles), config.hidden_size)
        self.order_encoder = Encoder(config, config.order_layers)
        self.decoder = PointerDecoder(config)

    def parse(self, input_ids: Tensor) -> Parse:
        words = self.embedding(input_ids)
        states = self.grammar_encoder(words.states, words)
        dependent, head = self.dependent_and_head(states).chunk(2, -1)
        head_logits = (dependent @ head.mT).float() * head.size(-1) ** -0.5
        return Parse(words, states, head_logits.masked_fill(~words.mask[:, None, :], -torch.inf))

    def pairs(self, parse: Parse, style: int) -> Pairs:
        states = self.order_encoder(parse.states + 4 * self.styles.weight[style], parse.words)
        return self.decoder.pairs(states, parse.words, parse.head_logits.softmax(-1))

    def loss(
        self, parse: Parse, grammar_labels: Tensor | None, heads: Tensor | None, order: Tensor | None, style: int
    ) -> Tensor:
        """For each word, summed over whichever labels the batch has."""
        losses = []
        if grammar_labels is not None:
            losses.append(_GRAMMAR_WEIGHT * self.grammar.loss(parse.states[:, 1:], grammar_labels))
        if heads is not None:
            losses.append(functional.cross_entropy(parse.head_logits[:, 1:].mT, heads, reduction="sum"))
        if order is not None:
            losses.append(self.decoder.loss(self.pairs(parse, style), order, parse.words.mask))
        return torch.stack(losses).sum() / parse.words.mask[:, 1:].sum()
