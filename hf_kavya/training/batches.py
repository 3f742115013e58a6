"""Batches as a pure function of the step, which is what lets a run resume exactly."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, Protocol

import numpy as np

Row = dict[str, Any]
Batch = dict[str, Any]
# From a model to its scores.
Validation = Callable[[Any], dict[str, float]]


class Task(Protocol):
    """Rows of a corpus, and how they become a model's inputs."""

    @property
    def rows(self) -> Sequence[Row]: ...

    def sizes(self) -> np.ndarray:
        """Each row's length, in the unit that the loss is averaged over."""

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        """The model's arguments. Any noise in a row comes from that row's seed."""


class ScoredTask(Task, Protocol):
    def scores(self, model: Any) -> dict[str, float]:
        """How well the model does on these rows."""


@dataclass
class Share:
    """One process's part of a step's batch. `weight` is its share of the whole batch's loss."""

    batch: Batch
    weight: float


class Mixture:
    """Each step draws one task, and takes the next batch of similar lengths from it.

    A corpus too large for memory is a sequence of tasks, its shards, of which one is held at a time. The tasks'
    `shares` of the steps may be a function of the step.
    """

    def __init__(
        self,
        tasks: Sequence[Task | Sequence[Task]],
        shares: list[float] | Callable[[int], list[float]],
        batch_size: int,
        seed: int,
    ) -> None:
        self._corpora = [task if isinstance(task, Sequence) else [task] for task in tasks]
        self._shares, self._batch_size, self._seed = shares, batch_size, seed

    def batches(self, first_step: int, process: int, processes: int) -> Iterator[Share]:
        for task, sizes, indexes, seeds in islice(self._plan(), first_step, None):
            own = slice(process, None, processes)
            weight = sizes[indexes[own]].sum() / sizes[indexes].sum()
            # A process left without a row still has to take part in the step.
            own = own if weight else slice(1)
            yield Share(task.collate([task.rows[index] for index in indexes[own]], seeds[own]), float(weight))

    def _plan(self) -> Iterator[tuple[Task, np.ndarray, list[int], list[int]]]:
        draws = random.Random(self._seed)
        streams = [self._epochs(number) for number in range(len(self._corpora))]
        for step in count():
            (stream,) = draws.choices(streams, self._shares(step) if callable(self._shares) else self._shares)
            task, sizes, indexes = next(stream)
            yield task, sizes, indexes, [draws.getrandbits(32) for _ in indexes]

    def _epochs(self, number: int) -> Iterator[tuple[Task, np.ndarray, list[int]]]:
        for epoch in count():
            generator = np.random.default_rng([self._seed, number, epoch])
            for task in self._corpora[number]:
                sizes = task.sizes()
                by_length = np.argsort(sizes * generator.uniform(0.97, 1.03, len(sizes)))
                total = np.cumsum(sizes[by_length])
                parts = max(1, round(total[-1] / self._batch_size))
                cuts = np.searchsorted(total, np.linspace(0, total[-1], parts + 1)[1:-1])
                batches = [batch for batch in np.split(by_length, cuts) if len(batch)]
                yield from ((task, sizes, batches[at].tolist()) for at in generator.permutation(len(batches)))
