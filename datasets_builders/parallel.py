"""Parallel test sets, for translation."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import datasets
from datasets.fingerprint import Hasher

from hf_kavya.datasets_builders.base import Row
from hf_kavya.text.languages import check_language
from hf_kavya.text.parallel_files import Pair, read_parallel


@dataclass
class ParallelConfig(datasets.BuilderConfig):
    """`data_dir` is a TSV file, or the `dev` of WAT's `dev.en` and `dev.hi`."""

    languages: tuple[str, str] = ("en", "hi")

    def pairs(self) -> list[Pair]:
        return read_parallel(Path(self.data_dir), list(map(check_language, self.languages)))

    def create_config_id(self, config_kwargs: dict[str, Any], custom_features: Any = None) -> str:
        # The stock id hashes paths alone, and would serve an edited file from the cache.
        return Hasher.hash((self.languages, self.pairs()))


class Parallel(datasets.GeneratorBasedBuilder):
    """Sentences with their translations, in the `translation` column that Hugging Face data sets use."""

    VERSION = datasets.Version("1.0.0")
    BUILDER_CONFIG_CLASS = ParallelConfig
    config: ParallelConfig

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features(translation=datasets.Translation(list(self.config.languages)))
        return datasets.DatasetInfo(description=self.__doc__ or "", features=features)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator("test")]

    def _generate_examples(self) -> Iterator[tuple[int, Row]]:
        for number, pair in enumerate(self.config.pairs()):
            yield number, {"translation": dict(zip(self.config.languages, pair, strict=True))}
