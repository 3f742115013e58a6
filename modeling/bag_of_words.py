"""Hold `generate()` to a bag of words."""

from collections import Counter
from collections.abc import Sequence

import torch
from transformers import LogitsProcessor

from hf_kavya.errors import KavyaError

Word = tuple[int, ...]
# One way to read the tokens so far: the words not yet begun, and the rest of the word that is under way.
Reading = tuple[tuple[int, ...], Word]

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
        self._bags = [Counter(tuple(map(int, word)) for word in bag) for bag in bags]
        if any(eos_token_id in word for bag in self._bags for word in bag):
            raise KavyaError("a word holds the end token; tokenize the words with add_special_tokens=False")
        self._end, self._prompt_length = eos_token_id, prompt_length
        self.longest = 1 + max(sum(map(len, bag)) for bag in bags)
        self._last_step: dict[tuple[int, Word], dict[int, set[Reading]]] = {}

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.FloatTensor:
        beams, left_over = divmod(len(input_ids), len(self._bags))
        if left_over or input_ids.size(1) < self._prompt_length:
            raise KavyaError("give one bag for each input row, and the prompt's true length")
        # Beams are reordered between steps, so a row's state comes from its tokens. The last step only saves time.
        keys = [(at // beams, tuple(row)) for at, row in enumerate(input_ids[:, self._prompt_length :].tolist())]
        self._last_step = {key: self._continuations(*key) for key in dict.fromkeys(keys)}
        # A row that has ended, or a beam that is already ruled out, gets the end token.
        allowed = [(at, token) for at, key in enumerate(keys) for token in self._last_step[key] or [self._end]]
        rows, tokens = torch.tensor(allowed, device=scores.device).T
        masked = torch.full_like(scores, -torch.inf)
        masked[rows, tokens] = scores[rows, tokens].clamp(min=_LOWEST_SCORE)
        return masked  # type: ignore[return-value]

    def _continuations(self, row: int, tokens: Word) -> dict[int, set[Reading]]:
        """The tokens that may follow, each with the readings that it leaves. Each reading can be finished."""
        bag, known = self._bags[row], self._last_step.get((row, tokens[:-1])) if tokens else None
        following = _advance(bag, {(tuple(bag.values()), ())}) if known is None else known
        for token in tokens if known is None else tokens[-1:]:
            following = _advance(bag, following.get(token, set()))
        return following


def _advance(bag: Counter[Word], readings: set[Reading]) -> dict[int, set[Reading]]:
    following: dict[int, set[Reading]] = {}
    for waiting, rest in readings:
        if rest:
            following.setdefault(rest[0], set()).add((waiting, rest[1:]))
            continue
        for at, (word, count) in enumerate(zip(bag, waiting, strict=True)):
            if count:
                following.setdefault(word[0], set()).add(((*waiting[:at], count - 1, *waiting[at + 1 :]), word[1:]))
    return following
