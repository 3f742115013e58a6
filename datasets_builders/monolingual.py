"""Plain text of any size, for translation."""

from collections.abc import Iterator
from pathlib import Path

import datasets

from hf_kavya.datasets_builders.base import TEXT, CorpusConfig, Row
from hf_kavya.errors import KavyaError
from hf_kavya.text.lines import open_lines


class Monolingual(datasets.GeneratorBasedBuilder):
    """A sentence a line, as IndicCorp comes: a text file or a folder of them, which may be .gz, .bz2 or .xz.

    `Monolingual(data_dir=path).as_streaming_dataset("train")` reads it as it goes, and copies nothing.
    """

    VERSION = datasets.Version("1.0.0")
    BUILDER_CONFIG_CLASS = CorpusConfig

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(description=self.__doc__ or "", features=datasets.Features(text=TEXT))

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator("train", {"path": self.config.data_dir})]

    def _generate_examples(self, path: str) -> Iterator[tuple[int, Row]]:
        return enumerate({"text": line} for line in sentences_in(Path(path)))


def sentences_in(path: Path) -> Iterator[str]:
    files = sorted(file for file in path.rglob("[!.]*") if file.is_file()) if path.is_dir() else [path]
    sentences = filter(None, (line.strip() for file in files for line in open_lines(file)))
    if (first := next(sentences, None)) is None:
        raise KavyaError(f"{path} holds no text")
    yield first
    yield from sentences
