"""ConvS2S (Gehring et al. 2017) with the decoder self-attention and Risk loss of Edunov et al. (2018)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hf_kavya.modeling.linearisation.attention import attend, attend_to_source
from hf_kavya.modeling.linearisation.bag import Bag
from hf_kavya.modeling.linearisation.configuration import ConvS2SConfig
from hf_kavya.modeling.linearisation.losses import risk
from hf_kavya.modeling.linearisation.seq2seq import Seq2SeqLineariser, SourceEncoder
from hf_kavya.modeling.linearisation.token_decoder import DecoderCache, Source


class GatedConvolution(nn.Module):
    """A convolution and a GLU. It is a linear layer over windows, so one step of decoding is one small product."""

    def __init__(self, config: ConvS2SConfig) -> None:
        super().__init__()
        self.width = config.kernel_size
        self.norm = nn.LayerNorm(config.hidden_size)
        self.linear = nn.Linear(self.width * config.hidden_size, 2 * config.hidden_size)

    def forward(self, padded: Tensor) -> Tensor:
        """[rows, steps + width - 1, hidden] -> [rows, steps, hidden]"""
        steps = padded.size(1) - self.width + 1
        return functional.glu(self.linear(torch.cat([padded[:, at : at + steps] for at in range(self.width)], -1)))


class Encoder(SourceEncoder):
    def __init__(self, config: ConvS2SConfig) -> None:
        super().__init__()
        self.positions = nn.Embedding(config.max_position_embeddings, config.embedding_size)
        self.input = nn.Linear(config.embedding_size, config.hidden_size)
        self.layers = nn.ModuleList(GatedConvolution(config) for _ in range(config.encoder_layers))
        self.output = nn.Linear(config.hidden_size, config.embedding_size)
        self.dropout = nn.Dropout(config.dropout)
        self._padding = (0, 0, (config.kernel_size - 1) // 2, config.kernel_size // 2)

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        """Attention's keys and values, side by side: [batch, tokens, 2 * embedding]."""
        embedded = embedded + self.positions.weight[: embedded.size(1)].to(embedded.dtype)
        states, real = self.input(embedded), mask[..., None]
        layer: GatedConvolution
        for layer in self.layers:  # type: ignore[assignment]
            states = states + self.dropout(layer(functional.pad(layer.norm(states) * real, self._padding)))
        keys = self.output(states)
        return torch.cat([keys, keys + embedded.to(keys.dtype)], -1) * real


class SelfAttention(nn.Module):
    def __init__(self, config: ConvS2SConfig) -> None:
        super().__init__()
        self.heads = config.num_attention_heads
        self.norm = nn.LayerNorm(config.hidden_size)
        self.inputs = nn.Linear(config.hidden_size, 3 * config.hidden_size)
        self.output = nn.Linear(config.hidden_size, config.hidden_size)

    def forward(self, states: Tensor, cache: DecoderCache, name: str) -> Tensor:
        query, *new = self.inputs(self.norm(states)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        names = f"{name}.keys", f"{name}.values"
        for key, part in zip(names, new, strict=True):
            cache.tensors[key] = torch.cat([cache.tensors[key], part], 2) if cache.length else part
        steps = states.size(1)
        visible = states.new_ones(steps, cache.length + steps, dtype=torch.bool).tril(cache.length)
        attended = attend(query, cache.tensors[names[0]], cache.tensors[names[1]], visible)
        return self.output(attended.transpose(1, 2).flatten(2))


class DecoderLayer(nn.Module):
    def __init__(self, config: ConvS2SConfig, depth: int) -> None:
        super().__init__()
        self._name = str(depth)
        self.convolution = GatedConvolution(config)
        self.query = nn.Linear(config.hidden_size, config.embedding_size)
        self.context = nn.Linear(config.embedding_size, config.hidden_size)
        self.self_attention = SelfAttention(config) if config.self_attention else None
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, states: Tensor, embedded: Tensor, source: Source, cache: DecoderCache) -> Tensor:
        inputs, behind = self.convolution.norm(states), self.convolution.width - 1
        past = cache.tensors[self._name] if cache.length else inputs.new_zeros(len(inputs), behind, inputs.size(2))
        window = torch.cat([past, inputs], 1)
        cache.tensors[self._name] = window[:, inputs.size(1) :]
        gated = self.convolution(window)
        keys, values = source.memory.chunk(2, -1)
        context = self.context(attend_to_source(self.query(gated) + embedded, keys, values, source.mask))
        states = states + self.dropout(gated + context)
        if self.self_attention:
            states = states + self.self_attention(states, cache, self._name)
        return states


class ConvS2SModel(Seq2SeqLineariser):
    """Reads the words in some order and writes them in prose order."""

    config: ConvS2SConfig
    config_class = ConvS2SConfig

    def __init__(self, config: ConvS2SConfig) -> None:
        super().__init__(config)
        self.encoder = Encoder(config)
        self.positions = nn.Embedding(config.max_position_embeddings, config.embedding_size)
        self.input = nn.Linear(config.embedding_size, config.hidden_size)
        self.layers = nn.ModuleList(DecoderLayer(config, depth) for depth in range(config.decoder_layers))
        self.output = nn.Sequential(
            nn.LayerNorm(config.hidden_size), nn.Linear(config.hidden_size, config.embedding_size)
        )
        self.post_init()

    def decode(self, tokens: Tensor, source: Source | None, cache: DecoderCache) -> Tensor:
        embedded = self.dropout(self.embeddings(tokens))
        embedded = embedded + self.positions.weight[cache.length : cache.length + tokens.size(1)].to(embedded.dtype)
        states = self.input(embedded)
        for layer in self.layers:
            states = layer(states, embedded, source, cache)
        cache.length += tokens.size(1)
        return self.output(states)

    def sequence_loss(self, bag: Bag, order: Tensor, candidates: Tensor, costs: Tensor) -> Tensor:
        """Risk over a beam's candidates, mixed with the label-smoothed likelihood of `order`."""
        tokens = (candidates > 0).sum(-1)
        scores = self.step_scores(bag, candidates).chosen.sum(-1) / tokens.clamp(min=1)
        # Weighted by length, to be a loss for each token as the likelihood is.
        risks = risk(scores.masked_fill(tokens == 0, -torch.inf), costs) * tokens[:, 0]
        weight = self.config.risk_weight
        return weight * risks.sum() / tokens[:, 0].sum() + (1 - weight) * self.likelihood_loss(bag, order)
