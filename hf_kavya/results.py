"""What the reader gets for a verse."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Word:
    """A word out of sandhi. It stands for `verse[start:end]`."""

    text: str
    start: int
    end: int
    # A compound's members, out of sandhi too. Any other word is its own only member.
    members: list[str]
    # Those of pos, case, number, gender, person and verb_form that the word has.
    grammar: dict[str, str]


@dataclass(frozen=True)
class Alternative:
    order: list[int]
    anvaya: list[str]
    confidence: float


@dataclass(frozen=True)
class Analysis:
    """One verse, its words in verse order, and their prose order."""

    verse: str
    words: list[Word] = field(default_factory=list)
    # Indexes into `words`, and the words that they pick out.
    order: list[int] = field(default_factory=list)
    anvaya: list[str] = field(default_factory=list)
    # The expected share of word pairs that are in the right order.
    confidence: float | None = None
    # The next best orders, when more than one was asked for.
    alternatives: list[Alternative] = field(default_factory=list)
    speaker: str = ""
    title: str = ""
    # The scripts of `verse` and of the words.
    script: str = ""
    anvaya_script: str = ""
    # The number of the input line where the verse starts.
    line: int = 1
    # Why the verse could not be read, in which case it has no words.
    error: str | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, (self.speaker, *self.anvaya)))

    def to_dict(self) -> dict[str, Any]:
        # dataclasses.asdict would take longer than the model does.
        nested: dict[str, list[Any]] = {"words": self.words, "alternatives": self.alternatives}
        return vars(self) | {name: [dict(vars(item)) for item in items] for name, items in nested.items()}
