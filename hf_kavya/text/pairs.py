"""A verse and its anvaya as one aligned record."""

from itertools import pairwise
from typing import Any

from hf_kavya.errors import KavyaError
from hf_kavya.text.align import locate
from hf_kavya.text.alphabet import BREAK, gaps_of, letters_of
from hf_kavya.text.limits import MOST_WORDS

LEAST_COVER = 0.8


def aligned_pair(pair_id: str, verse: str, prose: list[str], most_strays: int = 0) -> dict[str, Any]:
    """A row of the pair data sets. Up to `most_strays` prose words that the verse lacks are left out."""
    if len(prose) < 2 or not verse:
        raise KavyaError("no verse, or fewer than two words of anvaya")
    if len(prose) > MOST_WORDS:
        raise KavyaError(f"more than {MOST_WORDS} words")
    spans = [(span, word) for span, word in zip(locate(prose, verse), prose, strict=True) if span]
    if len(prose) - len(spans) > most_strays or len(spans) < 2:
        raise KavyaError("anvaya has words that the verse lacks")
    if sum(stop - start for (start, stop), _ in spans) < LEAST_COVER * len(letters_of(verse)):
        raise KavyaError("anvaya leaves out over a fifth of the verse")
    in_verse = sorted(range(len(spans)), key=lambda at: spans[at][0])
    starts, stops = zip(*(spans[at][0] for at in in_verse), strict=True)
    gaps = gaps_of(verse)
    middles = [(start + stop - 1) // 2 for start, stop in zip(starts, stops, strict=True)]
    return {
        "id": pair_id,
        "verse": verse,
        "words": [spans[at][1] for at in in_verse],
        "starts": list(starts),
        "stops": list(stops),
        "breaks": [BREAK in gaps[here:there] for here, there in pairwise(middles)] + [True],
        "order": sorted(range(len(spans)), key=in_verse.__getitem__),
    }
