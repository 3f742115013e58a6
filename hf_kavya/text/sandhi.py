"""The rules of external sandhi, as edits at the boundary between two pieces of a verse.

A boundary always lies after a letter. A vowel that two words share belongs to the first.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hf_kavya.text.alphabet import AVAGRAHA, BREAK, CONSONANTS, LETTERS, UNVOICED, VOICED, VOWELS

_ANY = LETTERS + BREAK
_NASALS = "NYRnm"


class Rule(NamedTuple):
    """Written `ending` + `opening` stands for `final` + `initial`: cch is t + ś."""

    ending: str = ""
    final: str = ""
    opening: str = ""
    initial: str = ""
    # The letters that may follow the ending. BREAK stands for the end of a half-verse.
    before: str = _ANY

    def fits(self, behind: str, gap: str, ahead: str) -> bool:
        """Whether the rule can hold between the letters `behind` and the letter `ahead`."""
        if gap == AVAGRAHA and self.initial not in ("a", "A"):
            return False
        if gap == BREAK or not ahead:
            return behind.endswith(self.ending) and BREAK in self.before and not self.initial
        return behind.endswith(self.ending) and ahead in self.before and ahead.startswith(self.opening)


PLAIN = Rule()


def _vowel_rules() -> Iterator[Rule]:
    merged = {
        "A": ("aA", "aA"),
        "I": ("iI", "iI"),
        "U": ("uU", "uU"),
        "e": ("aA", "iIe"),
        "o": ("aA", "uUo"),
        "E": ("aA", "eE"),
        "O": ("aA", "oO"),
        "ar": ("aA", "f"),
        "Ar": ("a", "f"),
        "F": ("f", "f"),
    }
    for ending, (finals, initials) in merged.items():
        for final in finals:
            yield from (Rule(ending, final, "", initial, LETTERS) for initial in initials)
    for ending, final in ("e", "e"), ("o", "aH"), ("o", "o"):
        yield Rule(ending, final, "", "a", LETTERS)
    # An initial a is elided after -āḥ only in loose spelling, but editions print it.
    yield Rule("A", "AH", "", "a", LETTERS)
    before_vowel = "y:i y:I v:u v:U r:f Av:O Ay:E ay:e av:o a:aH a:e A:E A:O nn:n NN:N"
    for pair in before_vowel.split():
        ending, final = pair.split(":")
        yield Rule(ending, final, before=VOWELS)


def _visarga_rules() -> Iterator[Rule]:
    yield Rule("o", "aH", before=VOICED + BREAK)
    yield Rule("A", "AH", before=VOICED + VOWELS)
    yield Rule("r", "H", before=VOICED + VOWELS + BREAK)
    yield Rule("s", "H", before=UNVOICED + BREAK)
    yield Rule("S", "H", before="cCS")
    yield Rule("z", "H", before="wWkKpPz")
    yield from (Rule(long, long.lower() + "H", before="r") for long in "AIU")
    yield from (Rule(ending, ending + "H", before=CONSONANTS + BREAK) for ending in ("sa", "za"))


def _consonant_rules() -> Iterator[Rule]:
    yield Rule("M", "m", before=CONSONANTS + BREAK)
    for nasal, stops in ("N", "kKgGN"), ("Y", "cCjJY"), ("R", "wWqQR"), ("n", "tTdDn"):
        yield Rule(nasal, "m", before=stops)
    nasal_n = ("Y", "jJYS"), ("R", "qQ"), ("Ms", "tT"), ("MS", "cC"), ("Mz", "wW"), ("Ml", "l"), ("l", "l")
    yield from (Rule(ending, "n", before=before) for ending, before in nasal_n)
    yield Rule("M", "n", before="jJlSs")
    dental = ("c", "cCS"), ("j", "jJ"), ("w", "wW"), ("q", "qQ"), ("l", "l"), ("n", _NASALS)
    yield from (Rule(ending, "t", before=before) for ending, before in dental)
    for voiced, stop in "dt", "gk", "qw", "bp":
        yield Rule(voiced, stop, before=VOICED + VOWELS + BREAK)
        yield Rule(voiced, stop, voiced.upper(), "h", LETTERS)
    yield from (Rule(nasal, stop, before=_NASALS) for nasal, stop in ("Nk", "Rw", "mp"))
    for ending, final in ("c", "t"), ("Y", "n"), ("Yc", "n"), ("k", "k"):
        yield Rule(ending, final, "C", "S", LETTERS)
    yield Rule("c", "", before="C")


RULES = (PLAIN, *_vowel_rules(), *_visarga_rules(), *_consonant_rules())


@lru_cache(maxsize=1 << 16)
def fitting_rules(behind: str, gap: str, ahead: str) -> tuple[Rule, ...]:
    """The rules that can hold at a place. `behind` is the two letters before it."""
    return tuple(rule for rule in RULES if rule.fits(behind, gap, ahead))


def restore(surface: str, first: Rule, last: Rule) -> str:
    """The piece written as `surface` between two rules, or "" if it is too short for both."""
    stop = len(surface) - len(last.ending)
    if stop < len(first.opening):
        return ""
    return first.initial + surface[len(first.opening) : stop] + last.final


def join(members: Sequence[str]) -> str:
    """A compound from its members, with sandhi between them: jana, ogha gives janaugha."""
    word = members[0]
    for member in members[1:]:
        rule = _joining_rule(word[-2:], member[0])
        word = word.removesuffix(rule.final) + rule.ending + rule.opening + member[len(rule.initial) :]
    return word


@lru_cache(maxsize=1 << 12)
def _joining_rule(behind: str, ahead: str) -> Rule:
    # The rules that only some words follow (ā + a from -āḥ, n for m, -ā for -au) are left out.
    candidates = [
        rule
        for rule in RULES
        if rule.final
        and behind.endswith(rule.final)
        and (ahead == rule.initial if rule.initial else ahead in rule.before)
        and (rule.final, rule.initial) not in {("AH", "a"), ("k", "S")}
        and rule.ending not in ("M", "Ms", "MS", "z", "nn", "sa", "za")
        and rule[:2] not in {("A", "aH"), ("a", "e"), ("A", "O")}
        and not (rule.ending == "s" and ahead not in "tT")
    ]
    # The most specific rule wins, and of those the last listed: a + e is ai, not e.
    return max(
        reversed(candidates), key=lambda rule: (len(rule.final + rule.initial), -len(rule.before)), default=PLAIN
    )
