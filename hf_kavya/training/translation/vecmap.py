"""VecMap's self-learning (Artetxe, Labaka and Agirre 2018). Rows are words, the commonest first."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

_NEIGHBOURS = 10
_FIRST_KEPT_SHARE = 0.1
_LEAST_GAIN = 1e-4
# When scores are dropped at random, the best survivor is nearly always among so many.
_RANKED = 32
# For each cycle of refinement: its rounds on the commoner half of the words, and then on all.
_CYCLES, _HALF_ROUNDS, _WHOLE_ROUNDS = 2, 20, 3
_ROWS_AT_ONCE = 2_000


def standardised(vectors: Tensor) -> Tensor:
    vectors = normalize(vectors)
    return normalize(vectors - vectors.mean(0))


def unsupervised_seed(source: Tensor, target: Tensor) -> Tensor:
    """Word pairs, [pairs, 2]. A word and its translation have a like spread of similarities to their own languages."""

    def profile(vectors: Tensor) -> Tensor:
        left, values, _ = torch.linalg.svd(vectors, full_matrices=False)
        return standardised(((left * values) @ left.T).sort().values)

    return _induce(profile(source), profile(target))[0]


def induced(source: Tensor, target: Tensor, pairs: Tensor, words: int) -> Tensor:
    """Pairs among the commonest `words`, from known pairs of any words."""
    return _induce(source[:words] @ _rotation(source, target, pairs), target[:words])[0]


def self_learn(source: Tensor, target: Tensor, pairs: Tensor, patience: int, seed: int) -> tuple[Tensor, float]:
    """Map by the pairs and pair by the map, until neither improves. Returns the pairs and their mean similarity."""
    generator, kept, best, waited = torch.Generator().manual_seed(seed), _FIRST_KEPT_SHARE, -1.0, 0
    while True:
        pairs, similarity = _induce(source @ _rotation(source, target, pairs), target, kept, generator)
        best, waited = (similarity, 0) if similarity > best + _LEAST_GAIN else (best, waited + 1)
        if kept == 1 and waited:
            return pairs, similarity
        if waited >= patience:
            kept, waited = min(1.0, 2 * kept), 0


def refine(source: Tensor, target: Tensor, pairs: Tensor) -> Tensor:
    """More rounds under the final mapping, which is freer than a rotation. Rare words alone would hold it still."""
    for part in ([2] * _HALF_ROUNDS + [1] * _WHOLE_ROUNDS) * _CYCLES:
        one, other = (space[: len(space) // part] for space in mapped(source, target, pairs))
        pairs, _ = _induce(one, other)
    return pairs


def mapped(source: Tensor, target: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
    """Both languages in one space, which stretches the directions that they agree on."""
    paired = source[pairs[:, 0]], target[pairs[:, 1]]
    whitenings = []
    for side in paired:
        _, values, right = torch.linalg.svd(side, full_matrices=False)
        whitenings.append(right.T / values.clamp(min=1e-4) @ right)
    left, values, right = torch.linalg.svd((paired[0] @ whitenings[0]).T @ paired[1] @ whitenings[1])
    one, other = (
        normalize(side @ whitening @ turn * values.sqrt() @ turn.T @ torch.linalg.pinv(whitening) @ turn)
        for side, whitening, turn in zip((source, target), whitenings, (left, right.T), strict=True)
    )
    return one, other


def nearest(source: Tensor, target: Tensor) -> Tensor:
    """For each source word, the nearest target word by CSLS, which discounts words that are near to everything."""
    return _ranked(source, target, _crowding(target, source)[0], 1)[:, 0]


def frequency_correlation(source: Tensor, target: Tensor) -> float:
    """Between the ranks of words that are each other's nearest. Translations are about as common as each other."""
    forwards, backwards = nearest(source, target), nearest(target, source)
    mutual = (backwards[forwards] == torch.arange(len(source))).nonzero()[:, 0]
    return torch.stack([mutual, forwards[mutual]]).float().corrcoef()[0, 1].nan_to_num().item()


def _rotation(source: Tensor, target: Tensor, pairs: Tensor) -> Tensor:
    left, _, right = torch.linalg.svd(source[pairs[:, 0]].T @ target[pairs[:, 1]])
    return left @ right


def _induce(
    source: Tensor, target: Tensor, kept: float = 1.0, generator: torch.Generator | None = None
) -> tuple[Tensor, float]:
    """Each word of each language with its best partner, when only the share `kept` of the scores is seen."""
    chosen, similarities = [], []
    for one, other in ((source, target), (target, source)):
        crowding, similarity = _crowding(other, one)
        ranked = _ranked(one, other, crowding, 1 if kept == 1 else min(_RANKED, len(other)))
        survives = torch.rand(ranked.shape, generator=generator) < kept
        chosen.append(torch.stack([torch.arange(len(one)), ranked.gather(1, survives.byte().argmax(1, True))[:, 0]], 1))
        similarities.append(similarity)
    return torch.cat([chosen[0], chosen[1].flip(1)]), sum(similarities) / 2


def _crowding(words: Tensor, others: Tensor) -> tuple[Tensor, float]:
    """Each word's mean similarity to its nearest others, and the mean over words of the very nearest."""
    neighbours = min(_NEIGHBOURS, len(others))
    best = torch.cat([(part @ others.T).topk(neighbours).values for part in words.split(_ROWS_AT_ONCE)])
    return best.mean(1), best[:, 0].mean().item()


def _ranked(words: Tensor, others: Tensor, crowding: Tensor, count: int) -> Tensor:
    parts = words.split(_ROWS_AT_ONCE)
    return torch.cat([torch.addmm(-crowding / 2, part, others.T).topk(count).indices for part in parts])
