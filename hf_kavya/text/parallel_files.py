"""Sentence pairs, from a table or from WAT's two files."""

from itertools import compress
from pathlib import Path

from hf_kavya.errors import KavyaError
from hf_kavya.text.languages import ENGLISH
from hf_kavya.text.lines import open_lines
from hf_kavya.text.tables import Row, find_header, rows_below

Pair = tuple[str, str]


def read_parallel(path: Path, languages: list[str]) -> list[Pair]:
    """A table has a column for each language. For `dev.en` and `dev.hi`, give either or just `dev`."""
    stem = path.with_suffix("") if path.suffix[1:] in languages else path
    sides = [stem.with_name(f"{stem.name}.{language}") for language in languages]
    is_two_files = stem != path or (not path.exists() and any(side.exists() for side in sides))
    pairs = []
    for number, row in _side_by_side(*sides) if is_two_files else _table(path, languages):
        cells = _filled(row)
        if len(cells) == 2:
            pairs.append((cells[0], cells[1]))
        elif cells:
            shape = "in each file" if is_two_files else "in two columns of a TSV file, or a CSV file with a header"
            raise KavyaError(f"{path}, line {number}: expected a sentence and its translation, {shape}")
    if not (pairs := _in_order(pairs, languages)):
        raise KavyaError(f"{path} holds no sentence pairs")
    return pairs


def _side_by_side(first: Path, second: Path) -> list[Row]:
    sources, targets = list(open_lines(first)), list(open_lines(second))
    for lines in (sources, targets):
        while lines and not lines[-1].strip():
            lines.pop()
    if len(sources) != len(targets):
        raise KavyaError(f"{first} has {len(sources):,} lines and {second} has {len(targets):,}")
    return list(enumerate(map(list, zip(sources, targets, strict=True)), 1))


def _table(path: Path, languages: list[str]) -> list[Row]:
    """Tabs part the columns. A header may show that commas or semicolons do, and what stands above it is a title."""
    lines = list(open_lines(path))
    # A title has one column, so a header cannot come after a line that has two.
    last = next((at for at, line in enumerate(lines) if len(_filled(line.split("\t"))) > 1), len(lines))
    header = find_header(lines[: last + 1], lambda cells: _is_header(cells, languages))
    if header is None:
        return _tab_separated(lines)
    if header.delimiter == "\t":
        return _without_other_columns(_tab_separated(lines[header.at :], header.at + 1), languages)
    rows = rows_below(header, lines, path, strict=True)
    return _without_other_columns([(header.at + 1, header.cells), *rows], languages)


def _without_other_columns(table: list[Row], languages: list[str]) -> list[Row]:
    """A row that is wider than the header stays whole, and so is refused."""
    names = [cell.strip().lower() for cell in table[0][1]]
    if not set(languages) <= set(names):
        return table
    kept = [name in languages for name in names]
    return [(number, row if len(row) > len(names) else list(compress(row, kept))) for number, row in table]


def _filled(row: list[str]) -> list[str]:
    return [cell.strip().replace("\n", " ") for cell in row if cell.strip()]


def _is_header(row: list[str], languages: list[str]) -> bool:
    names = [cell.lower() for cell in _filled(row)]
    is_in_words = len(names) > 1 and bool({"english", "source"} & set(names)) and "".join(names).isascii()
    return is_in_words or set(languages) <= set(names)


def _tab_separated(lines: list[str], first_number: int = 1) -> list[Row]:
    """A spreadsheet quotes every cell, or those that hold a quotation mark, which it doubles. Other quotes are text."""
    rows = [line.split("\t") for line in lines]
    quotes_all = all(_is_quoted(cell) for row in rows for cell in row if cell)
    unquoted = (
        [cell[1:-1].replace('""', '"') if _is_quoted(cell) and (quotes_all or '""' in cell) else cell for cell in row]
        for row in rows
    )
    return list(enumerate(unquoted, first_number))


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
