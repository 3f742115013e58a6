"""The position-wise majority vote."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations


def majority_vote[Word: Hashable](outputs: Sequence[Sequence[Word]]) -> list[Word]:
    """At each position every output votes for its first word that is still unused, so the result is a permutation too.

    The outputs come best first, and the better one wins a tie.

    >>> majority_vote(["abc", "bac", "bca"])
    ['b', 'a', 'c']
    """
    unused, result = [list(output) for output in outputs], []
    while unused[0]:
        result.append(Counter(words[0] for words in unused).most_common(1)[0][0])
        for words in unused:
            words.remove(result[-1])
    return result


def agreement(order: Sequence[int], outputs: Sequence[Sequence[int]]) -> float:
    """The share of pairs that the outputs put as `order` does, on average."""
    pairs = set(combinations(order, 2))
    shared = sum(len(pairs.intersection(combinations(output, 2))) for output in outputs)
    return shared / (len(pairs) * len(outputs)) if pairs else 1.0


def places[Word: Hashable](words: Sequence[Word], reordered: Sequence[Word]) -> list[int]:
    """Where each of the `reordered` words stands in `words`. Like words keep their order."""
    waiting: dict[Word, list[int]] = {}
    for at in reversed(range(len(words))):
        waiting.setdefault(words[at], []).append(at)
    return [waiting[word].pop() for word in reordered]
