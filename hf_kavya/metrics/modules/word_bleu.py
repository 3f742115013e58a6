"""Corpus BLEU in whole words."""

from hf_kavya.metrics import scores
from hf_kavya.metrics.module import WordMetric


class WordBleu(WordMetric):
    def _score(self, predictions: list[str], references: list[str]) -> float:
        return scores.word_bleu([line.split() for line in predictions], [line.split() for line in references])
