"""Tidy text in any script as marked text, with the way back to the writer's own characters."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache

from hf_kavya.errors import KavyaError
from hf_kavya.text.alphabet import AVAGRAHA, BREAK, CONSONANTS, LETTERS, SPACE, VARIANT_LETTERS, VOWELS
from hf_kavya.text.scripts import ROMAN_SCHEMES, Scheme, from_slp1, to_slp1
from hf_kavya.text.tidy import DANDA, DOUBLE_DANDA, tidy

# No script spells a letter or a syllable's consonant and vowel with more characters than this.
_LONGEST_UNIT = 5
_KNOWN = frozenset(LETTERS + VARIANT_LETTERS)
_CHUNK = re.compile(r"\S+")
# Printers part a line at a syllable, which can leave the end of one word on the next: bāndhavai rghaṭa.
_NO_WORD_STARTS = re.compile(rf"[MH]|r[{CONSONANTS}]|ss|SS|zz|nn|Sc(?!y)")
# Bengali has one letter for b and v. In Sanskrit v is far the commoner: b keeps to a few stems and clusters.
_B_THAT_IS_V = re.compile(
    r"(?<!m)b(?![aA]h[uUvb]|ahi|a[ln]D|adD|al[aAieEoI]|A[lRzQ]|AnD|[uo][dD]|r[aA][hvb]|r[uU]|[ai]B|Ija|i[nm][db]|fh|[dDjBu])"
)


@dataclass(frozen=True)
class Transcript:
    """`letters[i]` is followed by `gaps[i]`, and was written in `text[starts[i] : ends[i]]`.

    A consonant and its vowel sign are one unit, so both letters have the same start and end.
    """

    text: str
    script: Scheme
    letters: str
    gaps: list[str]
    starts: list[int]
    ends: list[int]

    @cached_property
    def marked(self) -> str:
        return "".join(map(str.__add__, self.letters, self.gaps, strict=True))

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """Where letters `first` to `stop` stand in the text. Neighbouring spans meet without a hole."""
        start, end = self._offset(first), self._offset(stop) if stop < len(self.letters) else len(self.text)
        end = start + len(self.text[start:end].rstrip(f" {DANDA}{DOUBLE_DANDA}"))
        # A lone inherent a has no character of its own.
        return (start, end) if start < end else (self.starts[first], self.ends[first])

    def spell(self, initial: str, first: int, stop: int, final: str, script: Scheme) -> str:
        """Letters `first` to `stop` between two restored edges, spelt as the writer spelt them."""
        head, tail = first, stop
        if script == self.script:
            while head < stop and (self._inside_unit(head) or self.text[self.starts[head]] in "ऽ'"):
                head += 1
            while tail > head and (self._inside_unit(tail) or self._takes_vowel(tail, stop, final)):
                tail -= 1
        if script != self.script or head == tail or (initial and initial in CONSONANTS):
            return from_slp1(initial + self._inner(first, stop) + final, script)
        return (
            from_slp1(initial + self.letters[first:head], script)
            + self.text[self.starts[head] : self.ends[tail - 1]].replace(SPACE, "")
            + from_slp1(self.letters[tail:stop] + final, script)
        )

    def _inner(self, first: int, stop: int) -> str:
        gaps = [*self.gaps[first : stop - 1], ""]
        return "".join(map(str.__add__, self.letters[first:stop], gaps, strict=False))

    def _inside_unit(self, at: int) -> bool:
        return 0 < at < len(self.letters) and self.starts[at] == self.starts[at - 1]

    def _takes_vowel(self, at: int, stop: int, final: str) -> bool:
        following = self.letters[at:stop] + final
        return bool(following) and following[0] in VOWELS and self.letters[at - 1] in CONSONANTS

    def _offset(self, at: int) -> int:
        if at == 0:
            return 0
        if self._inside_unit(at):
            return self.starts[at] + 1
        between = self.text[self.ends[at - 1] : self.starts[at]]
        # An avagraha stands for the next word's first letter.
        return self.starts[at] - len(between.lstrip(f" {DANDA}{DOUBLE_DANDA}"))


def transcribe(text: str, script: Scheme) -> Transcript:
    """Read tidy text. Raises KavyaError at a letter that the script does not have."""
    letters: list[str] = []
    gaps: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for chunk in _CHUNK.finditer(text):
        if chunk[0] in (DANDA, DOUBLE_DANDA):
            if gaps:
                gaps[-1] = BREAK
            continue
        slp1, units = _read_chunk(chunk[0], script)
        if gaps and not gaps[-1] and not _NO_WORD_STARTS.match(slp1):
            gaps[-1] = SPACE
        for letter, (start, end) in zip(slp1, units, strict=True):
            if letter == AVAGRAHA and gaps and gaps[-1] != BREAK:
                if letters[-1] in "eoA":
                    gaps[-1] = AVAGRAHA
                continue
            letters.append("a" if letter == AVAGRAHA else letter)
            gaps.append("")
            starts.append(chunk.start() + start)
            ends.append(chunk.start() + end)
    if gaps:
        gaps[-1] = ""
    return Transcript(text, script, "".join(letters), gaps, starts, ends)


def has_letters(text: str, script: Scheme) -> bool:
    """Raises KavyaError as `transcribe` does, at a fraction of its cost."""
    return bool("".join(_read_chunk(chunk, script)[0] for chunk in text.split() if chunk not in (DANDA, DOUBLE_DANDA)))


def to_marked(line: str, script: Scheme) -> str:
    """Marked text straight from one raw line."""
    return transcribe(tidy(line, script), script).marked


@lru_cache(maxsize=1 << 15)
def _read_chunk(chunk: str, script: Scheme) -> tuple[str, tuple[tuple[int, int], ...]]:
    slp1, units, start = "", [], 0
    while start < len(chunk):
        size, letters = _first_unit(chunk[start : start + _LONGEST_UNIT], script)
        # Roman ḷ between vowels is ळ, whatever the scheme says.
        if letters == "x" and slp1[-1:] in tuple(VOWELS) and script in ROMAN_SCHEMES:
            letters = "L"
        slp1 += letters
        units += [(start, start + size)] * len(letters)
        start += size
    return _B_THAT_IS_V.sub("v", slp1) if script == Scheme.Bengali else slp1, tuple(units)


@lru_cache(maxsize=1 << 17)
def _first_unit(window: str, script: Scheme) -> tuple[int, str]:
    """The shortest start of the window that reads the same alone: lipi gives no offsets."""
    whole = to_slp1(window, script)
    for size in range(1, len(window) + 1):
        slp1 = to_slp1(window[:size], script)
        if slp1 + to_slp1(window[size:], script) == whole:
            break
    # lipi passes what it does not know straight through, and a Latin letter would look like SLP1.
    foreign = [character for character in slp1 if character not in _KNOWN]
    for character in foreign + [window[0]] * (window[0].isascii() and script not in ROMAN_SCHEMES):
        if unicodedata.category(character) in ("Ll", "Lu", "Lo"):
            raise KavyaError(f"{character!r} is not a Sanskrit letter in {script.name.lower()}")
    return size, "".join(letter for letter in slp1 if letter in _KNOWN or letter == AVAGRAHA)
