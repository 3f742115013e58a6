"""Writing files so that a failure never damages what was there, and telling whether they have changed."""

import hashlib
import os
import re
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
        try:
            yield draft
        except Exception as error:
            # torch, safetensors and tokenizers report a full disk in errors of their own.
            if isinstance(error, RuntimeError) and isinstance(cause := error.__context__, OSError):
                raise OSError(cause.errno, cause.strerror, str(target)) from error
            if failure := re.search(r"\(os error (\d+)\)$", str(error)):
                raise OSError(int(failure[1]), os.strerror(int(failure[1])), str(target)) from error
            raise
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
