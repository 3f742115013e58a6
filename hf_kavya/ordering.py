"""From split words to their prose order and grammar."""

from dataclasses import dataclass

import torch

from hf_kavya.modeling import KavyaGuruModel, KavyaGuruTokenizer
from hf_kavya.modeling.consensus import rank_by_consensus
from hf_kavya.modeling.kavya_guru.orderer import Parse
from hf_kavya.modeling.kavya_guru.pointer import Pairs, PointerStepper
from hf_kavya.modeling.search import beam_search
from hf_kavya.text.grammar import coherent
from hf_kavya.text.limits import MOST_WORDS


@dataclass(frozen=True, slots=True)
class Order:
    # Indexes into the verse's words, in prose order.
    indexes: list[int]
    confidence: float


@dataclass(frozen=True, slots=True)
class Ordered:
    # Best first. Two may differ only in which of two like words stands where.
    orders: list[Order]
    grammar: list[dict[str, str]]


class WordOrderer:
    def __init__(self, model: KavyaGuruModel, tokenizer: KavyaGuruTokenizer) -> None:
        self._model, self._tokenizer = model, tokenizer

    @torch.inference_mode()
    def __call__(self, verses: list[str], top: int = 1) -> list[Ordered]:
        """One batch of marked text, with its words already apart."""
        parse = self._parse(verses)
        pairs = self._model.orderer.pairs(parse, style=0)
        beams = self._model.config.beams
        orders = self._search(parse, pairs, beams, kept=1)
        if top > 1:
            # A search of its own, so that asking for more orders never changes the first.
            others = self._search(parse, pairs, max(beams, 4 * top), kept=4 * top)
            orders = list(map(list.__add__, orders, others, strict=True))
        return list(map(Ordered, orders, self._grammar(parse), strict=True))

    @torch.inference_mode()
    def grammar(self, verses: list[str]) -> list[list[dict[str, str]]]:
        return self._grammar(self._parse(verses))

    def refusal(self, words: list[str]) -> str | None:
        """Why a verse of these words cannot be ordered, if it cannot."""
        return f"a verse may have {MOST_WORDS} words at most" if len(words) > MOST_WORDS else None

    def _parse(self, verses: list[str]) -> Parse:
        return self._model.orderer.parse(self._tokenizer.input_ids(verses).to(self._model.device))

    def _search(self, parse: Parse, pairs: Pairs, beams: int, kept: int) -> list[list[Order]]:
        found = beam_search(PointerStepper(self._model.orderer.decoder, pairs), parse.words.mask, beams)
        ranking = rank_by_consensus(found, (pairs.before / self._model.config.confidence_temperature).sigmoid())
        columns = (ranking.orders[:, :kept], ranking.pairs_right[:, :kept], ranking.found[:, :kept])
        return [
            [
                Order([place - 1 for place in places if place], confidence)
                for places, confidence, is_order in zip(*row, strict=True)
                if is_order
            ]
            for row in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def _grammar(self, parse: Parse) -> list[list[dict[str, str]]]:
        features = self._model.config.features
        logits = self._model.orderer.grammar(parse.states[:, 1:])
        best = torch.stack([logits[name].argmax(-1) for name in features], -1).tolist()
        return [
            [
                coherent({name: features[name][n - 1] for name, n in zip(features, labels, strict=True) if n})
                for labels in row[: count - 1]
            ]
            for row, count in zip(best, parse.words.mask.sum(1).tolist(), strict=True)
        ]
