"""Tables as spreadsheets save them: with tabs, semicolons or commas, and perhaps a title above the header."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hf_kavya.errors import KavyaError

Row = tuple[int, list[str]]

_DELIMITERS = "\t;,"
_MOST_TITLE_LINES = 20
_LONGEST_HEADER = 10_000


@dataclass(frozen=True)
class Header:
    # The index of its line.
    at: int
    delimiter: str
    cells: list[str]


def find_header(lines: list[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    for delimiter in _DELIMITERS:
        for at, line in enumerate(lines[:_MOST_TITLE_LINES]):
            cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), [])
            if is_header(cells):
                return Header(at, delimiter, cells)
    return None


def rows_below(header: Header, lines: list[str], path: Path, strict: bool = False) -> Iterator[Row]:
    """Each row, with the number of its first line. `strict` refuses a stray quotation mark at the start of a cell."""
    body = (line + "\n" for line in lines[header.at + 1 :])
    rows = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=strict)
    number = header.at + 2
    try:
        for row in rows:
            yield number, row
            number = header.at + 2 + rows.line_num
    except csv.Error as error:
        raise KavyaError(f"{path}, line {number}: a quotation mark is astray or a cell too long ({error})") from None
