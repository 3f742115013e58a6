"""Sentence pairs, from a TSV file or from WAT's two files."""

import csv
from pathlib import Path

from hf_kavya.errors import KavyaError
from hf_kavya.text.lines import open_lines

Pair = tuple[str, str]


def read_parallel(path: Path, languages: list[str]) -> list[Pair]:
    """A TSV file has a column for each language, in order. For `dev.en` and `dev.hi`, give either or just `dev`."""
    stem = path.with_suffix("") if path.suffix[1:] in languages else path
    sides = [stem.with_name(f"{stem.name}.{language}") for language in languages]
    if stem != path or (not path.exists() and any(side.exists() for side in sides)):
        sources, targets = (list(open_lines(side)) for side in sides)
        for lines in (sources, targets):
            while lines and not lines[-1].strip():
                lines.pop()
        if len(sources) != len(targets):
            raise KavyaError(f"{sides[0]} has {len(sources):,} lines and {sides[1]} has {len(targets):,}")
        rows = [list(pair) for pair in zip(sources, targets, strict=True)]
    else:
        rows = list(map(_cells, open_lines(path)))
    pairs = []
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row]
        if not any(cells):
            continue
        if len(cells) < 2 or not all(cells[:2]) or any(cells[2:]):
            raise KavyaError(
                f"{path}, line {number}: expected a sentence and its translation, with a tab between them in TSV"
            )
        pairs.append((cells[0], cells[1]))
    # A header names the languages, and may put them the other way round.
    header = [cell.lower() for cell in pairs[0]] if pairs else []
    if sorted(header) == sorted(languages):
        pairs = [pair if header == languages else (pair[1], pair[0]) for pair in pairs[1:]]
    if not pairs:
        raise KavyaError(f"{path} holds no sentence pairs")
    return pairs


def _cells(line: str) -> list[str]:
    """A spreadsheet quotes a cell that holds a quotation mark, and doubles the mark. Other quotes are text."""
    cells = line.split("\t")
    return [next(csv.reader([cell]))[0] if _is_quoted(cell) else cell for cell in cells]


def _is_quoted(cell: str) -> bool:
    inner = cell[1:-1]
    return cell[:1] == cell[-1:] == '"' and '""' in inner and '"' not in inner.replace('""', "")
