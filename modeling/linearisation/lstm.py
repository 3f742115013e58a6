"""The LSTM decoder of the two baselines."""

from torch import Tensor, nn

from hf_kavya.modeling.linearisation.configuration import TokenDecoderConfig
from hf_kavya.modeling.linearisation.token_decoder import DecoderCache
from hf_kavya.precision import in_autocast_type


class CachedLstm(nn.Module):
    def __init__(self, config: TokenDecoderConfig) -> None:
        super().__init__()
        layers = config.decoder_layers
        dropout = config.dropout if layers > 1 else 0.0
        self.lstm = nn.LSTM(config.embedding_size, config.hidden_size, layers, batch_first=True, dropout=dropout)

    def forward(self, embedded: Tensor, cache: DecoderCache) -> Tensor:
        names = ("hidden", "cell")
        past = tuple(cache.tensors[name].transpose(0, 1).contiguous() for name in names) if cache.length else None
        states, last = self.lstm(in_autocast_type(embedded), past)
        cache.tensors = {name: part.transpose(0, 1) for name, part in zip(names, last, strict=True)}
        cache.length += embedded.size(1)
        return states
