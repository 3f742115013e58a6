"""Which lines belong together, judged by their stops, the blank lines and the number of syllables."""

from collections.abc import Iterator
from itertools import groupby
from statistics import median_low

from hf_kavya.text.printed_line import Line
from hf_kavya.text.tidy import DANDA, DOUBLE_DANDA

_MOST_LINES_A_VERSE = 12


def stanzas(lines: list[Line]) -> Iterator[list[Line]]:
    """Part lines of which only the last may end in a double stop. A title comes out as a stanza of its own."""
    closed = bool(lines) and lines[-1].text.endswith(DOUBLE_DANDA)
    paragraphs = [list(group) for _, group in groupby(lines, key=lambda line: (line.paragraph, line.is_foreign))]
    while paragraphs:
        stanza = paragraphs.pop(0)
        if stanza[0].is_foreign:
            yield from ([line] for line in stanza) if all(line.could_be_title for line in stanza) else [stanza]
            continue
        while paragraphs and _runs_on(stanza, paragraphs, closed):
            stanza += paragraphs.pop(0)
        while _starts_with_title(stanza):
            yield [stanza.pop(0)]
        size = _lines_a_verse(stanza)
        ends_the_verse = closed and not paragraphs and len(stanza) <= (2 if size == 1 else _MOST_LINES_A_VERSE)
        if ends_the_verse or (size == 2 and len(stanza) == 3):
            yield stanza
        else:
            yield from (stanza[at : at + size] for at in range(0, len(stanza), size))


def _runs_on(stanza: list[Line], paragraphs: list[list[Line]], closed: bool) -> bool:
    """Whether a blank line is only the double spacing that web pages give."""
    following = paragraphs[0]
    if following[0].is_foreign or following[0].speaker or any(line.has_inner_stop for line in stanza + following):
        return False
    if stanza[-1].text.endswith(DANDA):
        is_first_half = not any(line.text.endswith(DANDA) for line in stanza[:-1])
        return is_first_half and closed and sum(map(len, paragraphs)) <= len(stanza)
    return closed and len(following) == 1 and len(stanza) + sum(map(len, paragraphs)) == 4 and len(paragraphs) != 2


def _starts_with_title(stanza: list[Line]) -> bool:
    first, *rest = stanza
    if not rest or not first.could_be_title:
        return False
    if rest[0].speaker or (first.is_heading and sum(line.syllables for line in rest) >= 32):
        return True
    if rest[0].has_inner_stop:
        return rest[0].syllables >= 32
    ends = [at + 1 for at, line in enumerate(rest) if line.text.endswith((DANDA, DOUBLE_DANDA))]
    if ends and ends[0] < len(rest):
        # The two halves of a verse are of a length, and a title tips the balance.
        halves = rest[: ends[0]], rest[ends[0] : (ends[1:] or [len(rest)])[0]]
        excess = sum(line.syllables for line in halves[0]) - sum(line.syllables for line in halves[1])
        return abs(excess) < abs(excess + first.syllables)
    usual = median_low(line.syllables for line in rest)
    if usual >= 32:
        return first.syllables < usual * 2 / 3
    return len(stanza) % 2 == 1 and (abs(first.syllables - usual) > 1 or (len(stanza) == 5 and usual != 16))


def _lines_a_verse(stanza: list[Line]) -> int:
    """A śloka has 32 syllables and a triṣṭubh 44. Quarters of the longer metres have 12 to 21."""
    usual = median_low(line.syllables for line in stanza)
    if usual == 32 or usual >= 44 or all(line.has_inner_stop for line in stanza):
        return 1
    return 2 if usual == 16 or usual >= 22 else 4
