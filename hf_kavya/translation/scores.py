"""BLEU and chrF by sacreBLEU, with paired bootstrap intervals."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from hf_kavya.errors import KavyaError

RESAMPLES = 1_000


@dataclass(frozen=True)
class Estimate:
    """A score, and its value on each resample of the test set. Subtracting two gives their paired difference."""

    value: float
    resampled: np.ndarray

    def __sub__(self, other: Self) -> Estimate:
        return Estimate(self.value - other.value, self.resampled - other.resampled)

    @property
    def interval(self) -> tuple[float, float]:
        """The middle 95%."""
        low, high = np.percentile(self.resampled, [2.5, 97.5])
        return float(low), float(high)

    def to_dict(self) -> dict[str, float]:
        return dict(
            zip(("score", "low", "high"), (round(each, 2) for each in (self.value, *self.interval)), strict=True)
        )


class Scorer:
    """Every system is scored on the same resamples of the references."""

    def __init__(self, references: list[str], lowercase: bool = False) -> None:
        # The default tokeniser, 13a, would leave a daṇḍa on its word.
        self._metrics = {
            "bleu": BLEU(lowercase, force=True, tokenize="intl", references=[references]),
            "chrf": CHRF(lowercase=lowercase, references=[references]),
        }
        self._count = len(references)

    def signatures(self) -> dict[str, str]:
        return {name: str(metric.get_signature()) for name, metric in self._metrics.items()}

    def scores(self, outputs: list[str]) -> dict[str, float]:
        return {name: metric.corpus_score(outputs, None).score for name, metric in self._metrics.items()}

    def estimates(self, outputs: list[str]) -> dict[str, Estimate]:
        if len(outputs) != self._count:
            raise KavyaError(f"{len(outputs):,} output lines for {self._count:,} references")
        draws = np.random.default_rng(0).multinomial(self._count, np.full(self._count, 1 / self._count), RESAMPLES)
        estimates = {}
        for name, metric in self._metrics.items():
            # As sacrebleu.significance does, which gives no interval for a difference.
            counts = np.array(metric._extract_corpus_statistics(outputs, None))
            scores = [
                metric._compute_score_from_stats(sums).score
                for sums in [counts.sum(0).tolist(), *(draws @ counts).tolist()]
            ]
            estimates[name] = Estimate(scores[0], np.array(scores[1:]))
        return estimates
