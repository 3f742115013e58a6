"""What the builders of verse and anvaya pairs share."""

import datasets

from hf_kavya.datasets_builders.base import NUMBER, TEXT, CorpusBuilder, Row
from hf_kavya.errors import KavyaError
from hf_kavya.text.pairs import aligned_pair
from hf_kavya.text.prose import prose_words
from hf_kavya.text.scripts import Scheme


class PairBuilder(CorpusBuilder):
    FEATURES = datasets.Features(
        id=TEXT,
        verse=TEXT,
        # The anvaya's words in verse order, the letters of the verse that each stands for,
        # and whether it ends a half-verse.
        words=[TEXT],
        starts=[NUMBER],
        stops=[NUMBER],
        breaks=[datasets.Value("bool")],
        # Indexes into `words`, in prose order.
        order=[NUMBER],
    )

    def _pair(self, pair_id: str, verse: str, anvaya: str, script: Scheme, most_strays: int = 0) -> Row | None:
        try:
            return aligned_pair(pair_id, verse, prose_words(anvaya, script), most_strays)
        except KavyaError as error:
            self._drop(pair_id, str(error))
            return None
