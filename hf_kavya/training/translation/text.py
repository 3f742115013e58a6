"""Monolingual text, tokenised and parsed a chunk at a time, so that hours of parsing survive an interruption."""

import shutil
from collections.abc import Iterator
from itertools import batched, count, islice
from pathlib import Path

import torch
from joblib import Parallel, delayed

from hf_kavya.datasets_builders import Monolingual
from hf_kavya.files import atomic_path, digest
from hf_kavya.text.languages import normalise, tokenise
from hf_kavya.text.limits import MOST_CHARACTERS
from hf_kavya.training.runner import Runner
from hf_kavya.translation.parsing import has_failed, parse
from hf_kavya.translation.preorder import reordered

# A line of it is a sentence as written, its tokens and, if it was parsed, its tokens in SOV order, between tabs.
TEXT_FILE = "text.tsv"
RAW, TOKENS, REORDERED = range(3)

_LINES_A_CHUNK = 10_000


def prepared_text(runner: Runner, path: Path, language: str, parsed: bool, most: int | None) -> Path:
    """With `parsed`, a sentence that fails to parse is left out."""
    name = f"text/{language}" + "-parsed" * parsed + (f"-{most}" if most else "")
    stream = Monolingual(data_dir=str(path.resolve())).as_streaming_dataset("train")
    settings = {"text": digest(path)}

    def lines() -> Iterator[str]:
        return (line for batch in stream.iter(_LINES_A_CHUNK) for line in batch["text"])

    def write(folder: Path) -> None:
        sample = islice(lines(), 0, None, -(-sum(1 for _ in lines()) // most) if most else 1)
        scratch = runner.output / name / f"chunks-{settings['text'][:16]}"
        chunks = zip(
            batched(sample, _LINES_A_CHUNK, strict=False), (scratch / f"{n:08}" for n in count()), strict=False
        )
        jobs = (delayed(_write_chunk)(chunk, language, parsed, file) for chunk, file in chunks if not file.exists())
        Parallel(torch.get_num_threads())(jobs)
        with (folder / TEXT_FILE).open("wb") as whole:
            for file in sorted(scratch.glob("[0-9]*")):
                whole.write(file.read_bytes())

    text = runner.made(name, settings, write) / TEXT_FILE
    for scratch in (runner.output / name).glob("chunks-*"):
        shutil.rmtree(scratch, ignore_errors=True)
    return text


def prepare(lines: list[str], language: str, parsed: bool) -> list[list[str] | None]:
    """Each line's columns, or None if it fails to parse."""
    sentences = [tokenise(line, language) for line in lines]
    rows = [[normalise(line), " ".join(tokens)] for line, tokens in zip(lines, sentences, strict=True)]
    if not parsed:
        return list(rows)
    trees = zip(sentences, parse(lines), strict=True)
    orders = [None if has_failed(tree) else reordered(tokens, tree) for tokens, tree in trees]
    return [[*row, " ".join(order)] if order else None for row, order in zip(rows, orders, strict=True)]


def read_rows(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8") as file:
        yield from (line.removesuffix("\n").split("\t") for line in file)


def _write_chunk(lines: tuple[str, ...], language: str, parsed: bool, path: Path) -> None:
    rows = prepare([line for line in lines if len(line) <= MOST_CHARACTERS], language, parsed)
    with atomic_path(path) as draft:
        draft.write_text("".join("\t".join(row) + "\n" for row in rows if row), encoding="utf-8")
