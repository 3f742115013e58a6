"""One token for each letter, together with the gap that follows it."""

from typing import Any

import torch
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers import BatchEncoding, TokenizersBackend

from hf_kavya.modeling.padding import padded
from hf_kavya.text.alphabet import GAPS, LETTERS, RESPELLINGS
from hf_kavya.text.transcript import transcribe
from hf_kavya.text.verses import readable_verses

# A token's id is its letter's number times len(GAPS), plus its gap's. Letter 0 is padding.
_SPECIAL_TOKENS = ["<pad>", "<unk>", "<unused2>", "<unused3>"]
VOCABULARY = _SPECIAL_TOKENS + [letter + gap for letter in LETTERS for gap in GAPS]


class KavyaGuruTokenizer(TokenizersBackend):
    model_input_names = ["input_ids", "attention_mask"]  # noqa: RUF012
    _tokenizer: Any

    def __init__(self, **kwargs: Any) -> None:
        backend = Tokenizer(models.WordLevel({token: id_ for id_, token in enumerate(VOCABULARY)}, "<unk>"))
        backend.normalizer = normalizers.Sequence(
            [normalizers.Replace(Regex(pattern), letters) for pattern, letters in RESPELLINGS]
        )
        backend.pre_tokenizer = pre_tokenizers.Split(Regex(r"[^ '.][ '.]?"), "isolated")
        backend.decoder = decoders.Fuse()
        self._tokenizer = backend
        # The vocabulary is fixed by the alphabet, so the saved copy is only for other readers.
        for stored in ("vocab", "merges", "tokenizer_file", "post_processor"):
            kwargs.pop(stored, None)
        super().__init__(**{"pad_token": "<pad>", "unk_token": "<unk>"} | kwargs)

    def __call__(self, text: str | list[str] | None = None, *args: Any, **kwargs: Any) -> BatchEncoding:
        """Takes a verse, or a list of them, in any script."""
        verses = readable_verses(() if text is None else text)
        marked = [transcribe(verse.text, verse.script).marked for verse in verses]
        return super().__call__(marked[0] if isinstance(text, str) else marked, *args, **kwargs)

    def input_ids(self, marked: list[str]) -> torch.Tensor:
        """A padded batch of marked text, without the bookkeeping of a full call."""
        return padded([encoding.ids for encoding in self._tokenizer.encode_batch_fast(marked)], 0)
