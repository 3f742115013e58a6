"""Marked text, the one encoding inside the package.

It is SLP1 letters, each followed by at most one gap: a space, an avagraha or a half-verse break.

    karmaRyevADikAraste mA Palezu kadAcana.mA karmaPalaheturBUrmA te saNgo'stvakarmaRi
"""

import re
from functools import lru_cache

VOWELS = "aAiIuUfFxXeEoO"
VOICED = "gGNjJYqQRdDnbBmyrlvh"
UNVOICED = "kKcCwWtTpPSzs"
CONSONANTS = VOICED + UNVOICED
LETTERS = VOWELS + CONSONANTS + "MH"
# Spellings that `canonical` folds into LETTERS: ळ and the candrabindu.
VARIANT_LETTERS = "L~"

SPACE, AVAGRAHA, BREAK = " ", "'", "."
GAPS = ("", SPACE, AVAGRAHA, BREAK)

# Each keeps the length, so an index into the writer's letters is also one into the model's.
RESPELLINGS = (
    ("L", "l"),
    ("l~", "Ml"),
    ("~", "M"),
    ("M(?=[kKgGN])", "N"),
    ("M(?=[cCjJY])", "Y"),
    ("M(?=[wWqQR])", "R"),
    ("M(?=[tTdDn])", "n"),
    ("M(?=[pPbBm])", "m"),
    ("S(?=S)|z(?=z)|s(?=s)", "H"),
)
_RESPELLINGS = [(re.compile(pattern), letters) for pattern, letters in RESPELLINGS]
_NO_GAPS = str.maketrans("", "", "".join(GAPS))
_GAP_AFTER_LETTER = re.compile(r"[^ '.]([ '.]?)")
_PAUSAL = str.maketrans("Msrd", "mHHt")
_PRONOUNS_IN_PAUSE = {"sa": "saH", "eza": "ezaH"}


def canonical(marked: str) -> str:
    """One spelling for what writers spell in several ways, such as saṃga and saṅga."""
    for pattern, letters in _RESPELLINGS:
        marked = pattern.sub(letters, marked)
    return marked


def letters_of(marked: str) -> str:
    return marked.translate(_NO_GAPS)


def gaps_of(marked: str) -> list[str]:
    """The gap that follows each letter."""
    return _GAP_AFTER_LETTER.findall(marked)


@lru_cache(maxsize=1 << 16)
def pausal(word: str) -> str:
    """A word as it stands before a pause, in canonical spelling: vanaṃ is vanam, and sa is saḥ."""
    word = canonical(letters_of(word))
    word = word[:-1] + word[-1:].translate(_PAUSAL)
    return _PRONOUNS_IN_PAUSE.get(word, word)


def mark_words(words: list[str], breaks: list[bool]) -> str:
    """Marked text of separate words; `breaks` says which of them end a half-verse."""
    gaps = [BREAK if ends_line else SPACE for ends_line in breaks]
    return "".join(word + gap for word, gap in zip(words, gaps, strict=True))[:-1]
