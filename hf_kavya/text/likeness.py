"""How much a string of SLP1 sounds like Sanskrit. It tells the ASCII schemes apart, and English from all."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from math import log2
from pathlib import Path

from hf_kavya.text.alphabet import LETTERS, SPACE, canonical

# Row i, column j is the cost in bits, as a hex digit, of symbol j after symbol i.
# scripts/count_letter_pairs.py writes it from the DCS.
TABLE_FILE = Path(__file__).with_name("letter_pairs.txt")
_SYMBOLS = SPACE + LETTERS
_MOST_BITS = 15


def bits(slp1: str) -> int:
    """What the text costs to encode as Sanskrit. A foreign letter costs the most, twice."""
    costs = _costs()
    return sum(costs.get(pair, _MOST_BITS) for pair in pairwise(f" {canonical(slp1)} "))


def table_from(texts: Iterable[str]) -> str:
    counts = Counter(pair for text in texts for pair in pairwise(f" {text} "))
    rows = []
    for first in _SYMBOLS:
        total = sum(counts[first, second] for second in _SYMBOLS) + 2**_MOST_BITS // 100
        costs = [round(log2(total / (counts[first, second] + 0.01))) for second in _SYMBOLS]
        rows.append("".join(f"{min(cost, _MOST_BITS):x}" for cost in costs))
    return "\n".join(rows) + "\n"


@cache
def _costs() -> dict[tuple[str, str], int]:
    rows = TABLE_FILE.read_text(encoding="ascii").split()
    return {
        (first, second): int(digit, 16)
        for first, row in zip(_SYMBOLS, rows, strict=True)
        for second, digit in zip(_SYMBOLS, row, strict=True)
    }
