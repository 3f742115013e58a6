"""Recognise held-out verses in other editions, which differ in spelling and in the odd word."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from hf_kavya.text.alphabet import BREAK, canonical, letters_of
from hf_kavya.text.lines import open_lines
from hf_kavya.text.scripts import Scheme
from hf_kavya.text.transcript import to_marked

RUN_LENGTH = 7


class HeldOut:
    """Half-verses that no training data may hold, in marked text."""

    def __init__(self, verses: Iterable[str]) -> None:
        self._lines_with: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(line for verse in verses for line in verse.split(BREAK)):
            for run in _runs(line):
                self._lines_with[run].append(number)

    def touches(self, verse: str) -> bool:
        """Whether any half of the verse is held out."""
        return any(map(self._matches, verse.split(BREAK)))

    def covers(self, verse: str) -> bool:
        """Whether every half of the verse is held out."""
        return all(map(self._matches, verse.split(BREAK)))

    def _matches(self, line: str) -> bool:
        """Whether half of the line's runs stand in one held-out half-verse."""
        runs = _runs(line)
        known = [self._lines_with[run] for run in runs if run in self._lines_with]
        if not known or 2 * len(known) < len(runs):
            return False
        return 2 * max(Counter(number for lines in known for number in lines).values()) >= len(runs)


def read_held_out(path: str) -> Iterator[str]:
    """The Devanagari verses of a text file, a line each, or the `verse` or `text` fields of a JSONL file."""
    for line in filter(str.strip, open_lines(Path(path))):
        if path.endswith(".jsonl"):
            row = json.loads(line)
            line = row.get("verse") or row["text"]
        yield to_marked(line, Scheme.Devanagari)


def _runs(line: str) -> set[str]:
    letters = canonical(letters_of(line))
    return {letters[at : at + RUN_LENGTH] for at in range(len(letters) - RUN_LENGTH + 1)}
