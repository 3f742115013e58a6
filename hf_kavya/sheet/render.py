"""One template serves the study sheet and the reader. It escapes everything that it is given."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import jinja2

from hf_kavya.results import Analysis, Word
from hf_kavya.sheet.terms import confidence_in_words, grammar_labels
from hf_kavya.text.metre import metre_of
from hf_kavya.text.scripts import Scheme, from_slp1, script_named
from hf_kavya.text.transcript import to_marked

STYLE = Path(__file__).with_name("sheet.css").read_text(encoding="utf-8")


def study_sheet(analyses: Iterable[Analysis]) -> Iterator[str]:
    """A whole page that needs no other file, piece by piece."""
    return _templates().get_template("sheet.html.jinja").generate(analyses=enumerate(analyses), style=STYLE)


def editable_cards(numbered: Iterable[tuple[int, Analysis]]) -> str:
    """Each verse with a form that corrects it. The number says which verse a form is for."""
    return _templates().get_template("cards.html.jinja").render(analyses=numbered, editable=True)


def _metre(analysis: Analysis) -> str:
    name = metre_of(to_marked(analysis.verse, script_named(analysis.script)))
    return from_slp1(name, Scheme.Iast) if name else ""


def _labels(word: Word, analysis: Analysis) -> tuple[str, str]:
    return grammar_labels(word.grammar, script_named(analysis.anvaya_script))


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.filters.update(metre=_metre, labels=_labels, in_words=confidence_in_words)
    return templates
