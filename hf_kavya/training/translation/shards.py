"""Training text as token ids on disk. A shard is a sample of the whole, and one is in memory at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from hf_kavya.errors import KavyaError
from hf_kavya.modeling import UnmtTokenizer
from hf_kavya.modeling.translation.configuration import END
from hf_kavya.training.batches import Row

HELD_BACK = "held-back"
_SENTENCES_A_SHARD = 100_000
_HELD_BACK_SENTENCES = 300
_LINES_AT_ONCE = 20_000


def write_shards(folder: Path, lines: Callable[[], Iterator[str]], tokenizer: UnmtTokenizer, longest: int) -> None:
    total = sum(1 for _ in lines())
    shards, hold_every = -(-total // _SENTENCES_A_SHARD), max(total // _HELD_BACK_SENTENCES, 20)
    kept = 0
    for chunk in batched(lines(), _LINES_AT_ONCE, strict=False):
        parts: dict[str, list[int]] = {}
        for ids in tokenizer.ids_of(list(chunk)):
            if 0 < len(ids) <= longest:
                name = f"{kept % shards:05}" if kept % hold_every else HELD_BACK
                parts.setdefault(name, []).extend([*ids, END])
                kept += 1
        for name, tokens in parts.items():
            with (folder / name).open("ab") as file:
                np.array(tokens, np.int32).tofile(file)
    if kept < 2:
        raise KavyaError(f"too little text: {kept} sentences of {longest} tokens or fewer. Is there one on each line?")


class Shard(Sequence[Row]):
    """Rows with `input_ids`."""

    def __init__(self, path: Path) -> None:
        self.tokens = np.fromfile(path, np.int32)
        self._ends = np.flatnonzero(self.tokens == END)
        # With the end token.
        self.lengths = np.diff(self._ends, prepend=-1)

    def __len__(self) -> int:
        return len(self._ends)

    def __getitem__(self, index: Any) -> Any:
        return {"input_ids": self.tokens[self._ends[index] - self.lengths[index] + 1 : self._ends[index]].tolist()}


class Shards[Item](Sequence[Item]):
    """What `make` makes of each training shard in a folder, read only when it is asked for."""

    def __init__(self, folder: Path, make: Callable[[Shard], Item]) -> None:
        self._paths, self._make = sorted(folder.glob("[0-9]*")), make

    def __len__(self) -> int:
        return len(self._paths)

    def __getitem__(self, index: Any) -> Any:
        return self._make(Shard(self._paths[index]))
