"""Scores by length, and how far confidence can be trusted: diagnose.py REFERENCES [--task order] [--model M]"""

from pathlib import Path

import numpy as np
import typer

import hf_kavya
from hf_kavya.evaluation import read_references
from hf_kavya.metrics import Task
from hf_kavya.metrics.scores import order_scores, sentence_tau

_LENGTHS = (range(2, 10), range(10, 15), range(15, 20), range(20, 30), range(30, 251))


def main(references: Path, task: Task = Task.ANVAYA, model: str | None = None) -> None:
    truth = read_references(references, task)
    analyses = hf_kavya.load(model)(truth.inputs, presplit=task == Task.ORDER)
    ours, unchanged = (truth.ordered(truth.compared(lines)) for lines in (list(map(str, analyses)), truth.inputs))

    print("words | rows | BLEU, τ, match | the same, left alone")
    for lengths in _LENGTHS:
        if rows := [row for row, words in enumerate(truth.references) if len(words) in lengths]:
            wanted = [truth.references[row] for row in rows]
            scores = (order_scores([side[row] for row in rows], wanted).values() for side in (ours, unchanged))
            cells = (", ".join(f"{score:.1f}" for score in side) for side in scores)
            print(f"{lengths[0]} to {lengths[-1]}", len(rows), *cells, sep=" | ")

    confidence = np.array([analysis.confidence or 0 for analysis in analyses])
    pairs_right = 0.5 + np.array(list(map(sentence_tau, ours, truth.references, strict=True))) / 200
    print("\nfifth | confidence | pairs right")
    for number, fifth in enumerate(np.array_split(confidence.argsort(), 5), 1):
        print(f"{number} | {confidence[fifth].mean():.3f} | {pairs_right[fifth].mean():.3f}")
    spearman = np.corrcoef(ranks(confidence), ranks(pairs_right))[0, 1]
    print(f"\nSpearman correlation of confidence with τ: {spearman:.2f}")


def ranks(values: np.ndarray) -> np.ndarray:
    """Ties share the mean of their ranks."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


if __name__ == "__main__":
    typer.run(main)
