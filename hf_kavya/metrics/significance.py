"""Whether two systems differ by more than chance: the approximate randomisation test."""

from collections.abc import Callable

import numpy as np
from sacrebleu.metrics import BLEU

from hf_kavya.metrics.scores import Sentences, exact_match, sentence_tau

TRIALS = 2_000


def p_values(first: Sentences, second: Sentences, references: Sentences) -> dict[str, float]:
    """For each metric, how often swapping the systems' outputs at random gives so large a difference."""
    bleu = BLEU(tokenize="none", effective_order=True)

    def counts(output: list[str], reference: list[str]) -> list[float]:
        score = bleu.sentence_score(" ".join(output), [" ".join(reference)])
        shared = sum(min(output.count(word), reference.count(word)) for word in set(output))
        rest = [sentence_tau(output, reference), exact_match([output], [reference]), shared]
        return [*score.counts, *score.totals, len(output), len(reference), *rest]

    ours, theirs = (
        np.array([counts(list(output), list(truth)) for output, truth in zip(side, references, strict=True)])
        for side in (first, second)
    )
    metrics: dict[str, Callable[[np.ndarray], float]] = {
        "bleu": lambda sums: _corpus_bleu(*sums[:10].astype(int).tolist()),
        "tau": lambda sums: sums[10],
        "match": lambda sums: sums[11],
        "f1": lambda sums: sums[12] / (sums[8] + sums[9]),
    }
    generator, gaps = np.random.default_rng(0), theirs - ours
    shifts = [generator.integers(0, 2, len(gaps)) @ gaps for _ in range(TRIALS)]
    our_sums, their_sums = ours.sum(0), theirs.sum(0)
    found = {}
    for name, metric in metrics.items():
        seen = abs(metric(our_sums) - metric(their_sums))
        as_large = sum(abs(metric(our_sums + shift) - metric(their_sums - shift)) >= seen - 1e-9 for shift in shifts)
        found[name] = round(float(as_large + 1) / (TRIALS + 1), 4)
    return found


def _corpus_bleu(*counts: int) -> float:
    return BLEU.compute_bleu(list(counts[:4]), list(counts[4:8]), counts[8], counts[9], "exp").score
