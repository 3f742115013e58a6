"""Sentence pairs, from a TSV file or from WAT's two files."""

from pathlib import Path

from hf_kavya.errors import KavyaError
from hf_kavya.text.languages import ENGLISH
from hf_kavya.text.lines import open_lines

Pair = tuple[str, str]


def read_parallel(path: Path, languages: list[str]) -> list[Pair]:
    """A TSV file has a column for each language. For `dev.en` and `dev.hi`, give either or just `dev`."""
    stem = path.with_suffix("") if path.suffix[1:] in languages else path
    sides = [stem.with_name(f"{stem.name}.{language}") for language in languages]
    is_two_files = stem != path or (not path.exists() and any(side.exists() for side in sides))
    pairs = []
    for number, row in enumerate(_side_by_side(*sides) if is_two_files else _table(path), 1):
        cells = [cell.strip() for cell in row if cell.strip()]
        if len(cells) == 2:
            pairs.append((cells[0], cells[1]))
        elif cells:
            shape = "in each file" if is_two_files else "with a tab between them"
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


def _table(path: Path) -> list[list[str]]:
    """A spreadsheet quotes every cell, or those that hold a quotation mark, which it doubles. Other quotes are text."""
    rows = [line.split("\t") for line in open_lines(path)]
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
    if sorted(header) == sorted(languages) or ({"english", "source"} & set(header) and "".join(header).isascii()):
        pairs = pairs[1:]
    is_swapped = header == languages[::-1]
    if ENGLISH in languages and pairs:
        latin = [sum(map(str.isascii, text)) / len(text) for text in map("".join, zip(*pairs, strict=True))]
        is_swapped = latin[languages.index(ENGLISH)] < max(latin)
    return [(second, first) for first, second in pairs] if is_swapped else pairs
