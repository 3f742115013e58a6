"""The Rāmāyaṇa's verses with the word order of their glosses."""

from collections.abc import Iterator

import datasets

from hf_kavya.datasets_builders import ramayana_files
from hf_kavya.datasets_builders.base import Row
from hf_kavya.datasets_builders.pairs_base import PairBuilder
from hf_kavya.text.scripts import Scheme


class Ramayana(PairBuilder):
    """Books 1 to 6 of IIT Kanpur's Vālmīki Rāmāyaṇa, whose editors glossed each verse in prose order."""

    VERSION = datasets.Version("1.0.0")
    HOMEPAGE = ramayana_files.HOMEPAGE
    SPLITS = ("train", "validation", "test")

    def _rows(self, downloads: datasets.DownloadManager) -> Iterator[tuple[str, Row]]:
        entries = list(ramayana_files.read_entries(self.config.data_dir, downloads))
        held_out = self._held_out(entry.verse for entry in entries if entry.split != "train")
        for entry in entries:
            if entry.split == "reserved":
                self._drop(entry.id, "in a reserved chapter")
            # The epic is full of stock half-verses, so only whole repeats go.
            elif entry.split == "train" and held_out.covers(entry.verse):
                self._drop(entry.id, "repeats a held-out verse")
            elif row := self._pair(entry.id, entry.verse, " ".join(entry.gloss), Scheme.Devanagari, most_strays=1):
                yield entry.split, row
