"""F1 over words and compound members, whatever their script and spelling."""

from hf_kavya.metrics import scores
from hf_kavya.metrics.module import WordMetric
from hf_kavya.metrics.words import words_of


class SplitF1(WordMetric):
    def _score(self, predictions: list[str], references: list[str]) -> float:
        return scores.word_f1(words_of(predictions, members=True), words_of(references, members=True))
