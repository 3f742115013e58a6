"""The systems' outputs, scored and set beside the paper's figures."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hf_kavya.metrics.scores import order_scores
from hf_kavya.metrics.significance import p_values
from hf_kavya.modeling import BpeTokenizer
from hf_kavya.modeling.linearisation.model import voted
from hf_kavya.modeling.linearisation.tokenization import syllables_of
from hf_kavya.training.linearisation import rows
from hf_kavya.training.linearisation.recipe import System
from hf_kavya.training.linearisation.rows import TableRow
from hf_kavya.training.markdown import table

Sentences = list[list[str]]


@dataclass
class Outputs:
    """For each test verse, a system's output for each hypothesis, and its output when given the verse's order."""

    orders: list[list[list[int]]]
    from_verse: list[list[list[int]]]
    # For each of its stages, the `seconds` that it took and the validation scores of the weights that it kept.
    stages: list[dict[str, float]]


class Tables:
    def __init__(
        self, bags: Sentences, references: Sentences, tokenizer: BpeTokenizer, outputs: dict[str, Outputs]
    ) -> None:
        self._bags, self._references, self._outputs = bags, references, outputs
        self._units: dict[str, Callable[[str], list]] = {
            "words": lambda word: [word],
            "BPE tokens": tokenizer.word_ids,
            "syllables": syllables_of,
        }

    def markdown(self, full: System, default_model: Sentences) -> str:
        header = ["system", *self._units, "paper", "p"]
        generator = random.Random(0)
        shuffled = [generator.sample(bag, len(bag)) for bag in self._bags]
        trivial = [self._line("random order", shuffled), self._line("verse order", self._bags)]
        ladders = rows.table_1a(full)
        table_1a = [*trivial, *(line for ladder in ladders for line in self._ladder(ladder))]
        table_1a.append(self._line("the default model, which sees the verse order", default_model, self._voted(full)))
        sections = {
            "Table 1a: models": table(header, table_1a),
            "Table 1b: hypotheses": table(header, self._ladder(rows.table_1b(full))),
            "Table 1c: encodings": table(header, self._ladder(rows.table_1c(full))),
            "Side results": table(header, self._side_results(full, ladders[-1])),
            "Training": table(["system", "minutes", "first stage", "second stage"], self._training()),
        }
        legend = (
            f"Each cell is BLEU / τ / exact match on {len(self._bags):,} verses. p is for BLEU / τ in words, against "
            "the row above. In the side results it is against the same model's vote, or the full system's."
        )
        return "\n\n".join([legend, *(f"### {title}\n\n{body}" for title, body in sections.items())]) + "\n"

    def _ladder(self, ladder: list[TableRow]) -> Iterator[list[str]]:
        above = None
        for row in ladder:
            outputs = self._voted(row.system)
            yield self._line(row.label, outputs, above, row.published)
            above = outputs

    def _side_results(self, full: System, ladder: list[TableRow]) -> Iterator[list[str]]:
        sawo, vote = rows.sawo_alone(full), self._voted(full)
        yield self._line(sawo.label, self._voted(sawo.system), vote, sawo.published)
        for row in ladder:
            is_published = row.system.dme and row.system.source == "random"
            outputs = self._ranked(self._outputs[row.system.name].from_verse, 0)
            published = (45.63, 68.92, None) if is_published else ()
            yield self._line(f"{row.label}, given the verse order", outputs, self._voted(row.system), published)
        for rank in range(full.hypotheses):
            outputs = self._ranked(self._outputs[full.name].orders, rank)
            yield self._line(f"hypothesis {rank + 1} alone", outputs, vote, (None, 70.61, None) if rank == 9 else ())

    def _training(self) -> Iterator[list[str]]:
        """The time of a system's own stages, and its validation BLEU / τ after each, from one hypothesis."""
        for name, outputs in self._outputs.items():
            minutes = sum(stage["seconds"] for stage in outputs.stages) / 60
            cells = [_cell([stage.get("bleu"), stage.get("tau")]) for stage in [*outputs.stages, {}][:2]]
            yield [f"`{name}`", f"{minutes:.1f}", *cells]

    def _voted(self, system: System) -> Sentences:
        found = self._outputs[system.name].orders
        return [[bag[at] for at in voted(bag, orders)] for bag, orders in zip(self._bags, found, strict=True)]

    def _ranked(self, found: list[list[list[int]]], rank: int) -> Sentences:
        """A bag with too few orders gives its last."""
        return [[bag[at] for at in orders[: rank + 1][-1]] for bag, orders in zip(self._bags, found, strict=True)]

    def _line(
        self, label: str, outputs: Sentences, against: Sentences | None = None, published: tuple = ()
    ) -> list[str]:
        cells = []
        for split in self._units.values():
            ours, theirs = (
                [[str(unit) for word in words for unit in split(word)] for words in side]
                for side in (outputs, self._references)
            )
            cells.append(_cell(list(order_scores(ours, theirs).values())))
        found = p_values(outputs, against, self._references) if against else {}
        significance = " / ".join(
            "<0.001" if found[name] < 0.001 else f"{found[name]:.3f}" for name in ("bleu", "tau") if found
        )
        return [label, *cells, _cell(list(published)), significance]


def _cell(figures: list[float | None]) -> str:
    if all(figure is None for figure in figures):
        return ""
    return " / ".join("–" if figure is None else f"{figure:.1f}" for figure in figures)
