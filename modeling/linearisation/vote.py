"""The position-wise majority vote."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import TypeVar

Word = TypeVar("Word", bound=Hashable)


def majority_vote(outputs: Sequence[Sequence[Word]]) -> list[Word]:
    """At each position, the unused word that most outputs have there, so the result is a permutation too.

    The outputs come best first, and the better one wins a tie. If every word at a position is already used, the
    first unused word of the best output fills it.

    >>> majority_vote(["abc", "bac", "bca"])
    ['b', 'a', 'c']
    """
    unused, result = list(outputs[0]), []
    for column in zip(*outputs, strict=True):
        votes = Counter(word for word in column if word in unused)
        result.append(votes.most_common(1)[0][0] if votes else unused[0])
        unused.remove(result[-1])
    return result


def agreement(order: Sequence[int], outputs: Sequence[Sequence[int]]) -> float:
    """The share of pairs that the outputs put as `order` does, on average."""
    pairs = set(combinations(order, 2))
    shared = sum(len(pairs.intersection(combinations(output, 2))) for output in outputs)
    return shared / (len(pairs) * len(outputs)) if pairs else 1.0


def places(words: Sequence[Word], reordered: Sequence[Word]) -> list[int]:
    """Where each of the `reordered` words stands in `words`. Like words keep their order."""
    waiting: dict[Word, list[int]] = {}
    for at in reversed(range(len(words))):
        waiting.setdefault(words[at], []).append(at)
    return [waiting[word].pop() for word in reordered]
