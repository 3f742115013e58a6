"""The splitter: for each letter, whether a word or a compound member ends there, and by which rule."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.modeling.kavya_guru.grammar_head import GrammarHead
from hf_kavya.modeling.kavya_guru.hashing import hash_runs
from hf_kavya.modeling.kavya_guru.tokenization import VOCABULARY
from hf_kavya.modeling.padding import IGNORED
from hf_kavya.modeling.recurrent import BidirectionalLayer, mirror_of
from hf_kavya.precision import in_autocast_type
from hf_kavya.text.alphabet import GAPS

NO_BOUNDARY = 0

_RUNS_BEHIND = (2, 3, 4, 5, 7)
_RUNS_AHEAD = (3, 4, 6)
_GRAMMAR_WEIGHT = 0.15


def boundary_label(rule_number: int, ends_word: bool) -> int:
    return 1 + 2 * rule_number + ends_word


class Splitter(nn.Module):
    def __init__(self, config: KavyaGuruConfig) -> None:
        super().__init__()
        size = config.letter_hidden_size
        input_size = config.ngram_size * (2 + len(_RUNS_BEHIND) + len(_RUNS_AHEAD))
        self.tokens = nn.Embedding(len(VOCABULARY), 2 * config.ngram_size)
        self.ngrams = nn.Embedding(config.ngram_buckets, config.ngram_size)
        self.input_norm = nn.LayerNorm(input_size)
        self.layers = nn.ModuleList(
            BidirectionalLayer(size if depth else input_size, size) for depth in range(config.letter_layers)
        )
        self.output_norm = nn.LayerNorm(size)
        self.dropout = nn.Dropout(config.dropout)
        self.classifier = nn.Linear(size, 1 + 2 * len(config.rules))
        # Only for training: -ā and -āḥ are told apart by agreement.
        self.grammar = GrammarHead(size, config.features)

    def forward(self, input_ids: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, letters] -> states [batch, letters, hidden] and logits [batch, letters, labels]"""
        states = in_autocast_type(self.dropout(self.input_norm(self._embed(input_ids))))
        mirror = mirror_of(input_ids != 0)
        for depth, layer in enumerate(self.layers):
            states = layer(states, mirror) + states if depth else layer(states, mirror)
        states = self.output_norm(states)
        return states, self.classifier(states).float()

    def loss(self, states: Tensor, logits: Tensor, labels: Tensor, grammar_labels: Tensor | None) -> Tensor:
        """For each letter."""
        loss = functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
        if grammar_labels is not None:
            loss = loss + _GRAMMAR_WEIGHT * self.grammar.loss(states, grammar_labels)
        return loss / (labels != IGNORED).sum()

    def _embed(self, input_ids: Tensor) -> Tensor:
        letters = input_ids // len(GAPS)
        back, ahead = max(_RUNS_BEHIND), max(_RUNS_AHEAD)
        up_to_here = functional.pad(letters, (back - 1, 0)).unfold(1, back, 1).flip(-1)
        from_next = functional.pad(letters[:, 1:], (0, ahead)).unfold(1, ahead, 1)
        buckets = self.ngrams.num_embeddings
        runs = [hash_runs(up_to_here, _RUNS_BEHIND, buckets, 0), hash_runs(from_next, _RUNS_AHEAD, buckets, 1)]
        return torch.cat([self.tokens(input_ids), self.ngrams(torch.cat(runs, -1)).flatten(2)], -1)
