"""Which script a text is in."""

from collections import Counter
from functools import cache
from string import ascii_letters

import regex
from vidyut import lipi

from hf_kavya.errors import KavyaError
from hf_kavya.text.alphabet import LETTERS
from hf_kavya.text.likeness import bits
from hf_kavya.text.scripts import ASCII_SCHEMES, BORROWED, Scheme, from_slp1, to_slp1
from hf_kavya.text.tidy import tidy

NO_VERSE = "there is no verse in the input"

# In this order, since a short text may read the same in several.
_ROMAN_GUESSES = (Scheme.Iast, Scheme.Iso15919, Scheme.HarvardKyoto, Scheme.Itrans, Scheme.Slp1)
_SAMPLE_LETTERS = 4_000
# Sanskrit costs about 3.5 bits a letter and English about 8. The allowance is for one odd word.
_FOREIGN_BITS_A_LETTER, _ALLOWANCE = 5.3, 12
_STRAY_BITS = 12
# Common in English, and no Sanskrit word.
_ENGLISH_WORDS = frozenset(
    "the of and is are was were be to in it this that for with not or you we she they i my our have has will from "
    "by on as but what hello chapter verse canto book".split()
)
_INNER_CAPITAL = regex.compile(r"(?<=\p{Ll})\p{Lu}")
_OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.V1)
_LATIN_LETTER = regex.compile(r"\p{Latin}")
_NOT_A_WORD = regex.compile(r"[ ।॥]+")


def detect_script(lines: list[str]) -> Scheme:
    """One script for all the lines, from as many of them as it takes."""
    text = "\n".join(lines)
    others, latin = _OTHER_LETTER.findall(text[: 25 * _SAMPLE_LETTERS]), _LATIN_LETTER.search(text)
    # Verses in an Indian script often come with more English than Sanskrit.
    if others and (len(others) >= 16 or not latin or 8 * len(others) > len(text)):
        (script, _), *_ = Counter(map(lipi.detect, others[:_SAMPLE_LETTERS])).most_common()
        if script is None or script in _ROMAN_GUESSES:
            raise KavyaError(f"{''.join(others[:12])!r} is not in a script that Sanskrit is written in")
        return script
    if not latin:
        raise KavyaError(NO_VERSE)
    sample = [line[:400] for line in lines if line.strip()][: _SAMPLE_LETTERS // 40]
    return min(_ROMAN_GUESSES, key=lambda script: _cost(sample, script))


def sounds_foreign(text: str, script: Scheme) -> bool:
    """Whether tidy text in a roman script is in some other language."""
    words = _NOT_A_WORD.split(text.lower())
    if 6 * sum(word in _ENGLISH_WORDS for word in words) >= len(words):
        return True
    slp1 = _words(text, script)
    return bits(slp1) + _stray_letter_bits(text, script) > _FOREIGN_BITS_A_LETTER * (len(slp1) + 1) + _ALLOWANCE


def _cost(lines: list[str], script: Scheme) -> float:
    cost = 0.0
    for line in lines:
        text = tidy(line, script)
        if slp1 := _words(text, script):
            # Tidying lowers the capitals of a scheme that has none, but those inside words tell against it.
            capitals = 0 if script in ASCII_SCHEMES else len(_INNER_CAPITAL.findall(line))
            borrowed = sum(text.count(chr(code)) for code in BORROWED.get(script, ()))
            strays = _stray_letter_bits(text, script) + _STRAY_BITS * capitals + borrowed
            # Capped, so that a line of English has no say.
            cost += min(bits(slp1) + strays, 6 * len(line))
    return cost


def _stray_letter_bits(text: str, script: Scheme) -> int:
    """lipi passes a letter that the scheme lacks straight through, where it would look like SLP1."""
    return _STRAY_BITS * sum(map(text.count, _letters_lacking(script)))


@cache
def _letters_lacking(script: Scheme) -> set[str]:
    # ITRANS has several spellings for most letters.
    others = "wxGYJ" if script == Scheme.Itrans else ""
    return set(ascii_letters) - set(from_slp1(LETTERS + "L", script) + others)


def _words(text: str, script: Scheme) -> str:
    return to_slp1(_NOT_A_WORD.sub(" ", text).replace("-", "").strip(), script).replace("'", "")
