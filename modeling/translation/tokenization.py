"""A joint BPE over two languages, behind Moses and Indic NLP tokenisation."""

from collections.abc import Iterable
from typing import Any, Self

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import BatchEncoding

from hf_kavya.errors import KavyaError
from hf_kavya.modeling.saved_tokenizer import SavedTokenizer
from hf_kavya.modeling.translation.configuration import END, FIRST_START, SPECIAL_TOKENS
from hf_kavya.text.languages import detokenise, tokenise

# It marks a word's later pieces. A mark before each word would be a token that any two languages share.
CONTINUES = "##"
_NAMED_TOKENS = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>", "mask_token": "<mask>"}


class UnmtTokenizer(SavedTokenizer):
    """Calling it tokenises raw text in `src_lang`, and decoding detokenises in the language of the start token."""

    def __init__(self, *args: Any, languages: Iterable[str] = ("en", "hi"), **kwargs: Any) -> None:
        self.languages = list(languages)
        super().__init__(*args, languages=self.languages, **_NAMED_TOKENS | kwargs)
        # "<pad>" in a user's text is text.
        self._tokenizer.encode_special_tokens = self.split_special_tokens = True

    @classmethod
    def train(cls, lines: Iterable[str], languages: list[str], vocab_size: int, lowercase: bool = False) -> Self:
        """Learn from both languages' lines, which have spaces between their tokens."""
        backend = Tokenizer(models.BPE(unk_token="<unk>", continuing_subword_prefix=CONTINUES))
        if lowercase:
            backend.normalizer = normalizers.Lowercase()
        backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        backend.decoder = decoders.WordPiece(CONTINUES, cleanup=False)
        backend.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", END)])
        special = [*_NAMED_TOKENS.values(), *(f"<{language}>" for language in languages)]
        trainer = trainers.BpeTrainer(
            vocab_size=vocab_size, special_tokens=special, continuing_subword_prefix=CONTINUES, show_progress=False
        )
        backend.train_from_iterator(lines, trainer)
        return cls(tokenizer_object=backend, languages=languages)

    @property
    def lowercase(self) -> bool:
        return self._tokenizer.normalizer is not None

    def __call__(self, text: Any = None, *args: Any, src_lang: str | None = None, **kwargs: Any) -> BatchEncoding:
        """`src_lang` is the first of the two languages by default."""
        language = src_lang or self.languages[0]
        if language not in self.languages:
            raise KavyaError(f"the tokenizer knows {' and '.join(self.languages)}, not {language!r}")
        lines = [" ".join(tokenise(line, language)) for line in ([text] if isinstance(text, str) else text)]
        return super().__call__(lines[0] if isinstance(text, str) else lines, *args, **kwargs)

    def ids_of(self, lines: list[str]) -> list[list[int]]:
        """The ids of lines that are already tokenised, without the end token."""
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(lines, add_special_tokens=False)]

    def text_of(self, ids: list[int], language: str) -> str:
        words = self._tokenizer.decode([number for number in ids if number >= SPECIAL_TOKENS])
        return detokenise(words.removeprefix(CONTINUES).split(), language)

    def _decode(self, token_ids: Any, skip_special_tokens: bool = False, *args: Any, **kwargs: Any) -> str:
        start = token_ids[0] - FIRST_START if isinstance(token_ids, list) and token_ids else -1
        if skip_special_tokens and start in (0, 1):
            return self.text_of(token_ids, self.languages[start])
        return super()._decode(token_ids, skip_special_tokens, *args, **kwargs)
