"""The sizes of the linearisers, and of the pipeline that joins them."""

from dataclasses import field
from typing import Any, ClassVar

from transformers import PreTrainedConfig

from hf_kavya.errors import KavyaError
from hf_kavya.modeling.publishing import VersionedConfig

PAD, START, END = 0, 1, 2
SOURCES = ("sawo", "random", "verse")


class BagConfig(VersionedConfig):
    """What every lineariser needs. `BpeTokenizer.model_settings` gives the first two."""

    vocab_size: int = 12_000
    # Tokens from this id on end a word.
    first_word_final_id: int = 6_000
    pad_token_id: int = PAD
    bos_token_id: int = START
    eos_token_id: int = END
    max_position_embeddings: int = 256

    embedding_size: int = 128
    # With pretrained tables the embeddings are DME's mixture of them. With none they are learnt from scratch.
    pretrained_tables: int = 0
    pretrained_size: int = 64
    hidden_size: int = 160
    dropout: float = 0.1
    beams: int = 4


class SawoConfig(BagConfig):
    model_type = "kavya-sawo"

    num_attention_heads: int = 4
    hidden_size: int = 256
    beams: int = 10


class TokenDecoderConfig(BagConfig):
    # Whether a token competes with the whole "vocabulary", or only with those that the "bag" still allows.
    softmax: str = "vocabulary"
    label_smoothing: float = 0.0
    decoder_layers: int = 2
    decoder_start_token_id: int = START
    use_cache: bool = True

    def __post_init__(self, **kwargs: Any) -> None:
        if self.softmax not in ("vocabulary", "bag"):
            raise KavyaError(f"softmax must be vocabulary or bag, not {self.softmax!r}")
        super().__post_init__(**kwargs)


class ConvS2SConfig(TokenDecoderConfig):
    model_type = "kavya-convs2s"

    is_encoder_decoder: bool = True
    encoder_layers: int = 3
    kernel_size: int = 3
    self_attention: bool = True
    num_attention_heads: int = 4
    label_smoothing: float = 0.1
    # Risk's share of the loss, when there are candidates to weigh.
    risk_weight: float = 0.7
    training_beams: int = 16


class BsoConfig(TokenDecoderConfig):
    model_type = "kavya-bso"

    is_encoder_decoder: bool = True
    encoder_layers: int = 2
    beams: int = 15
    training_beams: int = 14


class LinLstmConfig(TokenDecoderConfig):
    model_type = "kavya-lin-lstm"

    beams: int = 512


DECODER_CONFIGS: dict[str, type[TokenDecoderConfig]] = {
    config.model_type: config for config in (ConvS2SConfig, BsoConfig, LinLstmConfig)
}


class LineariserConfig(VersionedConfig):
    """A whole system: SAWO, a token decoder, or the one feeding the other."""

    model_type = "kavya-lineariser"
    sub_configs: ClassVar[dict[str, Any]] = {"sawo": SawoConfig, "reorderer": TokenDecoderConfig}

    sawo: Any = None
    reorderer: Any = None
    # Where the reorderer's inputs come from, and how many of them vote.
    source: str = "sawo"
    hypotheses: int = 10
    tie_word_embeddings: bool = True

    # For the card: the corpora that it learnt from, and its scores (task, dataset, scores, baseline).
    corpora: list[str] = field(default_factory=list)
    results: list[dict[str, Any]] = field(default_factory=list)

    def __post_init__(self, **kwargs: Any) -> None:
        if self.source not in SOURCES:
            raise KavyaError(f"source must be one of {', '.join(SOURCES)}, not {self.source!r}")
        if not isinstance(self.sawo, PreTrainedConfig) and (self.sawo is not None or self.source == "sawo"):
            self.sawo = SawoConfig(**self.sawo or {})
        if isinstance(self.reorderer, dict):
            self.reorderer = DECODER_CONFIGS[self.reorderer["model_type"]](**self.reorderer)
        super().__post_init__(**kwargs)
