"""The verses of sanskritsahitya.org, many with a model-made anvaya."""

import json
import re
import zlib
from collections.abc import Iterator

import datasets

from hf_kavya.datasets_builders import sahitya_files
from hf_kavya.datasets_builders.base import Row
from hf_kavya.datasets_builders.pairs_base import PairBuilder
from hf_kavya.datasets_builders.ramayana_files import held_out_verses
from hf_kavya.errors import KavyaError
from hf_kavya.text.scripts import Scheme
from hf_kavya.text.transcript import to_marked

VALIDATION_EVERY = 50

_HELD_OUT_WORKS = re.compile(r".*(gita|raghuva).*|mahabharatam 6\.(2[3-9]|3\d|40)|shishupalavadham (\d|10)")
_ENGLISH = re.compile("[A-Za-z]{3}")
_VOCATIVE_MARKER = re.compile(r"(?<!\S)हे(?!\S)")


class Sahitya(PairBuilder):
    """Epic and classical verse from sanskritsahitya.org. By that site's account a model made its anvayas.

    The `unordered` split holds the verses that have none.
    """

    VERSION = datasets.Version("1.0.0")
    HOMEPAGE = sahitya_files.HOMEPAGE
    SPLITS = ("train", "validation", "unordered")

    def _rows(self, downloads: datasets.DownloadManager) -> Iterator[tuple[str, Row]]:
        held_out = self._held_out(held_out_verses(self.config.ramayana_dir, downloads))
        for name, path in sahitya_files.find_files(self.config.data_dir, downloads).items():
            work = sahitya_files.work_of(name)
            for entry in json.loads(path.read_text(encoding="utf-8"))["data"]:
                entry_id, anvaya = f"{work}.{entry.get('c', 1)}.{entry.get('n')}", entry.get("anv")
                if not entry.get("v") or not (verse := self._verse(entry_id, entry["v"])):
                    continue
                if _HELD_OUT_WORKS.fullmatch(f"{work} {entry.get('c')}"):
                    self._drop(entry_id, "in a held-out work")
                elif held_out.touches(verse):
                    self._drop(entry_id, "near a held-out verse")
                # One book carries another edition's English gloss in this field, out of step with its verses.
                elif not anvaya or _ENGLISH.search(anvaya):
                    yield "unordered", {column: [] for column in self.FEATURES} | {"id": entry_id, "verse": verse}
                elif row := self._pair(entry_id, verse, _VOCATIVE_MARKER.sub("", anvaya), Scheme.Devanagari, 2):
                    yield "train" if zlib.crc32(entry_id.encode()) % VALIDATION_EVERY else "validation", row

    def _verse(self, entry_id: str, text: str) -> str:
        try:
            return to_marked(text, Scheme.Devanagari)
        except KavyaError:
            self._drop(entry_id, "not all Devanagari")
            return ""
