"""One user's verses and corrections. Nothing here knows about Gradio."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from hf_kavya.analyser import Analyser
from hf_kavya.errors import KavyaError
from hf_kavya.formats import Format, as_cell, write
from hf_kavya.results import Analysis
from hf_kavya.text.detect import NO_VERSE
from hf_kavya.text.limits import MOST_CHARACTERS
from hf_kavya.text.pairs import aligned_pair
from hf_kavya.text.prose import prose_words, written_words
from hf_kavya.text.scripts import script_named
from hf_kavya.text.tidy import DANDA
from hf_kavya.text.transcript import transcribe
from hf_kavya.text.verses import Verse, read_verses

MOST_PASTED = 100_000
MOST_VERSES = 1_000
VERSES_A_PAGE = 10
ORDERS_SHOWN = 3
_VERSES_A_REPORT = 150


@dataclass
class Desk:
    verses: list[Verse] = field(default_factory=list)
    analyses: list[Analysis] = field(default_factory=list)
    page: int = 0
    # By the verse's text. They outlast the text on the desk.
    corrections: dict[str, Analysis] = field(default_factory=dict)

    @property
    def pages(self) -> int:
        return -(-len(self.analyses) // VERSES_A_PAGE)

    def on_page(self) -> list[tuple[int, Analysis]]:
        first = self.page * VERSES_A_PAGE
        return list(enumerate(self.analyses[first : first + VERSES_A_PAGE], first))

    def turn(self, pages: int) -> None:
        self.page = max(0, min(self.page + pages, self.pages - 1))

    def read(
        self, analyser: Analyser, text: str, script: str | None, to: str | None, progress: Callable[[float], object]
    ) -> None:
        if len(text) > MOST_PASTED:
            raise KavyaError(f"the text has {len(text):,} characters, and the page takes {MOST_PASTED:,} at most")
        verses = list(read_verses(text.splitlines(), script_named(script) if script else None))
        if len(verses) > MOST_VERSES:
            raise KavyaError(f"the text has {len(verses):,} verses, and the page takes {MOST_VERSES:,} at most")
        if all(verse.error for verse in verses):
            raise KavyaError(verses[0].error if verses else NO_VERSE)
        analyses = []
        for done in range(0, len(verses), _VERSES_A_REPORT):
            if done:
                progress(done / len(verses))
            for analysis in analyser.analyse(verses[done : done + _VERSES_A_REPORT], to=to, top=ORDERS_SHOWN):
                corrected = self.corrections.get(analysis.verse)
                analyses.append(_with_words(analysis, corrected) if corrected else analysis)
        self.verses, self.analyses, self.page = verses, analyses, 0

    def correct(self, analyser: Analyser, number: int, anvaya: str) -> None:
        """Take the user's own anvaya for a verse. It must align as training will align it."""
        if not 0 <= number < len(self.analyses) or len(anvaya) > MOST_CHARACTERS:
            raise KavyaError("the correction is too long, or its verse is no longer on the page")
        verse, analysis = self.verses[number], self.analyses[number]
        script, transcript = script_named(analysis.anvaya_script), transcribe(verse.text, verse.script)
        pair = aligned_pair("", transcript.marked, prose_words(anvaya, script))
        in_verse = [word for _, word in sorted(zip(pair["order"], written_words(anvaya, script), strict=True))]
        apart = " ".join(
            f"{word} {DANDA}" if ends else word for word, ends in zip(in_verse, pair["breaks"], strict=True)
        )
        (parsed,) = analyser.analyse([Verse(apart, verse.line, script)], presplit=True)
        members = {word.text: word.members for word in analysis.words}
        words = []
        for word, first, stop in zip(parsed.words, pair["starts"], pair["stops"], strict=True):
            start, end = transcript.span(first, stop)
            words.append(replace(word, start=start, end=end, members=members.get(word.text, word.members)))
        corrected = replace(analysis, words=words, order=pair["order"])
        self.analyses[number] = self.corrections[analysis.verse] = _with_words(analysis, corrected)

    def export(self, format_: Format) -> str:
        if not self.analyses:
            raise KavyaError("there is nothing to download yet")
        file = io.StringIO(newline="")
        write(self.analyses, file, format_)
        return file.getvalue()

    def corrections_file(self) -> str:
        """The pairs file that `kavya train --pairs` reads."""
        if not self.corrections:
            raise KavyaError("you have not corrected any verse yet")
        file = io.StringIO(newline="")
        rows = [(as_cell(verse), as_cell(" ".join(found.anvaya))) for verse, found in self.corrections.items()]
        csv.writer(file).writerows([("\ufeffverse", "anvaya"), *rows])
        return file.getvalue()


def _with_words(analysis: Analysis, corrected: Analysis) -> Analysis:
    return replace(
        analysis,
        words=corrected.words,
        order=corrected.order,
        anvaya=[corrected.words[index].text for index in corrected.order],
        anvaya_script=corrected.anvaya_script,
        confidence=None,
        alternatives=[],
    )
