"""Results as text, JSONL, CSV or HTML, written as they arrive."""

import csv
import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TextIO

from hf_kavya.results import Analysis

_CSV_COLUMNS = ("line", "title", "speaker", "verse", "padaccheda", "anvaya", "confidence", "alternatives", "error")


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"


@dataclass(frozen=True)
class View:
    """What the text format shows."""

    padaccheda: bool = False
    compounds: bool = False
    # What stands between the orders of one verse.
    separator: str = "\n"


def write(analyses: Iterable[Analysis], file: TextIO, format_: Format, view: View = View()) -> None:
    if format_ == Format.HTML:
        from hf_kavya.sheet.render import study_sheet

        file.writelines(study_sheet(analyses))
    elif format_ == Format.CSV:
        # Without the mark, Excel reads the file in a legacy code page.
        file.write("\ufeff")
        table = csv.writer(file)
        table.writerow(_CSV_COLUMNS)
        table.writerows(_csv_row(analysis, view) for analysis in analyses)
    elif format_ == Format.JSONL:
        file.writelines(json.dumps(analysis.to_dict(), ensure_ascii=False) + "\n" for analysis in analyses)
    else:
        file.writelines(text_of(analysis, view) + "\n" for analysis in analyses)


def text_of(analysis: Analysis, view: View) -> str:
    orders = [list(range(len(analysis.words)))] if view.padaccheda else [analysis.order]
    orders += [other.order for other in analysis.alternatives]
    words, speaker = _words(analysis, view), [analysis.speaker] if analysis.speaker else []
    return view.separator.join(" ".join(speaker + [words[index] for index in order]) for order in orders)


def _words(analysis: Analysis, view: View) -> list[str]:
    return ["-".join(word.members) if view.compounds else word.text for word in analysis.words]


def _csv_row(analysis: Analysis, view: View) -> list[object]:
    texts = (
        analysis.title,
        analysis.speaker,
        analysis.verse,
        " ".join(_words(analysis, view)),
        " ".join(analysis.anvaya),
    )
    alternatives = "\n".join(" ".join(other.anvaya) for other in analysis.alternatives)
    return [
        analysis.line,
        *map(as_cell, texts),
        analysis.confidence,
        as_cell(alternatives),
        as_cell(analysis.error or ""),
    ]


def as_cell(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
