"""Words as vectors: their affixes, then attention that knows where they stand in the verse."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from hf_kavya.modeling.kavya_guru.configuration import KavyaGuruConfig
from hf_kavya.modeling.kavya_guru.hashing import hash_runs
from hf_kavya.text.alphabet import BREAK, GAPS, LETTERS, SPACE

# The first few suffixes hold the inflection; the other affixes say which word it is.
_SUFFIXES = (1, 2, 3, 4, 5, 6, 8, 14)
_INFLECTIONS = 4
_PREFIXES = (3, 4, 5, 7)
_WORD_EDGE = len(LETTERS) + 1
_LONGEST_WORD = 24
_FARTHEST = 12
_MOST_LINES_APART = 2
RELATIONS = (2 * _FARTHEST + 1) * (_MOST_LINES_APART + 1) + 2


@dataclass
class Words:
    """A batch of split verses. Place 0 stands for the whole verse; the words follow in verse order."""

    states: Tensor  # [batch, places, hidden]
    mask: Tensor  # [batch, places]
    relations: Tensor  # [batch, places, places], numbers below RELATIONS


class WordEmbedding(nn.Module):
    def __init__(self, config: KavyaGuruConfig) -> None:
        super().__init__()
        self.word_dropout = config.word_dropout
        self.affixes = nn.Embedding(config.affix_buckets, config.affix_size)
        self.projection = nn.Linear(config.affix_size * len(_SUFFIXES + _PREFIXES), config.hidden_size)
        self.lengths = nn.Embedding(_LONGEST_WORD + 1, config.hidden_size)
        self.line_edges = nn.Embedding(4, config.hidden_size)
        self.norm = nn.LayerNorm(config.hidden_size)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, input_ids: Tensor) -> Words:
        letters, gaps = input_ids // len(GAPS), input_ids % len(GAPS)
        ends_word = (gaps == GAPS.index(SPACE)) | (gaps == GAPS.index(BREAK))
        place_of_letter = 1 + ends_word.cumsum(1) - ends_word.long()
        empty = letters.new_zeros(len(letters), int(place_of_letter.max()) + 1)
        lengths = empty.scatter_add(1, place_of_letter, (letters != 0).long())
        breaks = empty.scatter_add(1, place_of_letter, (gaps == GAPS.index(BREAK)).long())
        mask = lengths > 0
        mask[:, 0] = True

        places = torch.arange(mask.size(1), device=mask.device)
        ends_line = breaks.bool() | (places == mask.sum(1, keepdim=True) - 1) | (places == 0)
        line_edges = 2 * ends_line + ends_line.roll(1, 1)
        line_edges[:, 0] = 0
        states = self.projection(self._affixes(letters, lengths))
        states = states + self.lengths(lengths.clamp(max=_LONGEST_WORD)) + self.line_edges(line_edges)
        return Words(self.dropout(self.norm(states)), mask, _relations(places, breaks.cumsum(1) - breaks))

    def _affixes(self, letters: Tensor, lengths: Tensor) -> Tensor:
        ends, buckets = lengths.cumsum(1), self.affixes.num_embeddings

        def windows(first: Tensor, step: int, size: int) -> Tensor:
            offsets = torch.arange(size, device=letters.device)
            at = (first[..., None] + step * offsets).clamp(0, letters.size(1) - 1)
            inside = letters.gather(1, at.flatten(1)).view_as(at) * (offsets < lengths[..., None])
            return inside + _WORD_EDGE * (offsets == lengths[..., None])

        suffixes = hash_runs(windows(ends - 1, -1, max(_SUFFIXES)), _SUFFIXES, buckets, 0)
        prefixes = hash_runs(windows(ends - lengths, 1, max(_PREFIXES)), _PREFIXES, buckets, 1)
        affixes = self.affixes(torch.cat([suffixes, prefixes], -1))  # [batch, places, affixes, size]
        if self.training and self.word_dropout:
            kept = torch.rand(affixes.shape[:3], device=affixes.device) > self.word_dropout
            kept &= torch.rand_like(affixes[..., :1, 0]) > self.word_dropout
            kept[..., :_INFLECTIONS] = True
            affixes = affixes * kept[..., None]
        return affixes.flatten(2)


def _relations(places: Tensor, lines: Tensor) -> Tensor:
    """How far apart two words are, in words and in half-verses."""
    distance = (places[None, :] - places[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
    lines_apart = (lines[:, None, :] - lines[:, :, None]).abs().clamp(max=_MOST_LINES_APART)
    relations = distance + (2 * _FARTHEST + 1) * lines_apart
    relations[:, 0, 1:], relations[:, 1:, 0] = RELATIONS - 2, RELATIONS - 1
    return relations


class EncoderLayer(nn.Module):
    def __init__(self, config: KavyaGuruConfig) -> None:
        super().__init__()
        size, self.heads = config.hidden_size, config.num_attention_heads
        self.attention_norm = nn.LayerNorm(size)
        self.query_key_value = nn.Linear(size, 3 * size, bias=False)
        self.relation_bias = nn.Embedding(RELATIONS, self.heads)
        self.attention_output = nn.Linear(size, size, bias=False)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(size),
            nn.Linear(size, config.intermediate_size, bias=False),
            nn.ReLU(inplace=True),
            nn.Linear(config.intermediate_size, size, bias=False),
        )
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, states: Tensor, words: Words) -> Tensor:
        projected = self.query_key_value(self.attention_norm(states))
        query, key, value = projected.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # Scaled up so that distance is learnt as fast as content.
        bias = 4 * self.relation_bias(words.relations).permute(0, 3, 1, 2)
        bias = bias.masked_fill(~words.mask[:, None, None, :], -torch.inf)
        attended = functional.scaled_dot_product_attention(query, key, value, bias)
        states = states + self.dropout(self.attention_output(attended.transpose(1, 2).flatten(2)))
        return states + self.dropout(self.feed_forward(states))


class Encoder(nn.Module):
    def __init__(self, config: KavyaGuruConfig, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in range(depth))
        self.norm = nn.LayerNorm(config.hidden_size)

    def forward(self, states: Tensor, words: Words) -> Tensor:
        for layer in self.layers:
            states = layer(states, words)
        return self.norm(states)
