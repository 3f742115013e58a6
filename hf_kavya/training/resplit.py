"""Training text restated in the splitter's own words, which is what the orderer meets in use.

Editors leave particles out of an anvaya and leave some sandhi in, so their words are not the splitter's.
"""

import datasets
from datasets.fingerprint import Hasher
from torch import nn

from hf_kavya.batching import in_batches
from hf_kavya.modeling import KavyaGuruModel, KavyaGuruTokenizer
from hf_kavya.splitting import SandhiSplitter, SplitWord
from hf_kavya.text.alphabet import pausal
from hf_kavya.training.batches import Row


def resplit(dataset: datasets.Dataset, model: KavyaGuruModel, tokenizer: KavyaGuruTokenizer) -> datasets.Dataset:
    """Pairs or prose with the splitter's `words`. Cached for as long as the data and the splitter stay the same."""
    splitter = SandhiSplitter(model.eval(), tokenizer)

    def restate(columns: dict[str, list]) -> dict[str, list]:
        if "text" in columns:
            sentences = in_batches(splitter, columns["text"], len)
            return {"words": [[pausal(word.form) for word in words] for words in sentences]}
        rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        restated = list(map(project, rows, in_batches(splitter, columns["verse"], len), strict=True))
        return {name: [row[name] for row in restated] for name in restated[0]}

    return dataset.map(restate, batched=True, batch_size=4000, new_fingerprint=fingerprint(dataset, model.splitter))


def fingerprint(dataset: datasets.Dataset, *parts: nn.Module) -> str:
    """A cache key for what these parts of models make of a data set."""
    weights = [tensor.cpu().numpy().tobytes() for part in parts for tensor in part.state_dict().values()]
    return Hasher.hash((dataset._fingerprint, weights))


def project(pair: Row, words: list[SplitWord]) -> Row:
    """Each word takes the rank of the anvaya word that it overlaps most, or else follows the word before it."""
    spans = [(pair["starts"][index], pair["stops"][index]) for index in pair["order"]]
    segments = [word.whole for word in words]
    ranks: list[int] = []
    for segment in segments:
        overlaps = [min(stop, segment.stop) - max(start, segment.start) for start, stop in spans]
        most = max(overlaps, default=0)
        placed = 2 * most >= segment.stop - segment.start or most >= 3
        ranks.append(overlaps.index(most) if placed else ranks[-1] if ranks else -1)
    return {
        "words": [pausal(word.form) for word in words],
        "starts": [segment.start for segment in segments],
        "stops": [segment.stop for segment in segments],
        "breaks": [word.ends_line for word in words],
        "order": sorted(range(len(words)), key=ranks.__getitem__),
    }
