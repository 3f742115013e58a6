"""Measurements, and the two ways to take one."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch

from hf_kavya.precision import has_fast_bf16

KAVYA = str(Path(sys.executable).with_name("kavya"))
# What a peer may choose from. Emulated bfloat16 is never its best, and would take many minutes to time.
PRECISIONS = (torch.float32, torch.bfloat16) if has_fast_bf16(torch.device("cpu")) else (torch.float32,)
_COLD_STARTS = 3
# Linux counts the parent's memory in a child's peak, so a small process stands between.
_WATCHER = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Figure:
    job: str
    value: float
    unit: str
    beside: Figure | None = None

    @property
    def amount(self) -> str:
        return f"{self.value:,.{0 if self.value >= 100 else 1 if self.value >= 10 else 2}f} {self.unit}"

    def row(self) -> str:
        """In Markdown. The ratio is this figure over the one beside it."""
        other = self.beside
        comparison = f"{other.job}: {other.amount} | {self.value / other.value:.3g}" if other else " | "
        return f"| {self.job} | {self.amount} | {comparison} |"


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def median_milliseconds(job: Callable[[Any], object], inputs: Iterable[object]) -> float:
    return 1000 * statistics.median(seconds(partial(job, each)) for each in inputs)


def run_command(*command: object) -> tuple[float, float]:
    """Seconds, and peak memory in megabytes."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _WATCHER, *map(str, command)], stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - start, int(done.stdout.split()[-1]) / (1e6 if sys.platform == "darwin" else 1e3)


def cold_start(*command: object) -> float:
    return min(run_command(*command)[0] for _ in range(_COLD_STARTS))
