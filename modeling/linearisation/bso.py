"""Beam-search optimisation (Wiseman and Rush 2016), on an LSTM encoder-decoder with attention."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import initialization as init

from hf_kavya.modeling.linearisation.attention import attend_to_source
from hf_kavya.modeling.linearisation.bag import Bag
from hf_kavya.modeling.linearisation.configuration import BsoConfig
from hf_kavya.modeling.linearisation.losses import MARGIN, margin_loss
from hf_kavya.modeling.linearisation.lstm import CachedLstm
from hf_kavya.modeling.linearisation.seq2seq import Seq2SeqLineariser, SourceEncoder
from hf_kavya.modeling.linearisation.token_decoder import DecoderCache, Source
from hf_kavya.modeling.recurrent import BidirectionalLayer, mirror_of
from hf_kavya.precision import in_autocast_type


class Encoder(SourceEncoder):
    def __init__(self, config: BsoConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.layers = nn.ModuleList(
            BidirectionalLayer(size if depth else config.embedding_size, size) for depth in range(config.encoder_layers)
        )
        self.norm = nn.LayerNorm(size)

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        """Each token's state beside its embedding: [batch, tokens, hidden + embedding]."""
        states = embedded = in_autocast_type(embedded)
        mirror = mirror_of(mask)
        for layer in self.layers:
            states = layer(states, mirror)
        return torch.cat([self.norm(states), embedded], -1) * mask[..., None]


class BsoModel(Seq2SeqLineariser):
    """Learns by likelihood first. Then it learns to keep the right order in its beam."""

    config: BsoConfig
    config_class = BsoConfig

    def __init__(self, config: BsoConfig) -> None:
        super().__init__(config)
        size, source_size = config.hidden_size, config.hidden_size + config.embedding_size
        self.encoder = Encoder(config)
        self.recurrence = CachedLstm(config)
        self.norm = nn.LayerNorm(size)
        self.query = nn.Linear(size, source_size)
        self.output = nn.Sequential(
            nn.Linear(size + source_size, size), nn.GELU(), self.dropout, nn.Linear(size, config.embedding_size)
        )
        # Added to all of a step's log-probabilities, so that scores need not sum to one. Only the margin trains it.
        self.offset = nn.Linear(config.embedding_size, 1, bias=False)
        self.post_init()

    def decode(self, tokens: Tensor, source: Source | None, cache: DecoderCache) -> Tensor:
        assert source is not None
        states = self.norm(self.recurrence(self.dropout(self.embeddings(tokens)), cache))
        context = attend_to_source(self.query(states), source.memory, source.memory, source.mask)
        return self.output(torch.cat([states, context], -1)) + context[..., self.config.hidden_size :]

    def search_bonus(self, states: Tensor, bag: Bag) -> Tensor:
        return self.offset(states).float()

    def violations(self, bag: Bag, order: Tensor) -> Tensor:
        """The prefixes that push `order` off the training beam: [batch, violations, steps] items, padded with 0."""
        select = GoldKeeper(bag.token_order(order[:, None])[:, 0])
        self.search_tokens(bag, self.config.training_beams, select)
        return select.rivals()

    def sequence_loss(self, bag: Bag, order: Tensor, candidates: Tensor, costs: Tensor) -> Tensor:
        """The margin loss between each violation and the gold prefix of its length, for each gold token."""
        orders = torch.cat([bag.token_order(order[:, None]), candidates], 1)
        steps = self.step_scores(bag, orders)
        totals = (steps.chosen + self.search_bonus(steps.states, bag)[..., 0] * (orders > 0)).cumsum(-1)
        gold = totals[:, 0].gather(1, ((candidates > 0).sum(-1) - 1).clamp(min=0))
        return margin_loss(gold, totals[:, 1:, -1], costs).sum() / (orders[:, 0] > 0).sum()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.offset:
            init.zeros_(self.offset.weight)


class GoldKeeper:
    """Chooses beams for training. Beam 0 follows the gold order, and the search restarts from it when it falls off."""

    def __init__(self, gold: Tensor) -> None:
        self._gold, self._rivals = gold, list[Tensor]()

    def __call__(self, totals: Tensor, orders: Tensor, beams: int) -> tuple[Tensor, Tensor]:
        step, size = orders.size(-1) - 1, totals.size(-1)
        gold, steps_left = self._gold[:, step, None], (self._gold[:, step:] > 0).sum(1, keepdim=True)
        totals = totals.flatten(1)
        gold_score = totals.gather(1, gold)
        scores, best = totals.scatter(1, gold, -torch.inf).topk(min(beams, totals.size(1)))
        # Gold must beat the last beam by the margin, and at the end it must beat the first.
        rank = torch.where(steps_left == 1, 0, beams - 1)
        rival_score = functional.pad(scores, (0, beams), value=-torch.inf).gather(1, rank)
        violated = (gold_score < rival_score + MARGIN) & (steps_left > 0)
        rival = functional.pad(best, (0, beams)).gather(1, rank)
        prefix = orders.take_along_dim((rival // size)[..., None], 1)[:, 0, 1:]
        padding = (0, self._gold.size(1) - step - 1)
        self._rivals.append(functional.pad(torch.cat([prefix, rival % size], 1) * violated, padding))
        scores = scores.masked_fill(violated, -torch.inf)
        return torch.cat([gold_score, scores[:, : beams - 1]], 1), torch.cat([gold, best[:, : beams - 1]], 1)

    def rivals(self) -> Tensor:
        rivals = torch.stack(self._rivals, 1)
        found = rivals.any(-1)
        first = (~found).byte().argsort(stable=True)[:, : max(1, int(found.sum(1).max()))]
        return rivals.take_along_dim(first[..., None], 1)
