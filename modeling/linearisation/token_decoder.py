"""What ConvS2S, BSO and LinLSTM share: they write tokens, and a search holds them to the bag."""

from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import GenerationMixin

from hf_kavya.modeling.linearisation.bag import Bag
from hf_kavya.modeling.linearisation.base import BagModel
from hf_kavya.modeling.linearisation.configuration import TokenDecoderConfig
from hf_kavya.modeling.search import Beams, Selector, beam_search, best_possible, unused_before

# Few enough that their logits stay in the processor's cache.
_STATES_AT_ONCE = 128


@dataclass
class DecoderCache:
    """What a decoder remembers of the tokens so far. Each tensor has a row for each beam of each input."""

    tensors: dict[str, Tensor] = field(default_factory=dict)
    length: int = 0
    is_compileable = False

    def reorder_cache(self, rows: Tensor) -> None:
        self.tensors = {name: tensor.index_select(0, rows) for name, tensor in self.tensors.items()}

    def get_seq_length(self, layer_idx: int = 0) -> int:
        return self.length


@dataclass
class Source:
    """An encoded input. It serves any number of decoder rows for each of its own."""

    memory: Tensor  # [batch, tokens, size]
    mask: Tensor  # [batch, tokens]


@dataclass
class StepScores:
    """For each step of given orders, [batch, orders, steps], and 0 at padding."""

    chosen: Tensor
    # The mean over all the tokens that compete, which is what label smoothing adds. Without smoothing it may be 0.
    uniform: Tensor
    states: Tensor


class TokenDecoder(BagModel, GenerationMixin):
    config: TokenDecoderConfig

    def __init__(self, config: TokenDecoderConfig) -> None:
        super().__init__(config)
        self.output_bias = nn.Embedding(config.vocab_size, 1)

    def encode(self, input_ids: Tensor) -> Source | None:
        return None

    def decode(self, tokens: Tensor, source: Source | None, cache: DecoderCache) -> Tensor:
        """[rows, new tokens] -> [rows, new tokens, embedding]. The cache is brought up to date."""
        raise NotImplementedError

    def logits(self, states: Tensor) -> Tensor:
        return functional.linear(states, *self._output_layer())

    @torch.no_grad()
    def search(self, input_ids: Tensor, beams: int | None = None) -> Beams:
        """The best orders of each bag's words, which count from 1."""
        bag = Bag(input_ids, self.config)
        found = self.search_tokens(bag, beams or self.config.beams, best_possible)
        return Beams(bag.word_order(found.orders), found.scores)

    @torch.no_grad()
    def search_tokens(self, bag: Bag, beams: int, select: Selector | None = None) -> Beams:
        return beam_search(_Stepper(self, bag), bag.mask, beams, select)

    def step_scores(self, bag: Bag, orders: Tensor) -> StepScores:
        """Teacher-forced log-probabilities of orders of items, [batch, orders, steps], which may stop short."""
        previous = functional.pad(orders[..., :-1], (1, 0))
        tokens = bag.take(bag.input_ids, previous).flatten(0, 1)
        states = self.decode(tokens, self.encode(bag.input_ids), DecoderCache()).unflatten(0, orders.shape[:2])
        real = orders > 0
        if self.config.softmax == "bag":
            fitting = bag.fitting(previous.flatten(1), unused_before(orders, bag.mask).flatten(1, 2))
            logits = _item_logits(states.flatten(1, 2), *self._output_layer(bag.input_ids))
            scores, shares = _within_bag(logits, fitting, bag)
            chosen = scores.gather(2, orders.flatten(1)[..., None]).view_as(orders)
            uniform = ((scores * shares).sum(-1) / shares.sum(-1).clamp(min=1)).view_as(orders)
        else:
            scores = self.logits(states[real]).log_softmax(-1)
            picked = scores.gather(1, bag.take(bag.input_ids, orders)[real][:, None])[:, 0]
            mean = scores.mean(-1) if self.config.label_smoothing else torch.zeros_like(picked)
            chosen, uniform = (
                torch.zeros_like(orders, dtype=torch.float).masked_scatter(real, values.float())
                for values in (picked, mean)
            )
        return StepScores(chosen * real, uniform * real, states)

    def likelihood_loss(self, bag: Bag, order: Tensor) -> Tensor:
        """For each token of `order`, which is [batch, words]."""
        items = bag.token_order(order[:, None])
        scores, smoothing = self.step_scores(bag, items), self.config.label_smoothing
        return -((1 - smoothing) * scores.chosen + smoothing * scores.uniform).sum() / (items > 0).sum()

    def search_bonus(self, states: Tensor, bag: Bag) -> Tensor | float:
        """What a search adds to each item's log-probability."""
        return 0.0

    def _output_layer(self, tokens: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The weights and biases of these tokens, or of all. The weights are the input embeddings."""
        tokens = torch.arange(self.config.vocab_size, device=self.device) if tokens is None else tokens
        return self.embeddings(tokens) * self.config.embedding_size**-0.5, self.output_bias(tokens)[..., 0]

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False


def _item_logits(states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """[batch, queries, embedding] -> the logits of each row's own tokens, [batch, queries, items]"""
    return (states @ weight.mT).float() + bias[:, None]


def _within_bag(logits: Tensor, fitting: Tensor, bag: Bag) -> tuple[Tensor, Tensor]:
    """Log-probabilities among the different tokens that fit, and the share of its token that each item is."""
    shares = fitting / (fitting.float() @ bag.same_token).float().clamp(min=1)
    weighted = (logits + shares.log()).masked_fill(~fitting, torch.finfo(logits.dtype).min)
    return (logits - weighted.logsumexp(-1, keepdim=True)).masked_fill(~fitting, 0.0), shares


def _log_normalisers(states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """The `logsumexp` of each state's logits, by way of `log_softmax`, whose fused kernel is quicker."""
    # Any token would do. A likely one loses least to rounding.
    token = int(bias.argmax())
    parts = (functional.linear(part, weight, bias) for part in states.split(_STATES_AT_ONCE))
    return torch.cat([logits[:, token].float() - logits.log_softmax(-1)[:, token] for logits in parts])


class _Stepper:
    def __init__(self, model: TokenDecoder, bag: Bag) -> None:
        self._model, self._bag = model, bag
        self._source, self._cache = model.encode(bag.input_ids), DecoderCache()
        self._weight, self._bias = model._output_layer(bag.input_ids)
        self._vocabulary = model._output_layer() if model.config.softmax == "vocabulary" else None
        self._beams = 1

    def step(self, previous: Tensor, unused: Tensor) -> Tensor:
        bag, self._beams = self._bag, previous.size(1)
        rows = self._model.decode(bag.take(bag.input_ids, previous).view(-1, 1), self._source, self._cache)[:, 0]
        states = rows.unflatten(0, previous.shape)
        logits = _item_logits(states, self._weight, self._bias)
        if self._vocabulary:
            self._vocabulary = self._vocabulary[0].to(rows.dtype), self._vocabulary[1].to(rows.dtype)
            scores = logits - _log_normalisers(rows, *self._vocabulary).view(*previous.shape, 1)
        else:
            scores, _ = _within_bag(logits, bag.fitting(previous, unused), bag)
        return (scores + self._model.search_bonus(states, bag)).masked_fill(~bag.choices(previous, unused), -torch.inf)

    def reorder(self, parents: Tensor) -> None:
        first_rows = self._beams * torch.arange(len(parents), device=parents.device)
        self._cache.reorder_cache((first_rows[:, None] + parents).flatten())
