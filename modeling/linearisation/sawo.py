"""SAWO, self-attention-based word ordering (Wang et al. 2018)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.utils import ModelOutput

from hf_kavya.modeling.linearisation.attention import attend
from hf_kavya.modeling.linearisation.bag import Bag
from hf_kavya.modeling.linearisation.base import BagModel
from hf_kavya.modeling.linearisation.configuration import SawoConfig
from hf_kavya.modeling.search import Beams, beam_search, unused_before

LstmState = tuple[Tensor, Tensor]


@dataclass
class SawoOutput(ModelOutput):
    loss: Tensor | None = None
    # [batch, steps, words + 1]: each step's choice among the unused words. Column 0 is the start.
    log_probabilities: Tensor | None = None


@dataclass
class Items:
    """A bag's words. Item 0 is the start."""

    vectors: Tensor  # [batch, items, 2 * embedding]
    keys: Tensor  # [batch, items, embedding]
    mask: Tensor  # [batch, items]
    first_state: LstmState


class SawoModel(BagModel):
    """Points at one unused word after another. It has no positions, so the order of its input cannot matter."""

    config: SawoConfig
    config_class = SawoConfig

    def __init__(self, config: SawoConfig) -> None:
        super().__init__(config)
        size = config.embedding_size
        self.compose = nn.Sequential(nn.Linear(2 * size, 2 * size), nn.GELU(), nn.Linear(2 * size, size))
        self.norm = nn.LayerNorm(size)
        self.attention_inputs = nn.Linear(size, 3 * size)
        self.start = nn.Embedding(1, 2 * size)
        self.first_state = nn.Linear(size, 2 * config.hidden_size)
        self.decoder = nn.LSTM(2 * size, config.hidden_size, batch_first=True)
        self.query = nn.Linear(config.hidden_size, size)
        self.key = nn.Linear(2 * size, size)
        self.score = nn.Linear(size, 1, bias=False)
        self.post_init()

    def forward(self, input_ids: Tensor, order: Tensor, attention_mask: Tensor | None = None) -> SawoOutput:
        """The likelihood of `order`, which is [batch, words], counts words from 1 and is padded with 0."""
        items = self.items(Bag(input_ids, self.config))
        previous = functional.pad(order[:, :-1], (1, 0))
        states, _ = self.decoder(self.dropout(items.vectors.take_along_dim(previous[..., None], 1)), items.first_state)
        unused = unused_before(order[:, None], items.mask)[:, 0]
        log_probabilities = self.choose(self.dropout(states), items, unused)
        loss = functional.nll_loss(log_probabilities.flatten(0, 1), order.flatten(), ignore_index=0)
        return SawoOutput(loss, log_probabilities)

    @torch.no_grad()
    def search(self, input_ids: Tensor, beams: int | None = None) -> Beams:
        """The best orders of each bag's words."""
        bag = Bag(input_ids, self.config)
        items = self.items(bag)
        return beam_search(_Stepper(self, items, bag.word_hashes), items.mask, beams or self.config.beams)

    def items(self, bag: Bag) -> Items:
        tokens = self.dropout(self.embeddings(bag.input_ids))
        numbers = torch.arange(1, int(bag.words.max()) + 1, device=tokens.device)
        real = numbers <= bag.words[:, None]
        member = ((bag.word_of[:, None] == numbers[:, None]) & bag.in_word[:, None]).to(tokens.dtype)
        # The last token holds the ending, which decides most of a word's place.
        mean, last = (
            member @ tokens / member.sum(-1, keepdim=True).clamp(min=1),
            member * bag.ends_word[:, None] @ tokens,
        )
        words = self.norm(last + self.compose(torch.cat([mean, last], -1)))
        heads = self.attention_inputs(words).unflatten(-1, (3, self.config.num_attention_heads, -1))
        query, key, value = heads.permute(2, 0, 3, 1, 4)
        attended = attend(query, key, value, real[:, None, None])
        vectors = torch.cat([words, attended.transpose(1, 2).flatten(2)], -1)
        vectors = torch.cat([self.start.weight.expand(len(vectors), 1, -1).to(vectors.dtype), vectors], 1)
        keys = self.key(self.dropout(vectors))
        hidden, cell = self.first_state((words * real[..., None]).sum(1) / bag.words[:, None])[None].chunk(2, -1)
        return Items(vectors.to(keys.dtype), keys, functional.pad(real, (1, 0)), (hidden.tanh(), cell.contiguous()))

    def choose(self, states: Tensor, items: Items, unused: Tensor) -> Tensor:
        """[batch, queries, hidden] -> log-probabilities of the unused items, [batch, queries, items]"""
        scores = self.score(functional.relu(self.query(states)[:, :, None] + items.keys[:, None])).squeeze(-1).float()
        return scores.masked_fill(~unused, torch.finfo(scores.dtype).min).log_softmax(-1)


class _Stepper:
    def __init__(self, model: SawoModel, items: Items, hashes: Tensor) -> None:
        self._model, self._items, self._state = model, items, items.first_state
        self._twins = (hashes[:, :, None] == hashes[:, None]).float()

    def step(self, previous: Tensor, unused: Tensor) -> Tensor:
        inputs = self._items.vectors.take_along_dim(previous[..., None], 1).flatten(0, 1)
        states, self._state = self._model.decoder(inputs[:, None], self._state)
        log_probabilities = self._model.choose(states.view(*previous.shape, -1), self._items, unused)
        # The first of several like words takes the probability of them all, so no two beams hold the same order.
        copies, waits = unused.float() @ self._twins, unused.float() @ self._twins.triu(1) > 0
        return (log_probabilities + copies.clamp(min=1).log()).masked_fill(waits, -torch.inf)

    def reorder(self, parents: Tensor) -> None:
        hidden, cell = (
            part.view(len(parents), -1, part.size(-1)).take_along_dim(parents[..., None], 1).flatten(0, 1)[None]
            for part in self._state
        )
        self._state = hidden, cell
