"""The words of an anvaya as people write it, with hyphens, punctuation and supplied words in brackets."""

import re

from hf_kavya.text.alphabet import pausal
from hf_kavya.text.sandhi import join
from hf_kavya.text.scripts import Scheme
from hf_kavya.text.tidy import tidy
from hf_kavya.text.transcript import transcribe

_SUPPLIED = re.compile(r"\([^)]*\)|\[[^\]]*\]|\{[^}]*\}")
_HYPHEN = re.compile(r"(?<=\S)[-‐‑] ?(?=\S)")


def written_words(anvaya: str, script: Scheme) -> list[str]:
    """The words in the writer's own spelling."""
    tokens = tidy(_HYPHEN.sub("-", _SUPPLIED.sub(" ", anvaya)), script).split()
    return [token for token in tokens if transcribe(token, script).letters]


def prose_words(anvaya: str, script: Scheme, members: bool = False) -> list[str]:
    """The words as pausal SLP1. A hyphenated compound is joined, or with `members` left in parts."""
    words = []
    for token in written_words(anvaya, script):
        parts = [letters for part in token.split("-") if (letters := transcribe(part, script).letters)]
        words += parts if members else [join(parts)]
    return list(map(pausal, words))
