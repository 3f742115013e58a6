"""What the builders share: where the files are, what is held out, and the report of what was dropped."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import datasets

from hf_kavya.datasets_builders.held_out import HeldOut, read_held_out
from hf_kavya.errors import KavyaError

Row = dict[str, Any]
TEXT = datasets.Value("string")
NUMBER = datasets.Value("int16")
_REPORT_FILE = "dropped.json"


@dataclass
class CorpusConfig(datasets.BuilderConfig):
    """`data_dir` is the corpus's folder or file. The public corpora download when it is None."""

    # Files of verses to keep out of training, in any edition.
    held_out: tuple[str, ...] = ()
    # The Rāmāyaṇa, whose validation, test and reserved chapters are kept out of the other corpora.
    ramayana_dir: str | None = None
    # Prose is a user's own file, so without `ramayana_dir` it fetches the Rāmāyaṇa only when asked to.
    download_ramayana: bool = False

    def create_config_id(self, config_kwargs: dict[str, Any], custom_features: Any = None) -> str:
        # The stock id hashes paths alone, and would serve an edited file from the cache.
        stamps = []
        for given in filter(None, (self.data_dir, self.ramayana_dir, *self.held_out)):
            root = Path(given).resolve()
            if not root.exists():
                raise KavyaError(f"{given} does not exist")
            files = sorted(root.rglob("*")) if root.is_dir() else [root]
            stamps += [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return hashlib.sha256(repr((sorted(config_kwargs.items()), stamps)).encode()).hexdigest()[:16]


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """A corpus in marked text. `load()` builds it once and caches it; `dropped()` says what was left out."""

    BUILDER_CONFIG_CLASS = CorpusConfig
    FEATURES: ClassVar[datasets.Features]
    SPLITS: ClassVar[tuple[str, ...]] = ("train", "validation")
    HOMEPAGE: ClassVar[str] = ""
    # An SPDX id in lower case, or "" if the source states none.
    LICENSE: ClassVar[str] = ""
    config: CorpusConfig

    def load(self) -> datasets.DatasetDict:
        self.download_and_prepare()
        return self.as_dataset()

    def dropped(self) -> dict[str, str]:
        """The reason for each entry that was left out, by its id."""
        self.download_and_prepare()
        return json.loads(Path(self.cache_dir, _REPORT_FILE).read_text(encoding="utf-8"))

    def report(self) -> str:
        reasons = Counter(self.dropped().values()).most_common()
        kept = ", ".join(f"{split.num_examples:,} {name}" for name, split in self.info.splits.items())
        dropped = "; ".join(f"{count:,} {reason}" for reason, count in reasons) or "nothing"
        return f"{self.name}: kept {kept}. Dropped: {dropped}."

    def _rows(self, downloads: datasets.DownloadManager) -> Iterator[tuple[str, Row]]:
        """Each row with the name of its split. What is left out goes to `_drop`."""
        raise NotImplementedError

    def _drop(self, entry_id: str, reason: str) -> None:
        self._dropped[entry_id] = reason

    def _held_out(self, verses: Iterable[str] = ()) -> HeldOut:
        """These verses, and those of the config's `held_out` files."""
        return HeldOut(chain(verses, *map(read_held_out, self.config.held_out)))

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description=self.__doc__ or "", features=self.FEATURES, homepage=self.HOMEPAGE, license=self.LICENSE
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        self._dropped: dict[str, str] = {}
        splits: dict[str, list[Row]] = {name: [] for name in self.SPLITS}
        for split, row in self._rows(dl_manager):
            splits[split].append(row)
        if not any(splits.values()):
            reasons = "".join(f"; {entry}: {reason}" for entry, reason in list(self._dropped.items())[:1])
            raise KavyaError(f"no usable entry in {self.config.data_dir or self.HOMEPAGE}{reasons}")
        Path(self._output_dir, _REPORT_FILE).write_text(json.dumps(self._dropped), encoding="utf-8")
        return [datasets.SplitGenerator(name, {"rows": rows}) for name, rows in splits.items() if rows]

    def _generate_examples(self, rows: list[Row]) -> Iterator[tuple[int, Row]]:
        yield from enumerate(rows)


def github_folder(downloads: datasets.DownloadManager, homepage: str, commit: str) -> Path:
    """A repository as it stood at one commit."""
    (folder,) = Path(downloads.download_and_extract(f"{homepage}/archive/{commit}.tar.gz")).iterdir()
    return folder
