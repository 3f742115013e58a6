"""The share of lines with the same words in the same order."""

from hf_kavya.metrics import scores
from hf_kavya.metrics.module import WordMetric


class ExactMatch(WordMetric):
    def _score(self, predictions: list[str], references: list[str]) -> float:
        return scores.exact_match([line.split() for line in predictions], [line.split() for line in references])
