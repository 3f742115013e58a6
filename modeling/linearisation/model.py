"""A whole system in one model: DME and SAWO, a token decoder, and the vote."""

from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel
from transformers.utils import ModelOutput

from hf_kavya.modeling.linearisation.bag import Bag, refusal
from hf_kavya.modeling.linearisation.card import model_card
from hf_kavya.modeling.linearisation.configuration import BagConfig, LineariserConfig
from hf_kavya.modeling.linearisation.sawo import SawoModel
from hf_kavya.modeling.linearisation.token_decoder import TokenDecoder
from hf_kavya.modeling.linearisation.tokenization import BpeTokenizer
from hf_kavya.modeling.linearisation.vote import majority_vote, places
from hf_kavya.modeling.publishing import TrainedTokenizerModel

Order = list[int]


class LineariserModel(TrainedTokenizerModel):
    """Orders a bag of words. `hf_kavya.load(folder)` wraps it for plain text, with a splitter in front.

    >>> model.linearise(model.tokenizer("vanam gacchati rāmaḥ", return_tensors="pt").input_ids)
    [[2, 0, 1]]
    """

    config: LineariserConfig
    config_class = LineariserConfig
    tokenizer: BpeTokenizer
    tokenizer_class = BpeTokenizer
    base_model_prefix = "lineariser"

    def __init__(self, config: LineariserConfig) -> None:
        super().__init__(config)
        self.sawo: SawoModel | None = config.sawo and SawoModel(config.sawo)
        self.reorderer: TokenDecoder | None = config.reorderer and AutoModel.from_config(config.reorderer)
        if all(part and part.pretrained_tables for part in (config.sawo, config.reorderer)):
            self._tied_weights_keys = {"reorderer.embeddings.pretrained": "sawo.embeddings.pretrained"}
        self.post_init()

    @property
    def bag_config(self) -> BagConfig:
        return self.config.reorderer or self.config.sawo

    def forward(self, input_ids: Tensor, **arguments: Any) -> ModelOutput:
        """Runs the last part, which is the one that a stage trains."""
        return self.get_submodule("reorderer" if self.reorderer else "sawo")(input_ids, **arguments)

    def linearise(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> list[Order]:
        """The prose order of each row, as indexes of its words."""
        hashes = Bag(input_ids, self.bag_config).word_hashes[:, 1:].tolist()
        return list(map(voted, hashes, self.outputs(input_ids), strict=True))

    @torch.no_grad()
    def outputs(
        self, input_ids: Tensor, source: str | None = None, hypotheses: int | None = None, beams: int | None = None
    ) -> list[list[Order]]:
        """Each row's output for each hypothesis, best first. The options override the config's."""
        bag = Bag(input_ids, self.bag_config)
        orders, found = self._hypotheses(bag, source or self.config.source, hypotheses or self.config.hypotheses)
        if self.reorderer:
            best = self.reorderer.search(bag.rearranged(orders)[found.flatten()], beams).orders[:, 0]
            orders[found] = orders[found].gather(1, (best - 1).clamp(min=0)) * (best > 0)
        return [
            [[word - 1 for word in order if word] for order, is_order in zip(*row, strict=True) if is_order]
            for row in zip(orders.tolist(), found.tolist(), strict=True)
        ]

    def refusal(self, words: list[str]) -> str | None:
        """Why a bag of these SLP1 words cannot be ordered, if it cannot."""
        return refusal(self.tokenizer.count(words), self.bag_config)

    def model_card(self, repo_id: str) -> str:
        return model_card(self.config, self.tokenizer.encoding, repo_id, self.num_parameters())

    def _hypotheses(self, bag: Bag, source: str, count: int) -> tuple[Tensor, Tensor]:
        """Word orders, [batch, hypotheses, words], and which of them exist: a small bag has few orders."""
        numbers = torch.arange(1, int(bag.words.max()) + 1, device=self.device)
        real = numbers <= bag.words[:, None]
        if source == "verse":
            return (numbers * real)[:, None], real[:, :1]
        # Sorted first, so that not even rounding depends on the order that the words came in.
        by_hash = bag.word_hashes[:, 1:].masked_fill(~real, torch.iinfo(torch.long).max).argsort(stable=True)
        sorted_words = ((by_hash + 1) * real)[:, None]
        if source == "sawo" and self.sawo:
            beams = self.sawo.search(bag.rearranged(sorted_words), max(count, self.sawo.config.beams))
            shuffles, found = (beams.orders[:, :count] - 1).clamp(min=0), beams.scores[:, :count].isfinite()
        else:
            # The same draws for every row, so that a row's result does not depend on its batch.
            longest = self.bag_config.max_position_embeddings
            draws = torch.rand(count, longest, generator=torch.Generator().manual_seed(0)).to(self.device)
            shuffles = (draws[:, : len(numbers)] + ~real[:, None]).argsort()
            found = real[:, :1].expand(-1, count)
        return sorted_words.take_along_dim(shuffles, 2) * real[:, None], found


def voted(words: list[Any], outputs: list[Order]) -> Order:
    """The vote among orders of `words`, in which like words count as one."""
    return places(words, majority_vote([[words[at] for at in order] for order in outputs]))
