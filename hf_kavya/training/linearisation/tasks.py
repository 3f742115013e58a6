"""Training a lineariser: by likelihood, and then by the loss of its whole output."""

import random

import numpy as np
import torch
from sacrebleu.metrics import BLEU

from hf_kavya.linearising import outputs_of
from hf_kavya.metrics.scores import order_scores
from hf_kavya.modeling import BsoModel, ConvS2SModel, LineariserModel
from hf_kavya.modeling.linearisation.bag import Bag
from hf_kavya.modeling.linearisation.vote import places
from hf_kavya.modeling.padding import padded
from hf_kavya.precision import fast_precision
from hf_kavya.training.batches import Batch, Row

# A validation's search is narrow and has one hypothesis, to stay quick.
_VALIDATION_ROWS = 700
_VALIDATION_BEAMS = 4


class LikelihoodTask:
    """A row has its `words` in prose order, and may have them in `verse` order, or SAWO's `hypotheses` of them."""

    def __init__(self, rows: list[Row], model: LineariserModel, permutations: int) -> None:
        self._model, self._permutations = model, permutations
        self.rows = rows

    def sizes(self) -> np.ndarray:
        if not self._model.reorderer:
            return np.array([len(row["words"]) for row in self.rows])
        # <s> is never predicted.
        return np.array([self._model.tokenizer.count(row["words"]) - 1 for row in self.rows])

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        sources = list(map(self._source, rows, seeds, strict=True))
        order = [[at + 1 for at in places(source, row["words"])] for source, row in zip(sources, rows, strict=True)]
        return {"input_ids": self._model.tokenizer.input_ids(sources), "order": padded(order, fill=0)}

    def scores(self, model: LineariserModel) -> dict[str, float]:
        rows = self.rows[:: -(-len(self.rows) // _VALIDATION_ROWS)]
        with fast_precision(model.device):
            found = outputs_of(model, [row["verse"] for row in rows], hypotheses=1, beams=_VALIDATION_BEAMS)
        outputs = [[row["verse"][at] for at in orders[0]] for row, orders in zip(rows, found, strict=True)]
        return order_scores(outputs, [row["words"] for row in rows])

    def _source(self, row: Row, seed: int) -> list[str]:
        words, config = row["words"], self._model.config
        if config.source == "verse":
            return row["verse"]
        if "hypotheses" in row:
            return [words[at] for at in random.Random(seed).choice(row["hypotheses"][: config.hypotheses])]
        # Sorted first, so that a permutation says nothing of the prose order.
        bag = sorted(words)
        return random.Random(f"{bag} {seed % self._permutations}").sample(bag, len(bag))


class SequenceTask(LikelihoodTask):
    """Adds what the model's own search finds for each row, and what each find costs."""

    def collate(self, rows: list[Row], seeds: list[int]) -> Batch:
        model = self._model.eval().reorderer
        batch = {name: tensor.to(self._model.device) for name, tensor in super().collate(rows, seeds).items()}
        bag = Bag(batch["input_ids"], self._model.bag_config)
        with fast_precision(self._model.device):
            if isinstance(model, BsoModel):
                candidates = model.violations(bag, batch["order"])
                return batch | {"candidates": candidates, "costs": candidates.any(-1).float()}
            assert isinstance(model, ConvS2SModel)
            beams = model.search_tokens(bag, model.config.training_beams)
        candidates = beams.orders * beams.scores.isfinite()[..., None]
        return batch | {"candidates": candidates, "costs": _bleu_costs(bag, batch["order"], candidates)}


def _bleu_costs(bag: Bag, order: torch.Tensor, candidates: torch.Tensor) -> torch.Tensor:
    """1 - sentence BLEU in words, smoothed by adding one to each count as Edunov et al. do."""
    bleu = BLEU(tokenize="none", smooth_method="add-k", effective_order=True)
    orders = torch.cat([order[:, None], bag.word_order(candidates)], 1)
    costs = []
    for row in bag.take(bag.word_hashes, orders).tolist():
        reference, *outputs = (" ".join(str(word) for word in words if word) for words in row)
        costs.append([1 - bleu.sentence_score(output, [reference]).score / 100 for output in outputs])
    return torch.tensor(costs)
