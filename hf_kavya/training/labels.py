"""A word's grammar as labels."""

import numpy as np

from hf_kavya.training.batches import Row


def grammar_labels(row: Row, features: dict[str, list[str]]) -> np.ndarray:
    """[words, features], in the order of GrammarHead."""
    return np.array(
        [[features[name].index(value) + 1 if value else 0 for value in row[name]] for name in sorted(features)]
    ).T
