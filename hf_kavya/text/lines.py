"""A file as lines of text, however an editor saved it."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from hf_kavya.errors import KavyaError
from hf_kavya.text.limits import LONGEST_LINE

_OPENERS: dict[str, Any] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}


def open_lines(path: Path) -> Generator[str]:
    """The lines of a file, which is compressed if its name says so."""
    try:
        with _OPENERS.get(path.suffix, open)(path, "rb") as file:
            yield from read_lines(file, str(path))
    except (EOFError, lzma.LZMAError) as error:
        raise KavyaError(f"{path} is damaged: {error}") from None


def read_lines(file: BinaryIO, name: str) -> Iterator[str]:
    """UTF-8, or UTF-16 with the byte-order mark that Windows writes. Lines come without their endings."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    is_utf16 = buffered.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = io.TextIOWrapper(buffered, "utf-16" if is_utf16 else "utf-8-sig")
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            if "\0" in line:
                raise UnicodeError
            if len(line) > LONGEST_LINE:
                raise KavyaError(f"line {number} of {name} is longer than {LONGEST_LINE:,} characters")
            yield line.removesuffix("\n")
    except UnicodeError:
        raise KavyaError(f"{name} is not a UTF-8 or UTF-16 text file; save it as plain text in UTF-8") from None
