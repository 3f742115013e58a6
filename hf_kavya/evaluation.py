"""Score a system's output against a file of references."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hf_kavya.errors import KavyaError
from hf_kavya.formats import View, text_of
from hf_kavya.metrics import Task, significance
from hf_kavya.metrics.scores import exact_match, order_scores, word_f1
from hf_kavya.metrics.words import words_of
from hf_kavya.text.align import locate
from hf_kavya.text.alphabet import SPACE, mark_words
from hf_kavya.text.pair_files import read_records
from hf_kavya.text.pairs import aligned_pair
from hf_kavya.text.scripts import Scheme, from_slp1
from hf_kavya.text.transcript import transcribe
from hf_kavya.text.verses import one_verse_each

if TYPE_CHECKING:
    from hf_kavya.analyser import Analyser

Words = list[str]

# Lower than in training: every reference word is known to be somewhere in the verse.
_LEAST_LIKENESS = 50


@dataclass(frozen=True)
class References:
    task: Task
    inputs: list[str]
    references: list[Words]

    def outputs_of(self, analyser: Analyser) -> list[str]:
        splits = self.task == Task.SPLIT
        analyses = analyser(self.inputs, presplit=self.task == Task.ORDER, top=0 if splits else 1)
        return [text_of(analysis, View(padaccheda=splits, compounds=splits)) for analysis in analyses]

    def compared(self, outputs: list[str]) -> list[Words]:
        """The words of each output, as they are compared with the reference's."""
        if len(outputs) != len(self.references):
            raise KavyaError(f"{len(outputs):,} output lines for {len(self.references):,} references")
        return words_of(outputs, members=self.task == Task.SPLIT)

    def ordered(self, outputs: list[Words]) -> list[Words]:
        """For a raw verse, the reference's words in the order that the output has them, however it split them."""
        if self.task != Task.ANVAYA:
            return outputs
        located = []
        for output, reference in zip(outputs, self.references, strict=True):
            # Sorted, so that the reference's order has no say in where a repeated word is found.
            words = sorted(reference)
            spans = locate(words, SPACE.join(output), _LEAST_LIKENESS) if output else []
            located.append([word for _, word in sorted(pair for pair in zip(spans, words, strict=False) if pair[0])])
        return located

    def scores(self, outputs: list[str]) -> dict[str, float]:
        words = self.compared(outputs)
        if self.task == Task.SPLIT:
            scores = {"f1": word_f1(words, self.references), "match": exact_match(words, self.references)}
        else:
            scores = order_scores(self.ordered(words), self.references)
        if self.task == Task.ANVAYA:
            scores["word_f1"] = word_f1(words, self.references)
        return {name: round(score, 2) for name, score in scores.items()}

    def p_values(self, first: list[str], second: list[str]) -> dict[str, float]:
        ours, theirs = (self.ordered(self.compared(outputs)) for outputs in (first, second))
        found = significance.p_values(ours, theirs, self.references)
        return {
            name: found[name] for name in (("f1", "match") if self.task == Task.SPLIT else ("bleu", "tau", "match"))
        }


def read_references(path: Path, task: Task) -> References:
    """Splitting reads the columns `text` and `words`. The other tasks read `verse` and `anvaya`.

    Ordering takes its input from a `words` column, or else finds the anvaya's words in the verse.
    """
    source, target = ("text", "words") if task == Task.SPLIT else ("verse", "anvaya")
    records = list(read_records(path, source, target))
    if not records:
        raise KavyaError(f"{path} has no rows")
    references = words_of([record.get(target, "") for _, record in records], members=task == Task.SPLIT)
    inputs = []
    for (number, record), reference in zip(records, references, strict=True):
        (verse,) = one_verse_each([record.get(source, "")])
        if error := record.get("error") or verse.error or ("" if reference else f"no Sanskrit in {target}"):
            raise KavyaError(f"{path}, line {number}: {error}")
        if task != Task.ORDER:
            inputs.append(verse.text)
        elif record.get("words"):
            inputs.append(record["words"])
        else:
            try:
                pair = aligned_pair("", transcribe(verse.text, verse.script).marked, reference)
            except KavyaError as cause:
                raise KavyaError(f"{path}, line {number}: {cause}") from None
            inputs.append(presplit_text(pair, verse.script))
    return References(task, inputs, references)


def presplit_text(pair: dict[str, Any], script: Scheme) -> str:
    """An aligned pair's words in verse order, with daṇḍas."""
    return from_slp1(mark_words(pair["words"], pair["breaks"]).replace(".", " . "), script)
