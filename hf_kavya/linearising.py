"""From split words to their prose order, through a lineariser."""

import torch

from hf_kavya.batching import in_batches
from hf_kavya.modeling import LineariserModel
from hf_kavya.modeling.linearisation.model import voted
from hf_kavya.modeling.linearisation.vote import agreement, places
from hf_kavya.ordering import Order, Ordered, WordOrderer
from hf_kavya.text.alphabet import BREAK, SPACE

# Tokens times hypotheses times beams.
_STATES_A_BATCH = 16_000


@torch.inference_mode()
def outputs_of(
    model: LineariserModel,
    bags: list[list[str]],
    source: str | None = None,
    hypotheses: int | None = None,
    beams: int | None = None,
) -> list[list[list[int]]]:
    """`LineariserModel.outputs` for any number of bags of SLP1 words."""

    def run(batch: list[list[str]]) -> list[list[list[int]]]:
        return model.outputs(model.tokenizer.input_ids(batch).to(model.device), source, hypotheses, beams)

    inputs = 1 if source == "verse" or not model.reorderer else hypotheses or model.config.hypotheses
    budget = _STATES_A_BATCH // (inputs * (beams or model.bag_config.beams))
    return in_batches(run, bags, model.tokenizer.count, budget)


class Lineariser:
    """Stands in for a WordOrderer, which still gives each word its grammar."""

    def __init__(self, model: LineariserModel, tagger: WordOrderer) -> None:
        self._model, self._tagger = model, tagger

    def __call__(self, verses: list[str], top: int = 1) -> list[Ordered]:
        """The vote comes first, and then the outputs that took part in it."""
        bags = [verse.replace(BREAK, SPACE).split() for verse in verses]
        results = []
        for words, found, grammar in zip(
            bags, outputs_of(self._model, bags), self._tagger.grammar(verses), strict=True
        ):
            outputs = [places(words, [words[at] for at in order]) for order in found]
            orders = [voted(words, outputs), *(outputs if top > 1 else ())]
            results.append(Ordered([Order(order, agreement(order, outputs)) for order in orders], grammar))
        return results

    def refusal(self, words: list[str]) -> str | None:
        return self._tagger.refusal(words) or self._model.refusal(words)
