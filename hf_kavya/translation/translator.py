"""The front door for translation: sentences in, sentences out."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import batched
from typing import Any, overload

import torch
from transformers import LogitsProcessor, LogitsProcessorList

from hf_kavya.batching import in_batches
from hf_kavya.errors import KavyaError
from hf_kavya.modeling import UnmtModel
from hf_kavya.modeling.translation.collators import source_ids
from hf_kavya.modeling.translation.configuration import END, PAD, UNKNOWN
from hf_kavya.precision import fast_precision
from hf_kavya.text.languages import ENGLISH, check_language, tokenise
from hf_kavya.text.limits import MOST_CHARACTERS
from hf_kavya.translation.parsing import in_sov_order

_LINES_AT_ONCE = 2_000
_TOKENS_A_BATCH = 8_000
# With fewer rows, rounding the weights to 16 bits takes longer than it saves.
_LEAST_ROWS_IN_16_BITS = 8
# Of a line's tokens. Below this it may only be quoting names.
_MOST_FOREIGN = 0.75


@dataclass(frozen=True)
class Translation:
    text: str
    # Why the line was not translated, in which case the text is empty.
    error: str | None = None


def longest_output(sentence: list[int]) -> int:
    return 2 * len(sentence) + 8


class _EndAtLimit(LogitsProcessor):
    """`generate()` has one limit for a whole batch, so a line's neighbours would decide where it is stopped."""

    def __init__(self, limits: torch.Tensor) -> None:
        self._limits = limits

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> Any:
        is_full = self._limits < input_ids.size(1)
        scores[is_full] = -torch.inf
        scores[is_full, END] = 0
        return scores


class Translator:
    """Translates a sentence, or a list of them, into the model's second language or the one named by `to`.

    >>> hf_kavya.load_translator("runs/en-hi")("We need to change this mindset.")
    """

    def __init__(self, model: UnmtModel) -> None:
        self.model, self.tokenizer = model.eval(), model.tokenizer

    @overload
    def __call__(self, lines: str, to: str | None = None, beams: int = 1) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, lines: Iterable[str], to: str | None = None, beams: int = 1) -> list[str]: ...
    def __call__(self, lines: str | Iterable[str], to: str | None = None, beams: int = 1) -> str | list[str]:
        """A line that is too long, or in the wrong language, raises KavyaError."""
        texts = []
        for number, found in enumerate(self.stream([lines] if isinstance(lines, str) else lines, to, beams), 1):
            if found.error:
                raise KavyaError(f"line {number}: {found.error}")
            texts.append(found.text)
        return texts[0] if isinstance(lines, str) else texts

    def stream(self, lines: Iterable[str], to: str | None = None, beams: int = 1) -> Iterator[Translation]:
        """One result for each line, as the lines go by. A blank line gives a blank result."""
        source, target = self.direction(to)
        if beams < 1:
            raise KavyaError("beams must be 1 or more")
        foreign = self._foreign_tokens(source)
        for chunk in batched(lines, _LINES_AT_ONCE, strict=False):
            short = [line for line in dict.fromkeys(chunk) if len(line) <= MOST_CHARACTERS]
            ids = dict(zip(short, self.tokenizer.ids_of(self.prepared(short, source)), strict=True))
            errors = {line: self._refusal(ids.get(line), foreign, source, target) for line in chunk}
            good = [line for line in short if not errors[line]]
            found = dict(zip(good, self.translate_ids([ids[line] for line in good], target, beams), strict=True))
            yield from (
                Translation(self.tokenizer.text_of(found.get(line, []), target), errors[line]) for line in chunk
            )

    def direction(self, to: str | None) -> tuple[str, str]:
        config = self.model.config
        target = check_language(to) if to else config.languages[1]
        config.start_token(target)
        if config.preordered and target == ENGLISH:
            raise KavyaError(f"this model learnt re-ordered English, so it translates only into {config.languages[1]}")
        return next(language for language in config.languages if language != target), target

    def prepared(self, lines: list[str], language: str) -> list[str]:
        """The lines as the model learnt them: tokenised, and re-ordered if need be."""
        sentences = (
            in_sov_order(lines) if self.model.config.preordered else (tokenise(line, language) for line in lines)
        )
        return list(map(" ".join, sentences))

    def translate_ids(self, sentences: list[list[int]], target: str, beams: int = 1) -> list[list[int]]:
        search = partial(self._search, target=target, beams=beams)
        found = iter(in_batches(search, [ids for ids in sentences if ids], len, _TOKENS_A_BATCH // beams))
        return [next(found) if ids else [] for ids in sentences]

    def _foreign_tokens(self, source: str) -> set[int]:
        own, other = self.model.vocabularies.roll(self.model.config.languages.index(source), 0)
        return {UNKNOWN, *(other & ~own).nonzero()[:, 0].tolist()}

    def _refusal(self, ids: list[int] | None, foreign: set[int], source: str, target: str) -> str | None:
        longest = self.model.config.longest_input
        if ids and sum(token in foreign for token in ids) > _MOST_FOREIGN * len(ids):
            return f"this is not {source}, and the direction is {source} to {target}"
        if ids is None or len(ids) > longest:
            return f"a line may have {longest} tokens at most; put each sentence on a line of its own"
        return None

    @torch.inference_mode()
    def _search(self, sentences: list[list[int]], target: str, beams: int) -> list[list[int]]:
        model = self.model
        input_ids = source_ids(sentences).to(model.device)
        limits = torch.tensor(list(map(longest_output, sentences)), device=model.device)
        with fast_precision(model.device) if len(sentences) * beams >= _LEAST_ROWS_IN_16_BITS else nullcontext():
            if beams == 1:
                return model.greedy(input_ids, target, limits)
            ending = LogitsProcessorList([_EndAtLimit(limits.repeat_interleave(beams))])
            settings = {"num_beams": beams, "max_new_tokens": int(limits.max()) + 1, "logits_processor": ending}
            start = model.config.start_token(target)
            found = model.generate(input_ids, attention_mask=input_ids != PAD, decoder_start_token_id=start, **settings)
        return found.tolist()
