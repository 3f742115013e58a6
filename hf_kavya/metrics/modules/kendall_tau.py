"""Kendall's τ between the two orders, averaged over lines."""

from hf_kavya.metrics import scores
from hf_kavya.metrics.module import WordMetric


class KendallTau(WordMetric):
    def _score(self, predictions: list[str], references: list[str]) -> float:
        return scores.kendall_tau([line.split() for line in predictions], [line.split() for line in references])
