"""Writing files so that a failure never damages what was there, and telling whether they have changed."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hf_kavya.errors import KavyaError


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """A path to write a file or a new folder at. It becomes `target` only if the block succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        for file in [draft] if draft.is_file() else filter(Path.is_file, draft.rglob("*")):
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def new_folder(target: Path) -> Iterator[Path]:
    """An empty folder that becomes `target`, which must not hold anything yet."""
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise KavyaError(f"{target} already exists; choose a new or empty folder")
    with atomic_path(target) as draft:
        draft.mkdir()
        yield draft


def digest(path: Path) -> str:
    """A hash of what a file, or all the files of a folder, hold."""
    found = hashlib.sha256()
    for each in filter(Path.is_file, sorted(path.rglob("*"))) if path.is_dir() else [path]:
        with each.open("rb") as file:
            hashlib.file_digest(file, lambda: found)
    return found.hexdigest()
