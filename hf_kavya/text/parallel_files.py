"""Sentence pairs, from a table or from WAT's two files."""

import csv
from pathlib import Path

from hf_kavya.errors import KavyaError
from hf_kavya.text.languages import ENGLISH
from hf_kavya.text.lines import open_lines

Pair = tuple[str, str]


def read_parallel(path: Path, languages: list[str]) -> list[Pair]:
    """A table has a column for each language. For `dev.en` and `dev.hi`, give either or just `dev`."""
    stem = path.with_suffix("") if path.suffix[1:] in languages else path
    sides = [stem.with_name(f"{stem.name}.{language}") for language in languages]
    is_two_files = stem != path or (not path.exists() and any(side.exists() for side in sides))
    pairs = []
    for number, row in enumerate(_side_by_side(*sides) if is_two_files else _table(path, languages), 1):
        cells = _filled(row)
        if len(cells) == 2:
            pairs.append((cells[0], cells[1]))
        elif cells:
            shape = "in each file" if is_two_files else "in two columns of a TSV file, or a CSV file with a header"
            raise KavyaError(f"{path}, line {number}: expected a sentence and its translation, {shape}")
    if not (pairs := _in_order(pairs, languages)):
        raise KavyaError(f"{path} holds no sentence pairs")
    return pairs


def _side_by_side(first: Path, second: Path) -> list[list[str]]:
    sources, targets = list(open_lines(first)), list(open_lines(second))
    for lines in (sources, targets):
        while lines and not lines[-1].strip():
            lines.pop()
    if len(sources) != len(targets):
        raise KavyaError(f"{first} has {len(sources):,} lines and {second} has {len(targets):,}")
    return [list(pair) for pair in zip(sources, targets, strict=True)]


def _table(path: Path, languages: list[str]) -> list[list[str]]:
    """Tabs part the columns. A header may show that commas or semicolons do, and what stands above it is a title."""
    lines = list(open_lines(path))
    for delimiter in "\t;,":
        starts = (_cells(line[: csv.field_size_limit()], delimiter) for line in lines)
        at, first = next(((at, row) for at, row in enumerate(starts) if len(_filled(row)) > 1), (0, []))
        if _is_header(first, languages):
            body = lines[at:]
            try:
                table = _tab_separated(body) if delimiter == "\t" else [_cells(line, delimiter) for line in body]
            except csv.Error as error:
                raise KavyaError(f"{path}: {error}") from None
            return [[]] * at + _without_other_columns(table, languages)
    return _tab_separated(lines)


def _cells(line: str, delimiter: str) -> list[str]:
    """A line at a time, so that a stray quotation mark cannot swallow the lines after it."""
    return next(csv.reader([line], delimiter=delimiter), [])


def _without_other_columns(table: list[list[str]], languages: list[str]) -> list[list[str]]:
    """A row that is wider than the header stays whole, and so is refused."""
    names = [cell.strip().lower() for cell in table[0]]
    if not set(languages) <= set(names):
        return table
    return [
        row if len(row) > len(names) else [cell for cell, name in zip(row, names, strict=False) if name in languages]
        for row in table
    ]


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _is_header(row: list[str], languages: list[str]) -> bool:
    names = [cell.lower() for cell in _filled(row)]
    return set(languages) <= set(names) or (bool({"english", "source"} & set(names)) and "".join(names).isascii())


def _tab_separated(lines: list[str]) -> list[list[str]]:
    """A spreadsheet quotes every cell, or those that hold a quotation mark, which it doubles. Other quotes are text."""
    rows = [line.split("\t") for line in lines]
    quotes_all = all(_is_quoted(cell) for row in rows for cell in row if cell)
    return [
        [cell[1:-1].replace('""', '"') if _is_quoted(cell) and (quotes_all or '""' in cell) else cell for cell in row]
        for row in rows
    ]


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")


def _in_order(pairs: list[Pair], languages: list[str]) -> list[Pair]:
    """Without a header, and with the first language first. English is known by its letters, others by a header."""
    header = [cell.lower() for cell in pairs[0]] if pairs else []
    if _is_header(header, languages):
        pairs = pairs[1:]
    is_swapped = header == languages[::-1]
    if ENGLISH in languages and pairs:
        latin = [sum(map(str.isascii, text)) / len(text) for text in map("".join, zip(*pairs, strict=True))]
        is_swapped = latin[languages.index(ENGLISH)] < max(latin)
    return [(second, first) for first, second in pairs] if is_swapped else pairs
