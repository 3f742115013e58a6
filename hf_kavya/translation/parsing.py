"""Dependency trees of English: from raw text through spaCy, or from CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, groupby, islice, tee
from typing import Any

from hf_kavya.errors import KavyaError
from hf_kavya.text.languages import ENGLISH, normalise, tokenise
from hf_kavya.text.limits import MOST_CHARACTERS
from hf_kavya.translation.preorder import Node, reordered, sov_order

SPACY_MODEL = "en_core_web_sm"
# The parser's label for a word that it could not place.
_UNPLACED = "dep"
_CONLLU_WORD = re.compile(r"1(\t[^\t]*){6}")
_LINES_TO_TELL_FORMAT = 50


def preordered(lines: Iterator[str], name: str) -> Iterator[list[str]]:
    """Each sentence's tokens in SOV order. Raw text gives a result for each line, and CoNLL-U one for each tree."""
    first = list(islice(lines, _LINES_TO_TELL_FORMAT))
    lines = chain(first, lines)
    if any(map(_CONLLU_WORD.match, first)):
        yield from ([tree[at].text for at in sov_order(tree)] for tree in read_conllu(lines, name))
    else:
        yield from in_sov_order(_within_limit(lines, name))


def in_sov_order(lines: Iterable[str]) -> Iterator[list[str]]:
    """Moses tokens, as a translator reads them. A doubtful parse is still the best guess at the order."""
    lines, copies = tee(lines)
    for line, tree in zip(copies, parse(lines), strict=True):
        tokens = tokenise(line, ENGLISH)
        yield reordered(tokens, tree) or tokens


def parse(lines: Iterable[str]) -> Iterator[list[Node]]:
    for document in _spacy().pipe(map(normalise, lines), batch_size=128):
        yield [
            Node(token.text, None if token.head == token else token.head.i, token.dep_, token.pos_)
            for token in document
        ]


def has_failed(tree: list[Node]) -> bool:
    return any(node.label == _UNPLACED for node in tree)


def read_conllu(lines: Iterable[str], name: str) -> Iterator[list[Node]]:
    import conllu

    for is_sentence, group in groupby(enumerate(lines, 1), lambda numbered: bool(numbered[1].strip())):
        numbers, rows = zip(*group, strict=True)
        try:
            tokens = conllu.parse("\n".join(rows))[0] if is_sentence else []
            words = [token for token in tokens if isinstance(token["id"], int)]
            tree = [
                Node(word["form"], word["head"] - 1 if word["head"] else None, word["deprel"], word["upos"])
                for word in words
            ]
            is_tree = all(word["head"] is not None for word in words) and len(sov_order(tree)) == len(tree)
        except conllu.exceptions.ParseException, KeyError:
            is_tree = False
        if not is_tree:
            raise KavyaError(f"{name}, line {numbers[0]}: this is not a dependency tree in CoNLL-U")
        if tree:
            yield tree


def _within_limit(lines: Iterable[str], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line) > MOST_CHARACTERS:
            raise KavyaError(f"{name}, line {number}: a sentence may have {MOST_CHARACTERS:,} characters at most")
        yield line


@cache
def _spacy() -> Any:
    import spacy

    if not spacy.util.is_package(SPACY_MODEL):
        raise KavyaError(f"parsing English needs spaCy's model; get it with: python -m spacy download {SPACY_MODEL}")
    return spacy.load(SPACY_MODEL, exclude=["ner", "lemmatizer"])
