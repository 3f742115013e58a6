"""A verse's words as the reader will see them, beside the forms that the orderer reads."""

import re
from dataclasses import dataclass

from hf_kavya.splitting import Segment, SplitWord
from hf_kavya.text.alphabet import canonical, pausal
from hf_kavya.text.scripts import Scheme, convert
from hf_kavya.text.tidy import DANDA, DOUBLE_DANDA
from hf_kavya.text.transcript import Transcript, transcribe
from hf_kavya.text.verses import Verse

_TOKEN = re.compile(f"([^ {DANDA}{DOUBLE_DANDA}]+)( [{DANDA}{DOUBLE_DANDA}])?")


@dataclass(slots=True)
class Draft:
    """A word before it has its grammar."""

    members: list[str]
    text: str
    span: tuple[int, int]
    form: str
    ends_line: bool


def split_drafts(words: list[SplitWord], transcript: Transcript, script: Scheme) -> list[Draft]:
    letters = canonical(transcript.letters)

    def spell(segment: Segment) -> str:
        start, stop = segment.start + len(segment.first.opening), segment.stop - len(segment.last.ending)
        final = segment.last.final
        # The model read tatas sa as tataḥ sa, and saṃ-pad as sam-pad.
        if start < stop == segment.stop and transcript.letters[stop - 1] in "MSzs~" and letters[stop - 1] in "mH":
            stop, final = stop - 1, letters[stop - 1]
        return transcript.spell(segment.first.initial, start, stop, final, script)

    drafts = []
    for word in words:
        members, whole = list(map(spell, word.members)), word.whole
        text = spell(whole) if len(members) > 1 else members[0]
        drafts.append(Draft(members, text, transcript.span(whole.start, whole.stop), pausal(word.form), word.ends_line))
    return drafts


def presplit_drafts(verse: Verse, to: Scheme | None) -> list[Draft]:
    drafts = []
    for token in _TOKEN.finditer(verse.text):
        text = convert(token[1], verse.script, to)
        # A stray mark has no letters, but it is still the user's word.
        form = pausal(transcribe(token[1], verse.script).letters) or "a"
        drafts.append(Draft(text.split("-"), text, token.span(1), form, bool(token[2])))
    return drafts
