"""From the splitter's scores to words. Only rules that fit the letters are taken, so nothing is invented."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import torch

from hf_kavya.modeling import KavyaGuruModel, KavyaGuruTokenizer
from hf_kavya.modeling.kavya_guru.splitter import NO_BOUNDARY, boundary_label
from hf_kavya.precision import fast_precision
from hf_kavya.text.alphabet import AVAGRAHA, BREAK, SPACE, canonical, gaps_of, letters_of
from hf_kavya.text.sandhi import PLAIN, Rule, restore


@dataclass(slots=True)
class Segment:
    """Letters `start` to `stop` of a verse, between two sandhi rules."""

    start: int
    stop: int
    first: Rule
    last: Rule


@dataclass(slots=True)
class SplitWord:
    members: list[Segment]
    # In canonical SLP1.
    form: str
    ends_line: bool

    @property
    def whole(self) -> Segment:
        first, last = self.members[0], self.members[-1]
        return Segment(first.start, last.stop, first.first, last.last)


class SandhiSplitter:
    def __init__(self, model: KavyaGuruModel, tokenizer: KavyaGuruTokenizer) -> None:
        self._model, self._tokenizer = model, tokenizer
        self._boundaries = {
            boundary_label(number, ends_word): (Rule(*fields.split(",")), ends_word)
            for number, fields in enumerate(model.config.rules)
            for ends_word in (False, True)
        }

    @torch.inference_mode()
    def __call__(self, verses: list[str]) -> list[list[SplitWord]]:
        """The words of each verse in one batch of marked text."""
        device = self._model.device
        # The CPU's bfloat16 kernels give a row the same scores in any batch. A GPU's make no such promise.
        with fast_precision(device) if device.type == "cpu" else nullcontext():
            logits = self._model(self._tokenizer.input_ids(verses).to(device)).split_logits
        # Rules compete for one boundary, so it is their sum that is weighed against none.
        is_cut = (logits.softmax(-1)[..., NO_BOUNDARY] < 0.5).tolist()
        logits[..., NO_BOUNDARY] = -torch.inf
        best = logits.argmax(-1).tolist()
        return list(map(self._words, verses, is_cut, best, logits.cpu().numpy(), strict=True))

    def _words(self, verse: str, is_cut: list[bool], best: list[int], logits: np.ndarray) -> list[SplitWord]:
        letters, gaps = letters_of(canonical(verse)), gaps_of(verse)
        gaps[-1] = BREAK
        words: list[SplitWord] = []
        members: list[Segment] = []
        start, first = 0, PLAIN
        for at in [at for at, gap in enumerate(gaps) if gap or is_cut[at]]:
            place = (letters[start : at + 1], first, gaps[at], letters[at + 1 : at + 2])
            boundary = self._boundaries[best[at]]
            if not _holds(boundary, *place):
                ranked = (self._boundaries[label] for label in np.argsort(-logits[at])[:-1].tolist())
                fallback = (PLAIN, gaps[at] != AVAGRAHA)
                boundary = next((option for option in ranked if _holds(option, *place)), fallback)
            rule, ends_word = boundary
            members.append(Segment(start, at + 1, first, rule))
            if ends_word:
                form = restore(letters[members[0].start : at + 1], members[0].first, rule)
                words.append(SplitWord(members, form, gaps[at] == BREAK))
                members = []
            start, first = at + 1, rule
        return words


def _holds(boundary: tuple[Rule, bool], surface: str, first: Rule, gap: str, ahead: str) -> bool:
    rule, ends_word = boundary
    if gap in (SPACE, BREAK) and not ends_word:
        return False
    return rule.fits(surface, gap, ahead) and bool(restore(surface, first, rule))
