"""From the joint vectors to one cross-lingual table, with a verdict on whether the mapping worked."""

import re
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from hf_kavya.errors import KavyaError
from hf_kavya.modeling import UnmtTokenizer
from hf_kavya.modeling.translation.configuration import SPECIAL_TOKENS
from hf_kavya.modeling.translation.tokenization import CONTINUES
from hf_kavya.text.languages import tokenise
from hf_kavya.text.parallel_files import Pair
from hf_kavya.training.translation import vecmap
from hf_kavya.training.translation.recipe import Mapping

# A word that one language uses this many times as often as the other is only a quotation in the other.
_QUOTED_RATIO = 3
_DIGITS_AND_PUNCTUATION = re.compile(r"[!-@\[-`{-~]+")
_SEED_WORDS = 4_000
_TESTED_AMONG, _TEST_EVERY, _CANDIDATES = 4_500, 3, 15_000
_LEAST_PRECISION, _LEAST_CORRELATION, _LEAST_COUNT = 5.0, 0.25, 50


@dataclass
class Embeddings:
    # A unit vector for each token, or zeros for a token that neither language has.
    table: Tensor
    # [languages, vocabulary]: how often each language uses a token, and whether it counts as that language's.
    counts: Tensor
    vocabularies: Tensor


@dataclass
class MappingReport:
    # Between the frequency ranks of the tokens that it pairs, and the count of the rarest of them.
    correlation: float
    rarest: int
    # Percentages of the dictionary's tested words, and of those that the vocabulary holds with a translation.
    coverage: float | None = None
    precision: float | None = None
    tested: int = 0

    @property
    def has_failed(self) -> bool:
        if self.precision is not None:
            return self.precision < _LEAST_PRECISION
        # The vectors of rare tokens hold little but their frequency, so their ranks correlate under any mapping.
        return self.correlation < _LEAST_CORRELATION or self.rarest < _LEAST_COUNT

    def __str__(self) -> str:
        signs = (
            f"paired tokens occur {self.rarest:,} times or more, and their ranks correlate at {self.correlation:.2f}"
        )
        if self.precision is None:
            verdict = "seems to have failed" if self.has_failed else "shows no sign of failure"
            return f"the mapping {verdict}: {signs}. Only a dictionary can tell for sure"
        scores = f"precision@1 {self.precision:.1f} on {self.tested:,} words, coverage {self.coverage:.1f}%"
        return f"the mapping has {'failed' if self.has_failed else 'worked'}: {scores}; {signs}"


def _vocabularies(counts: Tensor, tokenizer: UnmtTokenizer) -> Tensor:
    shares = counts / counts.sum(1, keepdim=True)
    tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    is_word = torch.tensor([not _DIGITS_AND_PUNCTUATION.fullmatch(token) for token in tokens])
    own = (counts > 0) & ~(is_word & (_QUOTED_RATIO * shares < shares.flip(0)))
    own[:, :SPECIAL_TOKENS] = False
    return own


def cross_lingual(
    vectors: Tensor, counts: Tensor, tokenizer: UnmtTokenizer, dictionary: list[Pair], settings: Mapping
) -> tuple[Embeddings, MappingReport]:
    vocabularies = _vocabularies(counts, tokenizer)
    own = counts * vocabularies
    ids = [row.argsort(descending=True, stable=True)[: int(row.count_nonzero())] for row in own]
    source, target = (vecmap.standardised(vectors[each]) for each in ids)
    tokens = [list(tokenizer.convert_ids_to_tokens(each.tolist())) for each in ids]
    entries = _Dictionary(dictionary, tokenizer, tokens)
    common = source[: settings.words], target[: settings.words]
    if settings.seed == "unsupervised":
        words = min(_SEED_WORDS, *map(len, common))
        seeds = [vecmap.unsupervised_seed(source[: words // part], target[: words // part]) for part in (1, 2)]
    else:
        given = entries.seed_pairs() if settings.seed == "dictionary" else _identical(*tokens)
        if not given:
            raise KavyaError(f"the mapping's {settings.seed} seed has no word pairs in the vocabulary")
        seeds = [vecmap.induced(source, target, torch.tensor(given[::part]), settings.words) for part in (1, 2)]
    # Self-learning sometimes settles on a false mapping, so it runs from the whole seed and from half.
    runs = [vecmap.self_learn(*common, seed, settings.patience, run) for run, seed in enumerate(seeds)]
    pairs, _ = max(runs, key=lambda run: run[1])
    spaces = vecmap.mapped(source, target, vecmap.refine(*common, pairs))
    correlation = vecmap.frequency_correlation(*(space[: settings.words] for space in spaces))
    rarest = min(int(row[each[: settings.words]].min()) for row, each in zip(own, ids, strict=True))
    table = torch.zeros_like(vectors)
    for language, space in enumerate(spaces):
        # A token of both languages, such as a digit, lies between its two vectors.
        table[ids[language]] += space * own[language, ids[language], None]
    return Embeddings(normalize(table), counts, vocabularies), MappingReport(
        correlation, rarest, *entries.scores(*spaces)
    )


def _identical(source_tokens: list[str], target_tokens: list[str]) -> list[tuple[int, int]]:
    place = {token: at for at, token in enumerate(target_tokens)}
    return [(at, place[token]) for at, token in enumerate(source_tokens) if token in place]


class _Dictionary:
    """Word pairs as places among each language's tokens. Only words that are one token can take part."""

    def __init__(self, pairs: list[Pair], tokenizer: UnmtTokenizer, tokens: list[list[str]]) -> None:
        self._words = [
            [at for at, token in enumerate(side) if not token.startswith(CONTINUES)][:_CANDIDATES] for side in tokens
        ]
        places = [{side[at]: at for at in words} for side, words in zip(tokens, self._words, strict=True)]
        self._translations: dict[int, set[int]] = {}
        for pair in pairs:
            written = (
                " ".join(tokenise(word, language)) for word, language in zip(pair, tokenizer.languages, strict=True)
            )
            word, translation = (word.lower() if tokenizer.lowercase else word for word in written)
            if word in places[0]:
                known = self._translations.setdefault(places[0][word], set())
                known.update([places[1][translation]] if translation in places[1] else [])
        self._tested = sorted(self._translations)[:_TESTED_AMONG:_TEST_EVERY]

    def seed_pairs(self) -> list[tuple[int, int]]:
        rest = sorted(self._translations.keys() - set(self._tested))
        return [(word, translation) for word in rest for translation in self._translations[word]]

    def scores(self, source: Tensor, target: Tensor) -> tuple[float | None, float | None, int]:
        """Coverage, precision@1 and the number of words tested."""
        covered = [word for word in self._tested if self._translations[word]]
        if not covered:
            return None, None, 0
        sources, candidates = self._words
        nearest = dict(zip(sources, vecmap.nearest(source[sources], target[candidates]).tolist(), strict=True))
        right = sum(candidates[nearest[word]] in self._translations[word] for word in covered)
        return 100 * len(covered) / len(self._tested), 100 * right / len(covered), len(covered)
