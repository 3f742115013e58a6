"""Where a run finds its corpora."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

import datasets

from hf_kavya.datasets_builders import BUILDERS
from hf_kavya.datasets_builders.base import CorpusBuilder
from hf_kavya.errors import KavyaError
from hf_kavya.files import digest

_USERS_OWN = ("pairs", "prose")


@dataclass
class Corpora:
    """`folder` holds `ramayana`, `sahitya` and `dcs`. Without it they are downloaded."""

    folder: Path | None = None
    held_out: list[Path] = field(default_factory=list)
    pairs: Path | None = None
    prose: Path | None = None
    _loaded: dict[str, datasets.DatasetDict] = field(default_factory=dict, init=False)

    def builder(self, name: str) -> CorpusBuilder:
        if name not in BUILDERS:
            raise KavyaError(f"unknown data set {name!r}; choose from {', '.join(BUILDERS)}")
        path = getattr(self, name) if name in _USERS_OWN else self.folder and self.folder / name
        if path is None and name in _USERS_OWN:
            raise KavyaError(f"this needs your own {name}: give --{name}")
        filters_ramayana = self.folder and name not in ("ramayana", "pairs")
        return BUILDERS[name](
            data_dir=path and str(path.resolve()),
            ramayana_dir=str(self.folder.resolve() / "ramayana") if self.folder and filters_ramayana else None,
            download_ramayana=self.folder is None,
            held_out=tuple(sorted(str(file.resolve()) for file in self.held_out)),
        )

    def digests(self) -> dict[str, object]:
        """What the prose and the held-out files hold, so that a run notices when they change."""
        return {"prose": self.prose and digest(self.prose), "held_out": sorted(map(digest, self.held_out))}

    def load(self, name: str) -> datasets.DatasetDict:
        """Builds the corpus if need be, and says once what was dropped."""
        if name not in self._loaded:
            builder = self.builder(name)
            self._loaded[name] = builder.load()
            if name == "pairs":
                for line, reason in builder.dropped().items():
                    print(f"{self.pairs}, {line}: {reason}", file=sys.stderr)
            print(builder.report(), file=sys.stderr)
        return self._loaded[name]
