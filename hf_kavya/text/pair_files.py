"""A user's file of verses and anvayas: CSV, TSV or JSONL, as spreadsheets and editors save them."""

import json
from collections.abc import Iterator
from pathlib import Path

from hf_kavya.errors import KavyaError
from hf_kavya.text.lines import open_lines
from hf_kavya.text.tables import find_header, rows_below

Record = dict[str, str]

_SAME_COLUMN = {
    "prose": "anvaya",
    "shloka": "verse",
    "sloka": "verse",
    "śloka": "verse",
    "श्लोकः": "verse",
    "अन्वयः": "anvaya",
}


def read_records(path: Path, *needed: str) -> Iterator[tuple[int, Record]]:
    """Each row with its line number. Columns are named in lower case, and `prose` is named `anvaya`.

    A row that cannot be parsed, or that lacks a needed column, has an `error` instead.
    """
    lines = list(open_lines(path))
    first = next(filter(None, map(str.strip, lines)), "")
    if not first:
        raise KavyaError(f"{path} is empty")
    is_json = first.startswith("{") or path.suffix.lower() in (".json", ".jsonl")
    for number, record in _json_records(lines) if is_json else _table_records(lines, path, needed):
        missing = [name for name in needed if not record.get(name, "").strip()]
        yield number, {"error": record.get("error") or f"no {missing[0]}"} if missing else record


def _column(name: str) -> str:
    name = name.strip().lower()
    return _SAME_COLUMN.get(name, name)


def _json_records(lines: list[str]) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, {_column(name): _text(value) for name, value in json.loads(line).items()}
            except ValueError, AttributeError:
                yield number, {"error": "not one JSON object on a line of its own"}


def _text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(item for item in value if isinstance(item, str))
    return "" if value is None else str(value)


def _table_records(lines: list[str], path: Path, needed: tuple[str, ...]) -> Iterator[tuple[int, Record]]:
    header = find_header(lines, lambda cells: set(needed) <= set(map(_column, cells)))
    if header is None:
        raise KavyaError(f"{path} needs a header row that names the columns {' and '.join(needed)}")
    columns = list(map(_column, header.cells))
    for number, row in rows_below(header, lines, path):
        if any(map(str.strip, row[len(columns) :])):
            yield number, {"error": f"more cells than columns; put quotes round text that holds {header.delimiter!r}"}
        elif any(map(str.strip, row)) and list(map(_column, row)) != columns:
            yield number, dict(zip(columns, row, strict=False))
