"""The experiment's report: Table 3, the word-order claim and sample translations."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hf_kavya.files import atomic_path
from hf_kavya.training.markdown import table
from hf_kavya.training.translation.pair import LanguagePair, TestSet
from hf_kavya.training.translation.recipe import SYSTEMS
from hf_kavya.translation.scores import RESAMPLES, Estimate, Scorer

REPORT_FILE = "report.md"
_SAMPLES, _SAMPLE_WORDS = 4, range(6, 13)


@dataclass
class Results:
    """Every method's output for one test set in one direction."""

    name: str
    # The side of the test set that is translated.
    side: int
    test: TestSet
    outputs: dict[str, list[str]]


def write_report(folder: Path, pair: LanguagePair, results: list[Results], figures: dict[str, str]) -> Path:
    _, mapping = pair.embeddings
    sections = [
        f"# {pair.name}",
        f"From the {pair.recipe.mapping.seed} seed, {mapping}.",
    ]
    for result in results:
        scorer = Scorer(result.test.raw(1 - result.side), pair.recipe.lowercase)
        estimates = {method: scorer.estimates(outputs) for method, outputs in result.outputs.items()}
        rows = [[method, *map(_cell, scores.values())] for method, scores in estimates.items()]
        direction = " to ".join(pair.languages[:: -1 if result.side else 1])
        count = f"{len(result.test.raw(0)):,} sentences, after dropping {result.test.dropped:,} that failed to parse."
        sections += [f"## {_text(result.name)}, {direction}", count, table(["Table 3", "BLEU", "chrF"], rows)]
        if not result.side:
            sections.append(table(["difference", "BLEU", "chrF"], _claim(estimates)))
    signatures = "; ".join(f"{name} `{signature}`" for name, signature in scorer.signatures().items())
    sections.append(f"Brackets hold 95% intervals from {RESAMPLES:,} paired resamples of the sentences. {signatures}.")
    sections += [
        "## Samples",
        *_samples(results[0]),
        "## Figures",
        *(f"![{title}]({file})" for file, title in figures.items()),
    ]
    with atomic_path(folder / REPORT_FILE) as draft:
        draft.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    return folder / REPORT_FILE


def verdict(difference: Estimate) -> str:
    low, high = difference.interval
    return "yes" if low > 0 else "no, the reverse" if high < 0 else "too close to call"


def _claim(estimates: dict[str, dict[str, Estimate]]) -> list[list[str]]:
    columns = []
    for metric in ("bleu", "chrf"):
        mass, mass_reordered, dae, dae_reordered = (estimates[system.label][metric] for system in SYSTEMS)
        claim = (mass_reordered - mass) - (dae_reordered - dae)
        cells = [_cell(each, "+") for each in (dae - mass, mass_reordered - mass, dae_reordered - dae, claim)]
        columns.append([*cells, verdict(claim)])
    labels = [
        "DAE over MASS, in English's own order",
        "what MASS gains from re-ordering",
        "what DAE gains from re-ordering",
        "MASS's gain over DAE's",
        "Does MASS need re-ordering more than DAE?",
    ]
    return [list(row) for row in zip(labels, *columns, strict=True)]


def _samples(result: Results) -> Iterator[str]:
    """The first sentences of a readable length, however they came out."""
    test = result.test
    sides = {"source": test.raw(0), "re-ordered": test.inputs(0, True), "reference": test.raw(1)}
    shown = sides | {method: lines for method, lines in result.outputs.items() if lines != sides["source"]}
    by_fit = sorted(range(len(test.raw(0))), key=lambda at: len(sides["source"][at].split()) not in _SAMPLE_WORDS)
    for at in by_fit[:_SAMPLES]:
        yield table(["", f"sentence {at + 1}"], ([name, _text(lines[at])] for name, lines in shown.items()))


def _cell(estimate: Estimate, sign: str = "") -> str:
    low, high = estimate.interval
    return f"{estimate.value:{sign}.2f} [{low:{sign}.2f}, {high:{sign}.2f}]"


def _text(line: str) -> str:
    """Users' text stays text in Markdown."""
    return re.sub(r"([\\`*_\[\]|~])", r"\\\1", html.escape(line, quote=False))
