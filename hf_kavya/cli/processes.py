"""Sharing a file among the processes that `accelerate launch` starts."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import batched
from pathlib import Path

from hf_kavya.errors import KavyaError

_ITEMS_A_PROCESS = 1_000


class Processes:
    """Every process reads the input and works on its own part of it. The first alone writes, in the input's order."""

    def __init__(self, device: str, text: list[str] | None, input_file: Path | None) -> None:
        self.device, self._state = device, None
        if int(os.environ.get("WORLD_SIZE", 1)) > 1 and "LOCAL_RANK" in os.environ:
            if not text and str(input_file or "-") == "-":
                raise KavyaError("several processes cannot share standard input; give a file with --input")
            import torch
            from accelerate import Accelerator

            # Unlike PartialState, it heeds ACCELERATE_USE_CPU.
            self._state = Accelerator(cpu=not torch.cuda.is_available())
            self.device = str(self._state.device)

    def output(self, path: Path | None) -> Path | None:
        return Path(os.devnull) if self._state and not self._state.is_main_process else path

    def map[Item, Result](
        self, function: Callable[[Iterable[Item]], Iterator[Result]], items: Iterator[Item]
    ) -> Iterator[Result]:
        """`function` gives one result for each item."""
        if self._state is None:
            yield from function(items)
            return
        from accelerate.utils import gather_object

        count, own = self._state.num_processes, self._state.process_index
        for chunk in batched(items, count * _ITEMS_A_PROCESS, strict=False):
            results = gather_object(list(function(chunk[own * len(chunk) // count : (own + 1) * len(chunk) // count])))
            yield from results if self._state.is_main_process else ()
