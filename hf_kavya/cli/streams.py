"""Where a command's verses come from and where its results go."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from hf_kavya.errors import KavyaError
from hf_kavya.files import atomic_path
from hf_kavya.results import Analysis
from hf_kavya.text.detect import NO_VERSE
from hf_kavya.text.lines import open_lines, read_lines
from hf_kavya.text.scripts import script_named
from hf_kavya.text.verses import Verse, read_verses

_MOST_BAD_VERSES_FIRST = 1_000


@contextmanager
def open_verses(
    text: list[str] | None, path: Path | None, output: Path | None, script: str | None, to: str | None, lines: bool
) -> Iterator[Iterator[Verse]]:
    """Refuses input with no good verse, and does so before the model is loaded."""
    scheme, _ = (name and script_named(name) for name in (script, to))
    with open_input(text, path, output, "verse") as source:
        yield _from_first_good(read_verses(source, scheme or None, lines))


@contextmanager
def open_input(text: list[str] | None, path: Path | None, output: Path | None, unit: str) -> Iterator[Iterator[str]]:
    """The lines of the arguments, the file or standard input."""
    if text and path:
        raise KavyaError(f"give either a {unit} or --input, not both")
    if path and output and output.exists() and output.samefile(path):
        raise KavyaError(f"the output would replace the input, {path}")
    if text:
        yield iter(" ".join(text).splitlines())
    elif path and str(path) != "-":
        with closing(open_lines(path)) as lines:
            # The first line now, so that a missing file is reported before a model is loaded.
            yield chain(list(islice(lines, 1)), lines)
    elif sys.stdin.isatty() and not path:
        raise KavyaError(f"give a {unit}, a file with --input, or text on standard input")
    else:
        yield read_lines(sys.stdin.buffer, "standard input")


def not_empty(lines: Iterator[str]) -> Iterator[str]:
    if (first := next(lines, None)) is None:
        raise KavyaError("the input is empty")
    return chain([first], lines)


def _from_first_good(verses: Iterator[Verse]) -> Iterator[Verse]:
    seen, bad = [], []
    for verse in verses:
        seen.append(verse)
        if verse.error:
            bad.append(verse)
        elif verse.text:
            return chain(seen, verses)
        if len(bad) > _MOST_BAD_VERSES_FIRST:
            break
    raise KavyaError(f"line {bad[0].line}: {bad[0].error}" if bad else NO_VERSE)


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    if path is None or str(path) == "-":
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
        yield sys.stdout
        sys.stdout.flush()
    else:
        with ExitStack() as stack:
            # A device or a pipe cannot be replaced, and has nothing to lose.
            draft = path if path.exists() and not path.is_file() else stack.enter_context(atomic_path(path))
            yield stack.enter_context(draft.open("w", encoding="utf-8", newline=""))


def reporting(analyses: Iterator[Analysis], failed: list[int]) -> Iterator[Analysis]:
    """Shows progress on a terminal and reports each bad verse, whose line it adds to `failed`."""
    for analysis in progress(analyses, "verses"):
        if analysis.error:
            failed.append(analysis.line)
            warn(analysis.line, analysis.error)
        yield analysis


def progress[Item](items: Iterator[Item], unit: str) -> Iterator[Item]:
    """A bar on a terminal, and none in a pipe."""
    return iter(tqdm(items, unit=f" {unit}", delay=2, leave=False, disable=None))


def warn(line: int, error: str) -> None:
    tqdm.write(f"kavya: line {line}: {error}", file=sys.stderr)
