"""Find the words of an anvaya in their verse, whatever sandhi and typists have done to them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.fuzz import partial_ratio_alignment

from hf_kavya.text.alphabet import BREAK, VOWELS, canonical, gaps_of, letters_of
from hf_kavya.text.sandhi import RULES, Rule

Span = tuple[int, int]

# Typists confuse these, and sandhi inside a compound changes some of them.
_ALIKE = str.maketrans("NYRMAIUFSzHb", "nnnmaiufsssv")
_TAKEN = "#"
_LEAST_LIKENESS = 62

_BY_FINAL: dict[str, list[Rule]] = defaultdict(list)
for _rule in RULES:
    if _rule.final:
        _BY_FINAL[_rule.final].append(_rule)


def locate(words: list[str], verse: str, least_likeness: int = _LEAST_LIKENESS) -> list[Span | None]:
    """The letters of `verse` that each word stands for, or None. No two spans overlap.

    `words` are pausal forms in prose order, and `verse` is marked text. Long words are placed first,
    since they leave few places for the short ones. A word with no exact place takes free letters that are
    `least_likeness` percent like it.
    """
    tiling = _Tiling(verse)
    spans: list[Span | None] = [None] * len(words)
    longest_first = sorted(range(len(words)), key=lambda at: -len(words[at]))
    for at in longest_first:
        neighbours = (spans[at - 1] if at else None, spans[at + 1] if at + 1 < len(words) else None)
        spans[at] = tiling.take_exact(words[at], *neighbours)
        # A misspelt long word must not lose its letters to the short words that it contains.
        if spans[at] is None and len(words[at]) > 4:
            spans[at] = tiling.take_alike(words[at], _LEAST_LIKENESS)
    for at in longest_first:
        spans[at] = spans[at] or tiling.take_alike(words[at], least_likeness)
    return spans


class _Tiling:
    def __init__(self, verse: str) -> None:
        self._letters, self._gaps = letters_of(canonical(verse)), gaps_of(verse)
        self._free = self._letters

    def take_exact(self, word: str, previous: Span | None, following: Span | None) -> Span | None:
        """The best free place where some sandhi rules would give these very letters."""
        options = []
        for span, cost in self._places(word):
            start, stop = span
            cost += (not self._is_edge(start)) + (not self._is_edge(stop))
            # Of two equal places, the one beside the word's neighbour in the prose.
            cost -= 0.2 * bool(previous and previous[1] == start) + 0.1 * bool(following and following[0] == stop)
            options.append((cost, span))
        return self._take(min(options)[1]) if options else None

    def take_alike(self, word: str, least_likeness: int) -> Span | None:
        free = self._free.translate(_ALIKE)
        match = partial_ratio_alignment(word.translate(_ALIKE), free, score_cutoff=least_likeness)
        if match is None:
            return None
        stretch = free[match.dest_start : match.dest_end]
        longest = max(stretch.split(_TAKEN), key=len)
        start = match.dest_start + stretch.index(longest)
        return self._take((start, start + len(longest)))

    def _places(self, word: str) -> Iterator[tuple[Span, float]]:
        for surface, rule, behind in _surfaces(word):
            start = self._free.find(surface)
            while start >= 0:
                stop = start + len(surface)
                fits = rule.fits(self._letters[:stop], self._gaps[stop - 1], self._letters[stop : stop + 1])
                shared = start > 0 and self._gaps[start - 1] != BREAK and self._letters[start - 1] in behind
                if (fits or not rule.ending) and (shared or not behind):
                    yield (start, stop), 0.3 * bool(behind) + 0.3 * bool(rule.ending)
                start = self._free.find(surface, start + 1)
        # The next word, being longer, may have taken the vowel that the two share.
        if word[-1] in VOWELS and (start := self._free.find(word[:-1] + _TAKEN)) >= 0:
            stop = start + len(word) - 1
            if start < stop and self._letters[stop] in "AIUeoEO":
                yield (start, stop), 0.5

    def _is_edge(self, at: int) -> bool:
        if at in (0, len(self._letters)):
            return True
        return bool(self._gaps[at - 1]) or _TAKEN in self._free[at - 1 : at + 1]

    def _take(self, span: Span) -> Span:
        start, stop = span
        self._free = self._free[:start] + _TAKEN * (stop - start) + self._free[stop:]
        return span


@lru_cache(maxsize=1 << 14)
def _surfaces(word: str) -> list[tuple[str, Rule, str]]:
    """Each way to write a word in a verse, its rule at the end, and the letters that must precede it."""
    beginnings = {word: ""}
    for rule in RULES:
        if rule.initial == word[0] and (rule.opening or word[0] in VOWELS):
            beginning = rule.opening + word[1:]
            beginnings[beginning] = beginnings.get(beginning, "") + rule.ending[-1]
    surfaces = []
    for beginning, behind in beginnings.items():
        surfaces.append((beginning, RULES[0], behind))
        for size in (1, 2, 3):
            if len(beginning) >= size:
                rules = _BY_FINAL.get(beginning[-size:], ())
                surfaces += [(beginning[:-size] + rule.ending, rule, behind) for rule in rules]
    return [surface for surface in surfaces if surface[0]]
