"""Hold `generate()` to a bag of words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import chain

import numpy as np
import torch
from transformers import LogitsProcessor

from hf_kavya.errors import KavyaError

Word = tuple[int, ...]
# One way to read the tokens so far: a bit for each word not yet begun, and the rest of the word that is under way.
Reading = tuple[int, Word]

# For a token that the bag needs and an earlier processor has ruled out.
_LOWEST_SCORE = -1e4


class BagOfWordsLogitsProcessor(LogitsProcessor):
    """Makes each output a permutation of its row's words, followed by the end token.

    `bags[row][word]` is a word's token ids. `prompt_length` counts the tokens before the first word: 1 for an
    encoder-decoder's start token, and the padded prompt's length for a causal model. It works with greedy search,
    sampling and beams. Allow `max_new_tokens=processor.longest`, or more.

    >>> bag = tokenizer([" sat", " the", " cat"]).input_ids
    >>> processor = BagOfWordsLogitsProcessor([bag], tokenizer.eos_token_id)
    >>> model.generate(prompt, logits_processor=[processor], max_new_tokens=processor.longest, num_beams=4)
    """

    def __init__(self, bags: Sequence[Sequence[Sequence[int]]], eos_token_id: int, prompt_length: int = 1) -> None:
        if not len(bags) or not all(len(bag) and all(map(len, bag)) for bag in bags):
            raise KavyaError("every bag needs at least one word, and every word at least one token")
        self._bags = list(map(_Bag, bags))
        if any(eos_token_id in word for bag in self._bags for word in bag.bits):
            raise KavyaError("a word holds the end token; tokenize the words with add_special_tokens=False")
        self._end, self._prompt_length = eos_token_id, prompt_length
        self.longest = 1 + max(sum(map(len, bag)) for bag in bags)
        self._last_step: dict[tuple[int, Word], set[Reading]] = {}

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.FloatTensor:
        beams, left_over = divmod(len(input_ids), len(self._bags))
        if left_over or input_ids.size(1) < self._prompt_length:
            raise KavyaError("give one bag for each input row, and the prompt's true length")
        # Beams are reordered between steps, so a row's state comes from its tokens. The last step only saves time.
        keys = [(at // beams, tuple(row)) for at, row in enumerate(input_ids[:, self._prompt_length :].tolist())]
        self._last_step = {key: self._readings(*key) for key in dict.fromkeys(keys)}
        # A row that has ended, or a beam that is already ruled out, gets the end token.
        allowed = [self._bags[key[0]].following(self._last_step[key]) or [self._end] for key in keys]
        rows = np.repeat(np.arange(len(allowed)), list(map(len, allowed)))
        places = torch.from_numpy(rows * scores.size(1) + np.fromiter(chain(*allowed), np.int64)).to(scores.device)
        masked = torch.full_like(scores, -torch.inf)
        return masked.put_(places, scores.take(places).clamp_(min=_LOWEST_SCORE))  # type: ignore[return-value]

    def _readings(self, row: int, tokens: Word) -> set[Reading]:
        bag, known = self._bags[row], self._last_step.get((row, tokens[:-1])) if tokens else None
        return reduce(bag.after, tokens, {bag.start}) if known is None else bag.after(known, tokens[-1])


class _Bag:
    """Each word has a bit, and like words are used lowest bit first, so that they make one reading."""

    def __init__(self, words: Sequence[Sequence[int]]) -> None:
        self.start: Reading = (1 << len(words)) - 1, ()
        self.bits: dict[Word, int] = defaultdict(int)
        for at, word in enumerate(words):
            self.bits[tuple(map(int, word))] |= 1 << at
        self._by_first: dict[int, list[tuple[int, Word]]] = {}
        for (first, *rest), bits in self.bits.items():
            self._by_first.setdefault(first, []).append((bits, tuple(rest)))
        self._first_bits = [(token, sum(bits for bits, _ in found)) for token, found in self._by_first.items()]

    def following(self, readings: set[Reading]) -> list[int]:
        """The tokens that may come next. Each leaves a reading that can be finished."""
        tokens: list[int] = []
        for waiting, rest in readings:
            tokens += rest[:1] or [token for token, bits in self._first_bits if waiting & bits]
        return tokens

    def after(self, readings: set[Reading], token: int) -> set[Reading]:
        found = set()
        for waiting, rest in readings:
            if not rest:
                for bits, remainder in self._by_first.get(token, ()):
                    if unused := waiting & bits:
                        found.add((waiting ^ (unused & -unused), remainder))
            elif rest[0] == token:
                found.add((waiting, rest[1:]))
        return found
