"""The DCS's CoNLL-U files as lines of annotated words, with the corpus's known faults mended."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from hf_kavya.text.alphabet import CONSONANTS, VOWELS, pausal
from hf_kavya.text.grammar import FEATURES
from hf_kavya.text.scripts import Scheme, to_slp1

NO_HEAD = -1

_VALUES = {
    "pos": "NOUN ADJ PRON NUM VERB ADV PART CONJ ADP INTJ",
    "case": "Case=Nom Case=Acc Case=Ins Case=Dat Case=Abl Case=Gen Case=Loc Case=Voc",
    "number": "Number=Sing Number=Dual Number=Plur",
    "gender": "Gender=Masc Gender=Fem Gender=Neut",
    "person": "Person=1 Person=2 Person=3",
    # A later value overrides an earlier one: a present participle is a participle.
    "verb_form": "Tense=Pres Tense=Impf Tense=Past Tense=Fut Mood=Imp Mood=Opt "
    "VerbForm=Part VerbForm=Gdv VerbForm=Conv VerbForm=Inf",
}
# The corpus gives any of these for any other.
_PRONOUN_TWINS = (
    ("me", "mama", "mahyam"),
    ("te", "tava", "tuByam"),
    ("mA", "mAm"),
    ("tvA", "tvAm"),
    ("naH", "asmAn", "asmAkam", "asmaByam"),
    ("vaH", "yuzmAn", "yuzmAkam", "yuzmaByam"),
)
_PREFIXES = {"a PART", "an PART", "su ADV", "sa ADV", "ku ADV", "go ADV", "nAnA ADV", "ati ADP", "aDi ADP"}
_FREE_PARTICLES = {"ca", "na", "hi", "tu", "vA", "api", "eva", "iva", "iti", "mA", "aTa", "tatra", "tadA"}
_COMMENT = re.compile(r"^# (\w+) = ?(.*)$", re.MULTILINE)
_UNSANDHIED = re.compile(r"Unsandhied=([^|]*)")


@dataclass
class Entry:
    """One annotated word or compound member."""

    forms: tuple[str, ...]
    lemma: str
    upos: str
    features: str
    # An index into the line's entries. A root is its own head.
    head: int = NO_HEAD

    def joins_next(self, following: Entry) -> bool:
        """Whether this is a compound member, given that no space follows it."""
        if "Case=Cpd" in self.features or f"{self.lemma} {self.upos}" in _PREFIXES:
            return True
        # The DCS prints a space wherever it can, so yathāvidhi without one is a compound.
        could_part = self.forms[0][-1] in VOWELS and following.forms[0][0] in CONSONANTS
        return could_part and not self.features and self.lemma not in _FREE_PARTICLES


@dataclass
class Line:
    id: str
    verse: str
    text: str
    tokens: list[list[Entry]] = field(default_factory=list)

    @property
    def entries(self) -> list[Entry]:
        return [entry for token in self.tokens for entry in token]


@lru_cache(maxsize=1 << 12)
def grammar_of(upos: str, features: str) -> dict[str, str]:
    present = {upos.replace("SCONJ", "CONJ"), *features.split("|")}
    grammar = dict.fromkeys(FEATURES, "")
    for name, codes in _VALUES.items():
        for code, value in zip(codes.split(), FEATURES[name], strict=True):
            if code in present:
                grammar[name] = value
    return grammar


def read_chapter(path: Path) -> list[Line]:
    """A chapter's lines, with the heads from its `.conllu_parsed` twin if it has one."""
    parsed = path.with_suffix(".conllu_parsed")
    heads = _read_heads(parsed) if parsed.exists() else {}
    lines = []
    for comments, rows in _sentences(path):
        line = Line(comments["sent_id"], comments.get("sent_counter", ""), comments["text"])
        token_end = 0
        for row in rows:
            first, _, last = row[0].partition("-")
            if int(first) > token_end:
                line.tokens.append([])
                token_end = int(last or first)
            if not last:
                line.tokens[-1].append(_entry(row))
        for entry, head in zip(line.entries, heads.get(_lemmas(rows), ()), strict=False):
            entry.head = head
        lines.append(line)
    return lines


def _sentences(path: Path) -> Iterator[tuple[dict[str, str], list[list[str]]]]:
    # Splitting on tabs reads these five million rows several times faster than a general parser.
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        comments = dict(_COMMENT.findall(block))
        rows = [row.split("\t") for row in block.splitlines() if row[:1].isdigit()]
        if rows and "text" in comments:
            yield comments, rows


def _lemmas(rows: list[list[str]]) -> tuple[str, ...]:
    return tuple(row[2] for row in rows if row[0].isdigit())


def _read_heads(path: Path) -> dict[tuple[str, ...], list[int]]:
    """Each line's heads, by its lemmas: the twin files number their lines differently."""
    heads_by_lemmas = {}
    # A line of two sentences comes as 17_0 and 17_1.
    for _, sentences in groupby(_sentences(path), key=lambda sentence: sentence[0]["sent_id"].split("_")[0]):
        heads: list[int] = []
        lemmas: tuple[str, ...] = ()
        for _, rows in sentences:
            heads += [
                len(lemmas) - 1 + (int(row[6]) or int(row[0])) if row[6].isdigit() else NO_HEAD
                for row in rows
                if row[0].isdigit()
            ]
            lemmas += _lemmas(rows)
        heads_by_lemmas[lemmas] = heads
    return heads_by_lemmas


def _entry(row: list[str]) -> Entry:
    given = _UNSANDHIED.search(row[9])
    features = row[5].strip("_")
    lemma, forms = _forms(given[1].strip("_") if given else "", row[2], row[3], features)
    return Entry(forms, lemma, row[3], features)


@lru_cache(maxsize=1 << 18)
def _forms(unsandhied: str, lemma: str, upos: str, features: str) -> tuple[str, tuple[str, ...]]:
    lemma = to_slp1(lemma, Scheme.Iast) or "_"
    form = to_slp1(unsandhied, Scheme.Iast) or lemma
    if "Case=Voc" in features and "Sing" in features and lemma.endswith(("a", "an")) and "Fem" not in features:
        form = lemma
    elif "Case=Nom" in features and "Masc" in features and form.endswith("ant"):
        form = form[:-3] + "An"
    form = form if form == "sa" and upos != "PRON" else pausal(form)
    twins = [group for group in _PRONOUN_TWINS if form in group and lemma in ("mad", "tvad")]
    return lemma, twins[0] if twins else (form,)
