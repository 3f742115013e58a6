"""Scores between lists of words, from 0 to 100 (τ from -100)."""

from collections import Counter
from collections.abc import Sequence

from sacrebleu.metrics import BLEU

Sentences = Sequence[Sequence[str]]


def word_bleu(outputs: Sentences, references: Sentences) -> float:
    """Corpus BLEU-4 with whole words as the unit."""
    hypotheses, truths = ([" ".join(words) for words in side] for side in (outputs, references))
    return BLEU(tokenize="none", force=True).corpus_score(hypotheses, [truths]).score


def sentence_tau(output: Sequence[str], reference: Sequence[str]) -> float:
    """Kendall's τ. Repeats of a word pair up from the left, and a missing word loses all its pairs."""
    if len(reference) < 2:
        return 100.0 if set(reference) <= set(output) else -100.0
    unmatched: list[str | None] = list(reference)
    ranks: list[int] = []
    for word in output:
        if word in unmatched:
            ranks.append(unmatched.index(word))
            unmatched[ranks[-1]] = None
    in_order = sum(earlier < rank for at, rank in enumerate(ranks) for earlier in ranks[:at])
    return 400 * in_order / (len(reference) * (len(reference) - 1)) - 100


def kendall_tau(outputs: Sentences, references: Sentences) -> float:
    return sum(sentence_tau(*pair) for pair in zip(outputs, references, strict=True)) / len(references)


def exact_match(outputs: Sentences, references: Sentences) -> float:
    matches = sum(list(output) == list(truth) for output, truth in zip(outputs, references, strict=True))
    return 100 * matches / len(references)


def word_f1(outputs: Sentences, references: Sentences) -> float:
    """F1 over all words, whatever their order."""
    shared = total = 0
    for output, reference in zip(outputs, references, strict=True):
        shared += (Counter(output) & Counter(reference)).total()
        total += len(output) + len(reference)
    return 200 * shared / total


def order_scores(outputs: Sentences, references: Sentences) -> dict[str, float]:
    metrics = {"bleu": word_bleu, "tau": kendall_tau, "match": exact_match}
    return {name: metric(outputs, references) for name, metric in metrics.items()}
