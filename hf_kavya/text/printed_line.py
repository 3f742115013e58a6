"""One line of pasted text, and what kind of line it is."""

import re
from dataclasses import dataclass, replace

import regex

from hf_kavya.errors import KavyaError
from hf_kavya.text.alphabet import VOWELS
from hf_kavya.text.detect import sounds_foreign
from hf_kavya.text.limits import MOST_CHARACTERS
from hf_kavya.text.scripts import ROMAN_SCHEMES, Scheme, to_slp1
from hf_kavya.text.tidy import DANDA, DOUBLE_DANDA
from hf_kavya.text.transcript import has_letters

STOPS = f" {DANDA}{DOUBLE_DANDA}"
TOO_LONG = f"a verse may have {MOST_CHARACTERS:,} characters at most"

# One name in the nominative, then "said". A quarter-verse such as "evam uktvā tam uvāca" is not one.
_SPEAKER = re.compile(r"(SrI ?)?(?!ity|evam|ta[mdT]|aTo)\S{3,}(?<!praty)((?<![mM]) u|(?<![m ])u|o)vAca|\S+ ?UcuH")
_HEADING = re.compile(r"(DyAya|sarga|kARqa|parva|prakaraRa|stotra)[HmM]?$|^(oM|SrI).* namaH$")
_LONGEST_SPEAKER = 50
_LONGEST_TITLE_SYLLABLES, _LONGEST_TITLE_WORDS = 26, 10
_RAW_STOP = re.compile(r"[|/।॥]|\.\s*$")
_LATIN_LETTER = regex.compile(r"\p{Latin}")
_NO_VOWELS = str.maketrans("", "", VOWELS)


@dataclass(frozen=True)
class Line:
    raw: str
    # Tidy, and no more than one verse.
    text: str
    number: int
    slp1: str = ""
    error: str = ""
    # In another language, and not just mistyped.
    is_foreign: bool = False
    paragraph: int = 0
    speaker: str = ""

    @property
    def syllables(self) -> int:
        return count_syllables(self.slp1)

    @property
    def is_speaker(self) -> bool:
        return _names_speaker(self.slp1)

    @property
    def has_inner_stop(self) -> bool:
        return DANDA in self.text.strip(STOPS)

    @property
    def is_heading(self) -> bool:
        """Whether it names a chapter, or stands between stops as printed titles do."""
        is_short = self.syllables <= _LONGEST_TITLE_SYLLABLES and self.syllables != 16
        return is_short and bool(_HEADING.search(self.slp1) or _RAW_STOP.match(self.raw))

    @property
    def could_be_title(self) -> bool:
        if self.is_foreign:
            return len(self.text.split()) <= _LONGEST_TITLE_WORDS
        is_bare = self.syllables <= _LONGEST_TITLE_SYLLABLES and not _RAW_STOP.search(self.raw)
        return not self.speaker and (is_bare or self.is_heading)


def read_line(raw: str, text: str, number: int, script: Scheme) -> Line:
    line = Line(raw.strip()[:MOST_CHARACTERS], text, number)
    if len(text) > MOST_CHARACTERS:
        return replace(line, error=TOO_LONG)
    if script in ROMAN_SCHEMES and sounds_foreign(text, script):
        return replace(line, error=f"{line.raw[:40]!r} does not read as Sanskrit", is_foreign=True)
    try:
        is_written = has_letters(text, script)
    except KavyaError as error:
        is_foreign = script not in ROMAN_SCHEMES and 2 * len(_LATIN_LETTER.findall(text)) > len(text)
        reason = f"{line.raw[:40]!r} is not in {script.name.lower()}, like the rest" if is_foreign else str(error)
        return replace(line, error=reason, is_foreign=is_foreign)
    if not is_written:
        return replace(line, error=f"{line.raw[:40]!r} has no Sanskrit letters")
    return Line(line.raw, text, number, to_slp1(text.strip(STOPS + "-"), script))


def part_speaker(text: str, syllables: int, script: Scheme) -> tuple[str, str]:
    """A speaker and the rest. On the verse's own line it counts if a stop follows, or if it is outside the metre."""
    words = text.split(" ", 3)
    for count in range(1, len(words)):
        speaker, rest = " ".join(words[:count]), " ".join(words[count:])
        slp1 = to_slp1(speaker, script)
        remaining = syllables - count_syllables(slp1)
        if _names_speaker(slp1) and (rest[0] in STOPS or (remaining >= 32 and remaining % 4 == 0)):
            return speaker, rest.lstrip(STOPS)
    return "", text


def count_syllables(slp1: str) -> int:
    return len(slp1) - len(slp1.translate(_NO_VOWELS))


def _names_speaker(slp1: str) -> bool:
    return len(slp1) < _LONGEST_SPEAKER and bool(_SPEAKER.fullmatch(slp1))
