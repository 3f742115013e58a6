"""Training the orderer on plain prose, which it must put back in order after a local shuffle."""

import random

from hf_kavya.training.batches import Batch, Row
from hf_kavya.training.order_task import OrderTask

# Longer sentences cost the most to train on, and shorter ones teach little.
SENTENCE_CHARACTERS = range(41, 160)
_FARTHEST_MOVE = 6


class DenoiseTask(OrderTask):
    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        return super().collate(list(map(shuffled, rows, map(random.Random, seeds), strict=True)), seeds)


def shuffled(sentence: Row, chance: random.Random) -> Row:
    """A pair whose verse is the sentence with each word moved a few places, in two halves."""
    places = range(len(sentence["words"]))
    moved = sorted(places, key=lambda place: place + chance.uniform(0, _FARTHEST_MOVE))
    return {
        "words": [sentence["words"][place] for place in moved],
        "breaks": [place == len(places) // 2 for place in places],
        "order": sorted(places, key=moved.__getitem__),
    }
