"""The languages of translation, and how each is cut into tokens: English by Moses, the others by Indic NLP."""

import unicodedata
from functools import cache
from typing import Any

from hf_kavya.errors import KavyaError

ENGLISH = "en"
# English in SOV order and in a cipher, for experiments in which references exist by construction.
SYNTHETIC = "synthetic"
INDIC = ("as", "bn", "gu", "hi", "kn", "ml", "mr", "ne", "or", "pa", "sa", "ta", "te")

_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


def check_language(language: str) -> str:
    if language not in (ENGLISH, *INDIC, SYNTHETIC):
        raise KavyaError(f"unknown language {language!r}; choose from {', '.join((ENGLISH, *INDIC, SYNTHETIC))}")
    return language


def normalise(line: str) -> str:
    return " ".join(unicodedata.normalize("NFC", line).translate(_PLAIN_QUOTES).split())


def tokenise(line: str, language: str) -> list[str]:
    line = normalise(line)
    if check_language(language) == ENGLISH:
        return _moses()[0].tokenize(line, escape=False)
    if language == SYNTHETIC:
        return line.split()
    from indicnlp.tokenize.indic_tokenize import trivial_tokenize

    return " ".join(trivial_tokenize(_indic_normaliser(language).normalize(line), language)).split()


def detokenise(tokens: list[str], language: str) -> str:
    if check_language(language) == ENGLISH:
        return _moses()[1].detokenize(tokens, unescape=False)
    if language == SYNTHETIC:
        return " ".join(tokens)
    from indicnlp.tokenize.indic_detokenize import trivial_detokenize

    return trivial_detokenize(" ".join(tokens), language).strip()


@cache
def _moses() -> tuple[Any, Any]:
    from sacremoses import MosesDetokenizer, MosesTokenizer

    return MosesTokenizer(ENGLISH), MosesDetokenizer(ENGLISH)


@cache
def _indic_normaliser(language: str) -> Any:
    from indicnlp.normalize.indic_normalize import IndicNormalizerFactory

    return IndicNormalizerFactory().get_normalizer(language)
