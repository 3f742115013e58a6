"""From the joint vectors to one cross-lingual table, with a verdict on whether the mapping worked."""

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

# A token that one language uses this many times as often as the other is a stray in the other.
_STRAY_RATIO = 100
_TESTED_AMONG, _TEST_EVERY, _CANDIDATES = 4_500, 3, 15_000
_LEAST_PRECISION, _LEAST_AGREEMENT = 5.0, 30.0


@dataclass
class MappingReport:
    """Percentages."""

    # Of the commonest tokens, those that two runs of self-learning translate alike.
    agreement: float
    # Of the dictionary's tested words, and of those words that the vocabulary holds with a translation.
    coverage: float | None = None
    precision: float | None = None
    tested: int = 0

    @property
    def has_failed(self) -> bool:
        return self.agreement < _LEAST_AGREEMENT if self.precision is None else self.precision < _LEAST_PRECISION

    def __str__(self) -> str:
        agreement = f"two runs agree on {self.agreement:.1f}% of common tokens"
        if self.precision is None:
            return agreement
        return f"precision@1 {self.precision:.1f} on {self.tested:,} words, coverage {self.coverage:.1f}%; {agreement}"


def vocabularies_of(counts: Tensor) -> Tensor:
    """[languages, vocabulary]: the tokens that each language has."""
    shares = counts / counts.sum(1, keepdim=True)
    own = (counts > 0) & (_STRAY_RATIO * shares > shares.flip(0))
    own[:, :SPECIAL_TOKENS] = False
    return own


def cross_lingual(
    vectors: Tensor, counts: Tensor, tokenizer: UnmtTokenizer, dictionary: list[Pair], settings: Mapping
) -> tuple[Tensor, MappingReport]:
    """A unit vector for each token, or zeros for a token that neither language has."""
    own = counts * vocabularies_of(counts)
    ids = [row.argsort(descending=True, stable=True)[: int(row.count_nonzero())] for row in own]
    source, target = (vecmap.standardised(vectors[each]) for each in ids)
    tokens = [list(tokenizer.convert_ids_to_tokens(each.tolist())) for each in ids]
    entries = _Dictionary(dictionary, tokenizer, tokens)
    common = source[: settings.words], target[: settings.words]
    if settings.seed == "unsupervised":
        seeds = [vecmap.unsupervised_seed(*(side[: len(side) // part] for side in common)) for part in (1, 2)]
    else:
        given = entries.seed_pairs() if settings.seed == "dictionary" else _identical(*tokens)
        if not given:
            raise KavyaError(f"the mapping's {settings.seed} seed has no word pairs in the vocabulary")
        seeds = [vecmap.induced(source, target, torch.tensor(given[::part]), settings.words) for part in (1, 2)]
    # A true mapping is found again from half the seed and other random draws, and a false one is not.
    runs = [vecmap.self_learn(*common, seed, settings.patience, run) for run, seed in enumerate(seeds)]
    agreement = (runs[0][0] == runs[1][0]).all(1).float().mean().item()
    pairs, _ = max(runs, key=lambda run: run[1])
    pairs = vecmap.refine(source[: settings.final_words], target[: settings.final_words], pairs)
    spaces = vecmap.mapped(source, target, pairs)
    table = torch.zeros_like(vectors)
    for language, space in enumerate(spaces):
        # A token of both languages, such as a digit, lies between its two vectors.
        table[ids[language]] += space * own[language, ids[language], None]
    return normalize(table), entries.report(*spaces, 100 * agreement)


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

    def report(self, source: Tensor, target: Tensor, agreement: float) -> MappingReport:
        covered = [word for word in self._tested if self._translations[word]]
        if not covered:
            return MappingReport(agreement)
        sources, candidates = self._words
        nearest = dict(zip(sources, vecmap.nearest(source[sources], target[candidates]).tolist(), strict=True))
        right = sum(candidates[nearest[word]] in self._translations[word] for word in covered)
        return MappingReport(
            agreement, 100 * len(covered) / len(self._tested), 100 * right / len(covered), len(covered)
        )
