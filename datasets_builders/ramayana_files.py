"""The files of IIT Kanpur's Vālmīki Rāmāyaṇa, and the rule that splits its chapters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import datasets

from hf_kavya.datasets_builders.base import github_folder
from hf_kavya.errors import KavyaError
from hf_kavya.text.scripts import Scheme
from hf_kavya.text.transcript import to_marked

HOMEPAGE = "https://github.com/naren-m/ramayanam"
COMMIT = "1b4ceedea50ff0187befb3b0be995b4bdb158c04"

_ENTRY = re.compile(r"^(\d+)::(\d+)::(\d+)::(.*)$", re.MULTILINE)
_NOT_VERSE = re.compile(
    r"\[[^\]]*\]?|\([^)]*\)|[A-Za-z]{2,}|(?<![\u0900-\u097f])[A-Za-z]|[A-RT-Za-rt-z]|[sS](?![\u0900-\u0963])"
)
_COLOPHON = re.compile(r"इत्या(र्ष|र्श).*|इति श्रीमद्.*")
_GLOSS_WORD = re.compile(r"[\u0900-\u0963][\u0900-\u0963:]*")
_SUPPLIED = re.compile(r"\([^)]*\)")


@dataclass(frozen=True)
class Entry:
    id: str
    split: str
    verse: str
    # The gloss's Sanskrit words, in prose order, as typed.
    gloss: list[str]


def split_of(sarga: int) -> str:
    if sarga % 20 == 0:
        return "reserved"
    if sarga % 5 == 0:
        return "test"
    return "validation" if sarga % 15 == 7 else "train"


def read_entries(folder: str | None, downloads: datasets.DownloadManager) -> Iterator[Entry]:
    root = Path(folder) if folder else github_folder(downloads, HOMEPAGE, COMMIT)
    paths = sorted(root.rglob("*Kanda_sarga_*_sloka.txt"))
    if not paths:
        raise KavyaError(f"no Rāmāyaṇa chapters (*_sloka.txt) in {root}")
    for path in paths:
        glosses = _read(path.with_name(path.name.replace("_sloka", "_meaning")))
        for key, text in _read(path).items():
            # Book 6 ends every gloss word with a colon, which is no visarga there.
            gloss = _SUPPLIED.sub(" ", glosses.get(key, "").replace(":", "" if key[0] == "6" else ":"))
            verse = _COLOPHON.sub("", _NOT_VERSE.sub(" ", text))
            yield Entry(".".join(key), split_of(int(key[1])), _marked(verse), _GLOSS_WORD.findall(gloss))


def held_out_verses(folder: str | None, downloads: datasets.DownloadManager) -> Iterator[str]:
    return (entry.verse for entry in read_entries(folder, downloads) if entry.split != "train")


def _read(path: Path) -> dict[tuple[str, ...], str]:
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    return {tuple(entry[:3]): entry[3] for entry in _ENTRY.findall(text)}


def _marked(verse: str) -> str:
    try:
        return to_marked(verse, Scheme.Devanagari)
    except KavyaError:
        return ""
