"""A verse's metre, through `vidyut.chandas` and our table of patterns (G heavy, L light, . either)."""

from functools import cache
from pathlib import Path

from vidyut.chandas import Chandas

from hf_kavya.text.alphabet import BREAK, letters_of
from hf_kavya.text.printed_line import count_syllables

_TABLE = Path(__file__).with_name("metres.tsv")


def metre_of(marked: str) -> str | None:
    """The metre's name in SLP1, or None if the verse is in no metre of the table."""
    chandas, half_verse_lengths = _load()
    halves = [letters_of(half).replace("L", "l").replace("~", "M") for half in marked.split(BREAK)]
    name = chandas.classify("\n".join(halves)).padya
    # The library also takes any start of a pattern for the metre.
    syllables = count_syllables(marked)
    return name if any(syllables % length == 0 for length in half_verse_lengths.get(name, ())) else None


@cache
def _load() -> tuple[Chandas, dict[str, list[int]]]:
    lengths: dict[str, list[int]] = {}
    for line in _TABLE.read_text(encoding="ascii").splitlines():
        name, _, pattern = line.split("\t")
        lengths.setdefault(name, []).append(len(pattern) - 1 if "/" in pattern else 2 * len(pattern))
    return Chandas(str(_TABLE)), lengths
