"""A file as lines of text, however an editor saved it."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

from hf_kavya.errors import KavyaError
from hf_kavya.text.limits import LONGEST_LINE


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
