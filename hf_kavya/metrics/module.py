"""The base of the `evaluate` modules. Each is a file of its own, because `evaluate.load` takes a file."""

import sys
from abc import ABC, abstractmethod

import datasets
import evaluate


class WordMetric(evaluate.Metric, ABC):
    """Compares lines of words. The result has one key, the module's name, and runs to 100."""

    @abstractmethod
    def _score(self, predictions: list[str], references: list[str]) -> float: ...

    def _info(self) -> evaluate.MetricInfo:
        lines = datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string"))
        return evaluate.MetricInfo(description=sys.modules[self.__module__].__doc__ or "", citation="", features=lines)

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        return {self.name: self._score(predictions, references)}
