"""The translator's sizes and languages."""

from dataclasses import field
from typing import Any

from transformers import MBartConfig

from hf_kavya.errors import KavyaError
from hf_kavya.modeling.publishing import VersionedConfig

# After these come the two languages' start tokens.
PAD, END, UNKNOWN, MASK, FIRST_START = range(5)
SPECIAL_TOKENS = FIRST_START + 2


class UnmtConfig(VersionedConfig, MBartConfig):
    """mBART's layout, which is a plain pre-norm transformer with learned positions."""

    model_type = "kavya-unmt"

    # The source, then the target.
    languages: list[str] = field(default_factory=lambda: ["en", "hi"])
    # Whether it learnt English in SOV order, and so can read English but not write it.
    preordered: bool = False
    objective: str = "dae"
    # For the card: its scores (task, dataset, scores, baseline).
    results: list[dict[str, Any]] = field(default_factory=list)

    is_encoder_decoder: bool = True
    max_position_embeddings: int = 330
    pad_token_id: int | None = PAD
    bos_token_id: int | None = None
    eos_token_id: int | list[int] | None = END
    decoder_start_token_id: int | None = FIRST_START + 1
    forced_eos_token_id: int | list[int] | None = None

    @property
    def longest_input(self) -> int:
        """In tokens. It leaves room for a translation twice as long."""
        return (self.max_position_embeddings - 10) // 2

    def start_token(self, language: str) -> int:
        """The first decoder input, which asks for this language."""
        if language not in self.languages:
            raise KavyaError(f"the model knows {' and '.join(self.languages)}, not {language!r}")
        return FIRST_START + self.languages.index(language)
