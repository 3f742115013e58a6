"""The text that the linearisers learn from, as lists of split words."""

import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import datasets

from hf_kavya.batching import in_batches
from hf_kavya.modeling import KavyaGuruModel
from hf_kavya.ordering import WordOrderer
from hf_kavya.precision import fast_precision
from hf_kavya.text.metre import metre_of
from hf_kavya.training.batches import Row
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.resplit import resplit

MONOLINGUAL_FILE, PROSE_FILE = "monolingual.txt", "prose.txt"

_WORDS_A_SENTENCE = range(3, 31)
# Enough context to tag a sentence's last word.
_WORDS_TAGGED = 3


def anvayas(pairs: datasets.Dataset | None) -> list[Row]:
    """Each pair's `words` in prose order, and the same words in `verse` order."""
    rows = pairs.select_columns(["words", "order"]).to_list() if pairs else []
    return [{"words": [row["words"][at] for at in row["order"]], "verse": row["words"]} for row in rows]


def write_text(folder: Path, corpora: Corpora, model: KavyaGuruModel) -> None:
    """All the training text, for the tokenizers and vectors, and the prose that is fit to augment the anvayas."""
    sahitya = corpora.load("sahitya")
    sentences = [row["words"] for corpus in (corpora.load("ramayana"), sahitya) for row in anvayas(corpus.get("train"))]
    sentences += corpora.load("dcs")["train"]["words"][:]
    with fast_precision(model.device):
        if "unordered" in sahitya:
            sentences += resplit(sahitya["unordered"], model, model.tokenizer)["words"][:]
        prose = resplit(corpora.load("prose")["train"], model, model.tokenizer).to_list() if corpora.prose else []
        kept = in_prose_order(prose, model)
    print(f"{len(kept):,} of {len(prose):,} prose sentences are in prose order", file=sys.stderr)
    for name, lines in ((MONOLINGUAL_FILE, sentences + [row["words"] for row in prose]), (PROSE_FILE, kept)):
        random.Random(0).shuffle(lines)
        write_sentences(folder / name, lines)


def in_prose_order(prose: list[Row], model: KavyaGuruModel) -> list[list[str]]:
    """The sentences of a verse's length that are in no metre and end in a verb, as an anvaya does."""
    plain = [row["words"] for row in prose if len(row["words"]) in _WORDS_A_SENTENCE and not metre_of(row["text"])]
    endings = [" ".join(words[-_WORDS_TAGGED:]) for words in plain]
    grammar = in_batches(WordOrderer(model, model.tokenizer).grammar, endings, len)
    return [words for words, tags in zip(plain, grammar, strict=True) if tags[-1].get("pos") == "verb"]


def write_sentences(path: Path, sentences: Iterable[Iterable[str]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(words) + "\n" for words in sentences)


def read_sentences(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8") as file:
        yield from map(str.split, file)
