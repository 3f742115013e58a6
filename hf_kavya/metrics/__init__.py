"""Word-order and splitting metrics, as functions and as `evaluate` modules."""

from enum import StrEnum
from pathlib import Path

from hf_kavya.errors import KavyaError

METRICS = ("word_bleu", "kendall_tau", "exact_match", "split_f1")


class Task(StrEnum):
    # From the verse as printed.
    ANVAYA = "anvaya"
    # From the reference's own words in verse order.
    ORDER = "order"
    # Words and compound members, in verse order.
    SPLIT = "split"
    # Sentences, into another language.
    TRANSLATE = "translate"


def metric_path(name: str) -> str:
    """What to give `evaluate.load`, which would look for a bare name on the Hub."""
    if name not in METRICS:
        raise KavyaError(f"unknown metric {name!r}; choose from {', '.join(METRICS)}")
    return str(Path(__file__).parent / "modules" / f"{name}.py")
