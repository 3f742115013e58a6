"""The one reader of pasted text: lines in, verses out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from hf_kavya.errors import KavyaError
from hf_kavya.text.detect import NO_VERSE, detect_script
from hf_kavya.text.limits import MOST_CHARACTERS
from hf_kavya.text.printed_line import STOPS, TOO_LONG, Line, part_speaker, read_line
from hf_kavya.text.scripts import Scheme
from hf_kavya.text.stanzas import stanzas
from hf_kavya.text.tidy import DANDA, DOUBLE_DANDA, tidy

_SAMPLE_CHARACTERS = 20_000
_MOST_LINES_HELD = 240
_MOST_TITLES = 4
_SHORTEST_VERSE_SYLLABLES = 24
_UP_TO_DOUBLE_DANDA = re.compile(f"[^{DOUBLE_DANDA}]+{DOUBLE_DANDA}?")

Numbered = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Verse:
    """Tidy text and the number of its first line. With an `error`, the text is as it was typed."""

    text: str
    line: int
    script: Scheme
    speaker: str = ""
    title: str = ""
    error: str = ""


def read_verses(lines: Iterable[str], script: Scheme | None = None, one_a_line: bool = False) -> Iterator[Verse]:
    """The verses of a text, as it streams by. With `one_a_line`, a blank line gives an empty verse."""
    numbered: Numbered = enumerate(lines, 1)
    if script is None:
        script, numbered = _detect(numbered)
    if one_a_line:
        return (_whole_line(raw, number, script) for number, raw in numbered)
    return _under_titles(_stanzas(_lines(numbered, script)), script)


def one_verse_each(texts: list[str], script: Scheme | None = None) -> Iterator[Verse]:
    """Each text as one verse, or one sentence of several. Each has its own script, as it would alone."""
    for number, text in enumerate(texts, 1):
        try:
            yield replace(_as_one(text, script), line=number)
        except KavyaError as error:
            yield Verse(text[:MOST_CHARACTERS], number, script or Scheme.Iast, error=str(error))


def readable_verses(texts: str | Iterable[str]) -> list[Verse]:
    """A text, or each of several, as one verse. Raises KavyaError at the first that cannot be read."""
    return [_as_one(text, None) for text in ([texts] if isinstance(texts, str) else texts)]


def _as_one(text: str, script: Scheme | None) -> Verse:
    if len(text) > 2 * MOST_CHARACTERS:
        raise KavyaError(TOO_LONG)
    verses = list(read_verses(text.splitlines(), script))
    joined = " ".join(verse.text for verse in verses).replace(f"{DOUBLE_DANDA} ", f"{DANDA} ")
    errors = [verse.error for verse in verses if verse.error]
    if errors or not 0 < len(joined) <= MOST_CHARACTERS:
        raise KavyaError(errors[0] if errors else TOO_LONG if joined else NO_VERSE)
    return replace(verses[0], text=joined, speaker=" ".join(verse.speaker for verse in verses if verse.speaker))


def _detect(numbered: Numbered) -> tuple[Scheme, Numbered]:
    sample, size = [], 0
    for _, line in numbered:
        sample.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS:
            break
    return detect_script(list(filter(None, sample))), chain(enumerate(sample, 1), numbered)


def _whole_line(raw: str, number: int, script: Scheme) -> Verse:
    if not raw.strip():
        return Verse("", number, script)
    text = raw if len(raw) > 2 * MOST_CHARACTERS else tidy(raw, script)
    return _verse([read_line(raw, text, number, script)], script)


def _lines(numbered: Numbered, script: Scheme) -> Iterator[Line]:
    """The lines with words, none longer than a verse. A speaker goes with the line under it."""
    paragraph, previous, speaker = 0, None, None
    for number, raw in numbered:
        text = tidy(raw, script) if raw.strip() else ""
        pieces = [piece.strip() for piece in _UP_TO_DOUBLE_DANDA.findall(text) if piece.strip(STOPS)]
        if not pieces:
            paragraph += 1
            # A verse's number on a line of its own closes it.
            if previous and any(map(str.isdigit, raw)):
                previous = replace(previous, text=f"{previous.text.rstrip(STOPS)} {DOUBLE_DANDA}")
        for piece in pieces:
            line = replace(read_line(raw if len(pieces) == 1 else piece, piece, number, script), paragraph=paragraph)
            if line.is_speaker and not speaker:
                speaker = line
                continue
            if previous:
                yield previous
            previous, speaker = replace(line, speaker=speaker.text.strip(STOPS + "-") if speaker else ""), None
    yield from filter(None, (previous, speaker))


def _stanzas(lines: Iterator[Line]) -> Iterator[list[Line]]:
    held: list[Line] = []
    for line in lines:
        held.append(line)
        if line.text.endswith(DOUBLE_DANDA):
            yield from stanzas(held)
            held = []
        elif len(held) > _MOST_LINES_HELD:
            *finished, held = stanzas(held)
            yield from finished
            if not finished:
                yield held
                held = []
    yield from stanzas(held)


def _under_titles(found: Iterator[list[Line]], script: Scheme) -> Iterator[Verse]:
    """A short line is a title only if a full verse follows it. Otherwise it is text like any other."""
    titles: list[Line] = []
    at_start = True
    for stanza in found:
        first = stanza[0]
        # Further on, a line of English with no number in it is more likely a fault than a title.
        may_lead = at_start or not first.is_foreign or any(map(str.isdigit, first.raw))
        if len(stanza) == 1 and first.could_be_title and may_lead and (first.syllables != 16 or at_start):
            titles.append(first)
            if len(titles) > _MOST_TITLES:
                yield _verse([titles.pop(0)], script)
            continue
        verse = _verse(stanza, script)
        if sum(line.syllables for line in stanza) >= _SHORTEST_VERSE_SYLLABLES or verse.error:
            verse = replace(verse, title=" ".join(title.raw for title in titles))
        else:
            yield from (_verse([title], script) for title in titles)
        yield verse
        titles, at_start = [], False
    yield from (_verse([title], script) for title in titles)


def _verse(lines: list[Line], script: Scheme) -> Verse:
    texts = [line.text.replace(DOUBLE_DANDA, DANDA) for line in lines]
    if DANDA not in " ".join(texts).rstrip(STOPS):
        lines_a_half = 2 if len(texts) == 4 and lines[0].syllables != 16 else 1
        for at in range(lines_a_half - 1, len(texts) - 1, lines_a_half):
            texts[at] += "" if texts[at].endswith("-") else f" {DANDA}"
    text = " ".join(texts).replace("- ", "").replace(f"{DANDA} {DANDA}", DANDA).strip(STOPS + "-")
    faults = [(line.number, line.error) for line in lines if line.error]
    if faults or len(text) > MOST_CHARACTERS:
        number, error = faults[0] if faults else (lines[0].number, TOO_LONG)
        return Verse(" ".join(line.raw for line in lines)[:MOST_CHARACTERS], number, script, error=error)
    speaker = " ".join(line.speaker for line in lines if line.speaker)
    if not speaker:
        speaker, text = part_speaker(text, sum(line.syllables for line in lines), script)
    return Verse(f"{text} {DOUBLE_DANDA}", lines[0].number, script, speaker)
