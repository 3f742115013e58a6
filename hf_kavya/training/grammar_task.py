"""Training the orderer's lower layers on the DCS's grammar and trees."""

import numpy as np

from hf_kavya.batching import in_batches
from hf_kavya.modeling import KavyaGuruModel, KavyaGuruTokenizer
from hf_kavya.modeling.padding import IGNORED, padded
from hf_kavya.ordering import WordOrderer
from hf_kavya.text.alphabet import mark_words
from hf_kavya.training.batches import Batch, Row
from hf_kavya.training.labels import grammar_labels


def marked_words(rows: list[Row]) -> list[str]:
    return [mark_words(row["words"], row["breaks"]) for row in rows]


class WordTask:
    """Rows of split words in verse order."""

    def __init__(self, rows: list[Row], model: KavyaGuruModel, tokenizer: KavyaGuruTokenizer) -> None:
        self.rows, self._tokenizer, self._config = rows, tokenizer, model.config

    def sizes(self) -> np.ndarray:
        return np.array([len(row["words"]) for row in self.rows])

    def _inputs(self, rows: list[Row]) -> Batch:
        return {"input_ids": self._tokenizer.input_ids(marked_words(rows)), "presplit": True}


class GrammarTask(WordTask):
    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        labels = padded([grammar_labels(row, self._config.features) for row in rows], IGNORED)
        return self._inputs(rows) | {"grammar_labels": labels}

    def scores(self, model: KavyaGuruModel) -> dict[str, float]:
        """Each feature's accuracy on the words that have it."""
        predicted = in_batches(WordOrderer(model, self._tokenizer).grammar, marked_words(self.rows), len)
        scores = {}
        for name in self._config.features:
            right = [
                word.get(name) == truth
                for row, words in zip(self.rows, predicted, strict=True)
                for word, truth in zip(words, row[name], strict=True)
                if truth
            ]
            scores[name] = 100 * sum(right) / max(1, len(right))
        return scores


class SyntaxTask(GrammarTask):
    """Grammar, and each word's head where the DCS has a tree."""

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        heads = [
            [IGNORED if head < 0 else 0 if head == word else head + 1 for word, head in enumerate(row["heads"])]
            for row in rows
        ]
        return super().collate(rows, seeds) | {"heads": padded(heads, IGNORED)}
