"""One feature through each interface, on one line and on a file."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.timing import KAVYA, Figure, cold_start, median_milliseconds, run_command, seconds
from hf_kavya.text import transcript
from hf_kavya.text.lines import open_lines

SINGLE_LINES = 100


@dataclass
class Feature:
    name: str
    unit: str
    # Each takes a line, or a list of them.
    python: Callable[[Any], object]
    pipeline: Callable[[Any], object] | None
    # The arguments of `kavya`.
    command: list[object]


def through_interfaces(
    feature: Feature, path: Path, peer: Figure | None = None, peer_alone: Figure | None = None
) -> Iterator[Figure]:
    """Python stands beside the peer, and the other interfaces beside Python."""
    name, lines, rate = feature.name, list(open_lines(path)), f"{feature.unit}/s"

    def alone(call: Callable[[Any], object]) -> float:
        _forget_words()
        return median_milliseconds(call, lines[:SINGLE_LINES])

    def in_bulk(call: Callable[[Any], object]) -> float:
        _forget_words()
        return len(lines) / seconds(partial(call, lines))

    one, many = Figure("Python", alone(feature.python), "ms"), Figure("Python", in_bulk(feature.python), rate)
    yield Figure(f"{name}, one, Python", one.value, "ms", peer_alone)
    yield Figure(f"{name}, {len(lines):,}, Python", many.value, rate, peer)
    if feature.pipeline:
        yield Figure(f"{name}, one, pipeline", alone(feature.pipeline), "ms", one)
        yield Figure(f"{name}, {len(lines):,}, pipeline", in_bulk(feature.pipeline), rate, many)
    taken, megabytes = run_command(KAVYA, *feature.command, "-i", path, "-o", os.devnull)
    yield Figure(f"{name}, {len(lines):,}, command with start-up", len(lines) / taken, rate, many)
    cold = cold_start(KAVYA, *feature.command, "--", lines[0])
    # A job under half as long as the start-up would leave mostly noise.
    if taken > 1.5 * cold:
        yield Figure(f"{name}, {len(lines):,}, command less start-up", len(lines) / (taken - cold), rate, many)
    yield Figure(f"{name}, {len(lines):,}, command's peak memory", megabytes, "MB")
    yield Figure(f"{name}, one, command from cold", cold, "s", importing())


@cache
def importing() -> Figure:
    taken = cold_start(sys.executable, "-c", "from transformers import PreTrainedModel")
    return Figure("importing transformers", taken, "s")


def _forget_words() -> None:
    """So that no interface gains from the words that another has read."""
    transcript._read_chunk.cache_clear()
    transcript._first_unit.cache_clear()
