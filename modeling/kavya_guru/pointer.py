"""The decoder, which points at one unused word after another."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.modeling.kavya_guru.word_encoder import RELATIONS, Words


@dataclass
class Pairs:
    """All that the decoder reads. In [batch, i, j, ...] the candidate for the next word is j."""

    states: Tensor  # [batch, places, hidden]
    keys: Tensor  # [batch, pair, places]
    follows: Tensor  # [batch, i, j, pair]: j comes straight after i
    waits: Tensor  # [batch, i, j, pair]: j comes while i is still unused
    before: Tensor  # [batch, i, j]: the logit that i comes anywhere before j
    leads: Tensor  # [batch, i, j]: the log-probability that j comes anywhere before i


class PointerDecoder(nn.Module):
    def __init__(self, config: KavyaGuruConfig) -> None:
        super().__init__()
        size, pair = config.hidden_size, config.pair_size
        self.sides = nn.Linear(size, 5 * pair)
        self.relations = nn.Embedding(RELATIONS, pair)
        self.arcs = nn.Linear(2, pair, bias=False)
        self.follows = nn.Linear(pair, pair, bias=False)
        self.waits = nn.Linear(pair, pair, bias=False)
        self.before = nn.Linear(pair, 1, bias=False)
        self.history = nn.LSTM(size, size, batch_first=True)
        self.query = nn.Linear(size, 2 * pair)
        self.key = nn.Linear(size, pair, bias=False)
        self.score = nn.Linear(pair, 1, bias=False)

    def pairs(self, states: Tensor, words: Words, arcs: Tensor) -> Pairs:
        """`arcs[batch, i, j]` is the probability that j is the head of i."""
        first, second, left, right, candidate = self.sides(states).chunk(5, -1)
        # The product lets a unit test for agreement between two words.
        hidden = torch.addcmul(first[:, :, None] + second[:, None], left[:, :, None], right[:, None])
        hidden = hidden + self.arcs(torch.stack([arcs, arcs.mT], -1))
        hidden = (hidden + 4 * self.relations.weight.to(hidden.dtype)[words.relations]).relu()
        before = self.before(hidden)[..., 0].float()
        before = before - before.mT
        follows = self.follows(hidden) + candidate[:, None]
        return Pairs(states, self.key(states).mT, follows, self.waits(hidden), before, functional.logsigmoid(-before))

    def next_word(self, pairs: Pairs, history: Tensor, previous: Tensor, unused: Tensor) -> Tensor:
        """Log-probabilities [batch, n, places]. The n rows are steps in training and beams in a search.

        history: [batch, n, hidden]; previous: [batch, n]; unused: [batch, n, places]
        """
        batch, places = unused.size(0), unused.size(2)
        shift, query = self.query(history).chunk(2, -1)
        follows = functional.one_hot(previous, places).to(pairs.follows.dtype) @ pairs.follows.flatten(2)
        waits = (0.25 * unused.to(pairs.waits.dtype)) @ pairs.waits.flatten(2)
        hidden = ((follows + waits).view(batch, -1, places, shift.size(-1)) + shift[:, :, None]).relu()
        logits = self.score(hidden)[..., 0].float() + (query @ pairs.keys).float() / 8
        logits = logits + 0.25 * (unused.float() @ pairs.leads).float()
        # Not -inf, so that a row with nothing left stays finite.
        return logits.masked_fill(~unused, -1e9).log_softmax(-1)

    def log_likelihood(self, pairs: Pairs, order: Tensor, mask: Tensor) -> Tensor:
        """Of each row's order. order: [batch, words], the places in prose order, padded with 0."""
        previous = functional.pad(order[:, :-1], (1, 0))
        history, _ = self.history(pairs.states.take_along_dim(previous[..., None], 1))
        steps = torch.arange(order.size(1), device=order.device)
        unused = _ranks(order, mask)[:, None, :] >= steps[:, None]
        chosen = self.next_word(pairs, history, previous, unused).gather(2, order[..., None])[..., 0]
        return (chosen * (order > 0)).sum(1)

    def loss(self, pairs: Pairs, order: Tensor, mask: Tensor) -> Tensor:
        """Summed over words: the order as a sequence, and as a set of pairs."""
        ranks = _ranks(order, mask)
        in_order = (ranks[:, :, None] < ranks[:, None, :]) & (ranks[:, :, None] >= 0)
        pairwise = (pairs.leads.mT * in_order).sum((1, 2)) / (order > 0).sum(1)
        return -(self.log_likelihood(pairs, order, mask) + 2 * pairwise).sum()


def _ranks(order: Tensor, mask: Tensor) -> Tensor:
    """The step at which each place is chosen, and -1 for place 0 and for padding."""
    steps = torch.arange(order.size(1), device=order.device).expand_as(order)
    return torch.full_like(mask, -1, dtype=torch.long).scatter(1, order, steps.masked_fill(order == 0, -1))


class PointerStepper:
    """The decoder's state during a search."""

    def __init__(self, decoder: PointerDecoder, pairs: Pairs) -> None:
        self._decoder, self._pairs = decoder, pairs
        self._rows = torch.arange(len(pairs.states), device=pairs.states.device)[:, None]
        input_weight, self._hidden_weight, input_bias, hidden_bias = decoder.history.parameters()
        # Every beam reads the same words, so their share of the LSTM's gates is worked out once.
        self._inputs = functional.linear(pairs.states, input_weight, input_bias + hidden_bias)
        self._hidden = self._cell = torch.zeros_like(pairs.states[:, :1])

    def step(self, previous: Tensor, unused: Tensor) -> Tensor:
        gates = self._inputs[self._rows, previous] + functional.linear(self._hidden, self._hidden_weight)
        admit, keep, candidate, emit = gates.chunk(4, -1)
        self._cell = keep.sigmoid() * self._cell + admit.sigmoid() * candidate.tanh()
        self._hidden = emit.sigmoid() * self._cell.tanh()
        return self._decoder.next_word(self._pairs, self._hidden, previous, unused)

    def reorder(self, parents: Tensor) -> None:
        self._hidden, self._cell = self._hidden[self._rows, parents], self._cell[self._rows, parents]
