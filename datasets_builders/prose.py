"""Plain Sanskrit prose."""

from collections.abc import Iterator
from pathlib import Path

import datasets

from hf_kavya.datasets_builders.base import TEXT, CorpusBuilder, Row
from hf_kavya.datasets_builders.ramayana_files import held_out_verses
from hf_kavya.errors import KavyaError
from hf_kavya.text.alphabet import BREAK, SPACE
from hf_kavya.text.lines import open_lines
from hf_kavya.text.transcript import transcribe
from hf_kavya.text.verses import Verse, read_verses

_SENTENCE_LETTERS = range(12, 400)


class Prose(CorpusBuilder):
    """The sentences of a text file, or of a folder of `.txt` files, in any script and with their sandhi."""

    VERSION = datasets.Version("1.0.0")
    SPLITS = ("train",)
    FEATURES = datasets.Features(id=TEXT, text=TEXT)

    def _rows(self, downloads: datasets.DownloadManager) -> Iterator[tuple[str, Row]]:
        if self.config.data_dir is None:
            raise KavyaError("give the prose file or folder as data_dir")
        has_ramayana = self.config.ramayana_dir or self.config.download_ramayana
        ramayana = held_out_verses(self.config.ramayana_dir, downloads) if has_ramayana else ()
        held_out, seen = self._held_out(ramayana), set()
        for line_id, line in self._lines(Path(self.config.data_dir)):
            if line.error:
                self._drop(line_id, "not all Sanskrit, or over-long")
                continue
            for number, sentence in enumerate(transcribe(line.text, line.script).marked.split(BREAK), 1):
                sentence_id = f"{line_id}.{number}"
                if len(sentence) not in _SENTENCE_LETTERS or SPACE not in sentence:
                    self._drop(sentence_id, "too short or too long")
                elif sentence in seen:
                    self._drop(sentence_id, "repeated")
                elif held_out.touches(sentence):
                    self._drop(sentence_id, "near a held-out verse")
                else:
                    seen.add(sentence)
                    yield "train", {"id": sentence_id, "text": sentence}

    @staticmethod
    def _lines(root: Path) -> Iterator[tuple[str, Verse]]:
        for path in sorted(root.rglob("*.txt")) if root.is_dir() else [root]:
            lines = read_verses(open_lines(path), one_a_line=True)
            yield from ((f"{path.stem}.{line.line}", line) for line in lines if line.text)
