"""The base of the tokenizers whose vocabulary is learnt."""

from typing import Any

from transformers import TokenizersBackend


class SavedTokenizer(TokenizersBackend):
    model_input_names = ["input_ids", "attention_mask"]  # noqa: RUF012
    _tokenizer: Any

    @classmethod
    def convert_to_native_format(cls, trust_remote_code: bool = False, **kwargs: Any) -> dict[str, Any]:
        """Load tokenizer.json as it is. The stock method would drop its merges, for a class with its own __init__."""
        return kwargs
