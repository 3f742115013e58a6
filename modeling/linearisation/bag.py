"""A batch of bags of words, as the tokens of each and the rules for drawing them."""

from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional

from hf_kavya.errors import KavyaError
from hf_kavya.modeling.linearisation.configuration import END, PAD, BagConfig

# Any large odd number: hashes wrap around in 64 bits.
_HASH_BASE = 0x2545F4914F6CDD1D


class Bag:
    """Rows of `<s> tokens </s>`. An item is a place in a row, and words count from 1."""

    def __init__(self, input_ids: Tensor, config: BagConfig) -> None:
        self.input_ids = input_ids
        self.mask = input_ids != PAD
        self.ends_word = input_ids >= config.first_word_final_id
        self.words = self.ends_word.sum(1)
        if not self.words.all():
            raise KavyaError("a bag must hold at least one word")
        if error := refusal(int(self.mask.sum(1).max()), config):
            raise KavyaError(error)
        self.in_word = input_ids > END
        # <s> is word 0, and </s> follows the last word.
        self.word_of = self.ends_word.cumsum(1) - self.ends_word.long() + 1
        self.word_of[:, 0] = 0
        self._places = torch.arange(input_ids.size(1), device=input_ids.device)

    def token_order(self, word_orders: Tensor) -> Tensor:
        """[batch, orders, words] -> the items after <s>, [batch, orders, items - 1]. Both are padded with 0."""
        batch, orders, words = word_orders.shape
        ranks = word_orders.new_full((batch, orders, words + 2), words)
        ranks.scatter_(2, word_orders, self._places[:words].expand_as(word_orders))
        items = ranks.gather(2, self.word_of[:, None, 1:].expand(-1, orders, -1)).argsort(stable=True) + 1
        return items * self.mask[:, None, 1:]

    def word_order(self, token_orders: Tensor) -> Tensor:
        """The reverse of `token_order`."""
        words = self.take(self.word_of * self.ends_word, token_orders)
        return words.gather(2, (words == 0).byte().argsort(stable=True))[..., : int(self.words.max())]

    def rearranged(self, word_orders: Tensor) -> Tensor:
        """The input ids of each order, [batch * orders, items]."""
        items = self.token_order(word_orders)
        return (self.take(self.input_ids, functional.pad(items, (1, 0))) * self.mask[:, None]).flatten(0, 1)

    @staticmethod
    def take(values: Tensor, items: Tensor) -> Tensor:
        """`values[row, item]` for items of any shape [batch, ...]."""
        return values.gather(1, items.flatten(1)).view_as(items)

    def choices(self, previous: Tensor, unused: Tensor) -> Tensor:
        """The items that a search may take next: [batch, beams] and [batch, beams, items] -> the latter's shape."""
        mid_word = self.take(self.in_word & ~self.ends_word, previous)[..., None]
        # Of two like words the first goes first, so no two beams hold the same order.
        waits = unused.float() @ self._earlier_twins > 0
        return torch.where(mid_word, self._places == previous[..., None] + 1, self.fitting(previous, unused) & ~waits)

    def fitting(self, previous: Tensor, unused: Tensor) -> Tensor:
        """The items whose token could come next, in any unused word that begins as the current one does."""
        before, through = self._spellings
        so_far = self.take(through * ~self.ends_word, previous)
        may_end = unused.sum(-1, keepdim=True) == 1
        return unused & (before[:, None] == so_far[..., None]) & (self.in_word[:, None] | may_end)

    @cached_property
    def same_token(self) -> Tensor:
        """[batch, items, items]"""
        return (self.input_ids[:, :, None] == self.input_ids[:, None]).float()

    @cached_property
    def word_hashes(self) -> Tensor:
        """[batch, words + 1]: equal for like words, and 0 for <s> and padding."""
        hashes = self.input_ids.new_zeros(len(self.words), int(self.words.max()) + 1)
        return hashes.scatter_add(1, self.word_of * self.ends_word, self._spellings[1] * self.ends_word)

    @cached_property
    def _spellings(self) -> tuple[Tensor, Tensor]:
        """For each item, a hash of its word's tokens before it, and another up to and with it."""
        follows_word = functional.pad((self.ends_word | ~self.in_word)[:, :-1], (1, 0), value=True)
        word_start = (self._places * follows_word).cummax(1).values
        powers = torch.full_like(self._places, _HASH_BASE).cumprod(0)
        terms = self.input_ids * self.in_word * powers[self._places - word_start]
        earlier = terms.cumsum(1) - terms
        before = earlier - earlier.gather(1, word_start)
        return before, before + terms

    @cached_property
    def _earlier_twins(self) -> Tensor:
        """[batch, i, j]: whether item i is in an earlier copy of item j's word."""
        hashes = self.word_hashes.gather(1, self.word_of * self.in_word)
        earlier = self.word_of[:, :, None] < self.word_of[:, None]
        return ((hashes[:, :, None] == hashes[:, None]) & earlier & self.in_word[:, None]).float()


def refusal(tokens: int, config: BagConfig) -> str | None:
    most = config.max_position_embeddings
    return f"the words make {tokens} tokens, and this model takes {most} at most" if tokens > most else None
