"""A user's own verses and anvayas."""

import zlib
from collections.abc import Iterator
from pathlib import Path

import datasets

from hf_kavya.datasets_builders.base import Row
from hf_kavya.datasets_builders.pairs_base import PairBuilder
from hf_kavya.errors import KavyaError
from hf_kavya.text.alphabet import canonical, letters_of
from hf_kavya.text.detect import detect_script
from hf_kavya.text.pair_files import read_records
from hf_kavya.text.scripts import ROMAN_SCHEMES
from hf_kavya.text.transcript import transcribe
from hf_kavya.text.verses import one_verse_each

VALIDATION_EVERY = 5


class Pairs(PairBuilder):
    """A CSV, TSV or JSONL file with `verse` and `anvaya` columns. About a fifth is kept for validation."""

    VERSION = datasets.Version("1.0.1")

    def _rows(self, downloads: datasets.DownloadManager) -> Iterator[tuple[str, Row]]:
        rows = list(self._read())
        # By the verse's letters, so that a repeated verse is never on both sides.
        validates = [zlib.crc32(canonical(letters_of(row["verse"])).encode()) % VALIDATION_EVERY == 0 for row in rows]
        # A file of one or two corrections must still teach something.
        is_only_text = all(validates)
        for row, in_validation in zip(rows, validates, strict=True):
            yield "validation" if in_validation and not is_only_text else "train", row

    def _read(self) -> Iterator[Row]:
        if self.config.data_dir is None:
            raise KavyaError("give the file of pairs as data_dir")
        records = list(read_records(Path(self.config.data_dir), "verse", "anvaya"))
        held_out = self._held_out()
        for number, record in records:
            line = f"line {number}"
            (verse,) = one_verse_each([record.get("verse", "")])
            if error := record.get("error") or verse.error:
                self._drop(line, error)
                continue
            marked = transcribe(verse.text, verse.script).marked
            anvaya = record["anvaya"].removeprefix(verse.speaker)
            try:
                script = verse.script if anvaya.isascii() and verse.script in ROMAN_SCHEMES else detect_script([anvaya])
            except KavyaError as error:
                self._drop(line, str(error))
                continue
            if held_out.touches(marked):
                self._drop(line, "near a held-out verse")
            elif row := self._pair(line, marked, anvaya, script, most_strays=2):
                yield row
