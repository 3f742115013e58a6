"""Training the splitter on the DCS, respelt in the ways that editions print verse."""

import random
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from hf_kavya.batching import in_batches
from hf_kavya.metrics.scores import exact_match, word_f1
from hf_kavya.modeling import KavyaGuruModel, KavyaGuruTokenizer
from hf_kavya.modeling.kavya_guru.splitter import NO_BOUNDARY, boundary_label
from hf_kavya.modeling.padding import IGNORED, padded
from hf_kavya.splitting import SandhiSplitter
from hf_kavya.text.alphabet import AVAGRAHA, BREAK, SPACE, VOWELS, canonical, letters_of, pausal
from hf_kavya.text.sandhi import PLAIN, RULES, Rule, restore
from hf_kavya.training.batches import Batch, Row
from hf_kavya.training.labels import grammar_labels

# The chance that a space stays after a consonant and after any other letter, and how often each is drawn:
# romanised editions, Devanagari books, careless typing, and manuscripts.
_SPACINGS = {(1.0, 1.0): 0.25, (0.0, 1.0): 0.35, (0.2, 0.95): 0.15, (0.1, 0.5): 0.1, (0.0, 0.0): 0.15}
_UNDONE_SANDHI = {0.0: 0.85, 0.1: 0.12, 1.0: 0.03}
_RULES_BY_EDIT = {rule[:4]: rule for rule in RULES}


@dataclass
class Printing:
    """One way to print a row, and the boundary that follows each piece of it."""

    marked: str = ""
    last_letters: list[int] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)


def printed(row: Row, chance: random.Random) -> Printing:
    ((after_consonant, after_other),) = chance.choices(list(_SPACINGS), list(_SPACINGS.values()))
    (undone,) = chance.choices(list(_UNDONE_SANDHI), list(_UNDONE_SANDHI.values()))
    keeps_avagraha, marks_long_a, keeps_breaks = (chance.random() < share for share in (0.9, 0.1, 0.9))
    printing, length, carried = Printing(), 0, PLAIN
    for surface, number, gap, ends_word in zip(
        row["surfaces"], row["rules"], row["gaps"], row["ends_word"], strict=True
    ):
        rule = RULES[number]
        surface, carried = restore(surface, carried, PLAIN), PLAIN
        if ends_word and chance.random() < undone:
            surface, rule, carried, gap = restore(surface, PLAIN, rule), PLAIN, rule, BREAK if gap == BREAK else SPACE
        elif gap == SPACE:
            kept = after_other if surface[-1] in VOWELS + "MH" else after_consonant
            gap = SPACE if chance.random() < kept else ""
        elif rule.initial in ("a", "A") and rule.ending in ("e", "o", "A"):
            gap = AVAGRAHA if (marks_long_a if rule.ending == "A" else keeps_avagraha) else ""
        elif gap == BREAK and not keeps_breaks:
            gap = SPACE
        length += len(surface)
        printing.marked += surface + gap
        printing.last_letters.append(length - 1)
        printing.rules.append(rule)
    printing.marked = canonical(printing.marked[:-1])
    letters = letters_of(printing.marked)
    printing.rules = [
        _respelt(rule, letters[at]) for rule, at in zip(printing.rules, printing.last_letters, strict=True)
    ]
    return printing


@lru_cache
def _respelt(rule: Rule, letter: str) -> Rule:
    """The same rule after a closed space has changed the letter: in tad vanaṃ ca, ṃ becomes ñ."""
    if not rule.ending or rule.ending[-1] == letter:
        return rule
    return _RULES_BY_EDIT.get((letter, *rule[1:4]), PLAIN)


class SplitTask:
    def __init__(self, rows: list[Row], model: KavyaGuruModel, tokenizer: KavyaGuruTokenizer) -> None:
        self.rows, self._tokenizer, self._features = rows, tokenizer, model.config.features
        self._rule_numbers = {Rule(*fields.split(",")): number for number, fields in enumerate(model.config.rules)}

    def sizes(self) -> np.ndarray:
        return np.array([sum(map(len, row["surfaces"])) for row in self.rows])

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        printings = [printed(row, random.Random(seed)) for row, seed in zip(rows, seeds, strict=True)]
        boundaries, grammar = [], []
        for row, printing in zip(rows, printings, strict=True):
            last_letters = np.array(printing.last_letters)
            boundaries.append(np.full(last_letters[-1] + 1, NO_BOUNDARY))
            numbers = [self._rule_numbers[rule] for rule in printing.rules]
            boundaries[-1][last_letters] = list(map(boundary_label, numbers, row["ends_word"], strict=True))
            grammar.append(np.full((last_letters[-1] + 1, len(self._features)), IGNORED))
            grammar[-1][last_letters[row["ends_word"]]] = grammar_labels(row, self._features)
        return {
            "input_ids": self._tokenizer.input_ids([printing.marked for printing in printings]),
            "split_labels": padded(boundaries, IGNORED),
            "grammar_labels": padded(grammar, IGNORED),
        }

    def scores(self, model: KavyaGuruModel) -> dict[str, float]:
        verses = [printed(row, random.Random(seed)).marked for seed, row in enumerate(self.rows)]
        split = in_batches(SandhiSplitter(model, self._tokenizer), verses, len)
        outputs = [[pausal(word.form) for word in words] for words in split]
        references = [row["words"] for row in self.rows]
        return {"word_f1": word_f1(outputs, references), "match": exact_match(outputs, references)}
