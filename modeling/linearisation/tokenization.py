"""BPE over syllables, IAST or SLP1."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import BatchEncoding

from hf_kavya.errors import KavyaError
from hf_kavya.modeling.linearisation.configuration import END, PAD, START
from hf_kavya.modeling.padding import padded
from hf_kavya.modeling.saved_tokenizer import SavedTokenizer
from hf_kavya.text.alphabet import CONSONANTS, LETTERS, VOWELS
from hf_kavya.text.prose import prose_words
from hf_kavya.text.scripts import Scheme, from_slp1, to_slp1
from hf_kavya.text.verses import readable_verses

ENCODINGS = ("syllable", "iast", "slp1")
# A symbol of its own, which BPE joins to a word's last token.
WORD_END = "_"

_SPECIAL_TOKENS = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
_SYLLABLE = re.compile(f"[{CONSONANTS}]*[{VOWELS}][MH]?|[{CONSONANTS}]+|.")
# BPE merges characters, so each common syllable is written as one from Unicode's private use area.
_FIRST_SYLLABLE_SYMBOL = 0xE000
_SYLLABLES_SHARE = 0.125
_WORDS_REMEMBERED = 1 << 18


def syllables_of(word: str) -> list[str]:
    """The akṣaras of an SLP1 word: consonants with the vowel after them."""
    return _SYLLABLE.findall(word)


class BpeTokenizer(SavedTokenizer):
    """Takes words in any script. The tokens that end a word have the highest ids, which is how models find words."""

    def __init__(self, *args: Any, encoding: str = "syllable", syllables: str = "", **kwargs: Any) -> None:
        super().__init__(*args, encoding=encoding, syllables=syllables, **_SPECIAL_TOKENS | kwargs)
        self.encoding = encoding
        self._spelling = _Spelling(encoding, syllables.split())
        self._word_ids: dict[str, list[int]] = {}

    @classmethod
    def train(cls, sentences: Iterable[list[str]], encoding: str = "syllable", vocab_size: int = 12_000) -> Self:
        """Learn from sentences of SLP1 words."""
        words = Counter(word for sentence in sentences for word in sentence)
        syllables: Counter[str] = Counter()
        for word, count in words.items() if encoding == "syllable" else ():
            syllables.update(dict.fromkeys((part for part in syllables_of(word) if len(part) > 1), count))
        common = [syllable for syllable, _ in syllables.most_common(int(_SYLLABLES_SHARE * vocab_size))]
        spelling = _Spelling(encoding, common)
        learner = Tokenizer(models.BPE())
        learner.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        alphabet = sorted({symbol for letter in [*LETTERS, *common] for symbol in spelling.write(letter)})
        trainer = trainers.BpeTrainer(
            vocab_size=vocab_size - len(_SPECIAL_TOKENS), initial_alphabet=alphabet, show_progress=False
        )
        learner.train_from_iterator((f"{spelling.write(word)} " * count for word, count in words.items()), trainer)
        learnt = json.loads(learner.to_str())["model"]
        tokens = [*_SPECIAL_TOKENS.values(), *sorted(learnt["vocab"], key=lambda token: token.endswith(WORD_END))]
        vocabulary = {token: number for number, token in enumerate(tokens)}
        backend = Tokenizer(models.BPE(vocabulary, list(map(tuple, learnt["merges"])), unk_token="<unk>"))
        backend.pre_tokenizer, backend.decoder = learner.pre_tokenizer, decoders.Fuse()
        backend.post_processor = processors.TemplateProcessing("<s> $A </s>", None, [("<s>", START), ("</s>", END)])
        return cls(tokenizer_object=backend, encoding=encoding, syllables=" ".join(common))

    @property
    def model_settings(self) -> dict[str, int]:
        """What a model's config must know of this vocabulary."""
        first = min(number for token, number in self.get_vocab().items() if token.endswith(WORD_END))
        return {"vocab_size": len(self), "first_word_final_id": first}

    def __call__(self, text: str | list[str] | None = None, *args: Any, **kwargs: Any) -> BatchEncoding:
        """Takes words with spaces between them, or a list of such texts."""
        verses = readable_verses(() if text is None else text)
        spelt = [" ".join(map(self._spelling.write, prose_words(verse.text, verse.script))) for verse in verses]
        return super().__call__(spelt[0] if isinstance(text, str) else spelt, *args, **kwargs)

    def word_ids(self, word: str) -> list[int]:
        """The token ids of one SLP1 word."""
        if word not in self._word_ids:
            if len(self._word_ids) >= _WORDS_REMEMBERED:
                self._word_ids.clear()
            self._word_ids[word] = [token.id for token in self._tokenizer.model.tokenize(self._spelling.write(word))]
        return self._word_ids[word]

    def count(self, words: list[str]) -> int:
        """The length of these SLP1 words' row of input ids."""
        return sum(len(self.word_ids(word)) for word in words) + 2

    def input_ids(self, sentences: list[list[str]]) -> torch.Tensor:
        """A padded batch of sentences of SLP1 words."""
        rows = [[START, *(number for word in words for number in self.word_ids(word)), END] for words in sentences]
        return padded(rows, PAD)

    def letters(self, token: str) -> str:
        """A token, or several joined, in SLP1."""
        return self._spelling.read(token)

    def _decode(self, *args: Any, **kwargs: Any) -> str:
        """In IAST."""
        pieces = re.split(f"({'|'.join(_SPECIAL_TOKENS.values())})", super()._decode(*args, **kwargs))
        pieces[::2] = [from_slp1(self.letters(piece).replace(WORD_END, " "), Scheme.Iast) for piece in pieces[::2]]
        return "".join(pieces).strip()


class _Spelling:
    """SLP1 words in the symbols that BPE merges, and back."""

    def __init__(self, encoding: str, syllables: list[str]) -> None:
        if encoding not in ENCODINGS:
            raise KavyaError(f"unknown encoding {encoding!r}; choose from {', '.join(ENCODINGS)}")
        self._is_iast = encoding == "iast"
        self._symbol_of = {syllable: chr(_FIRST_SYLLABLE_SYMBOL + at) for at, syllable in enumerate(syllables)}
        self._syllable_of = {ord(symbol): syllable for syllable, symbol in self._symbol_of.items()}

    def write(self, word: str) -> str:
        word = word.replace(WORD_END, "")
        if self._is_iast:
            return from_slp1(word, Scheme.Iast) + WORD_END
        # A rare syllable is spelt out, so no word is unknown.
        return "".join(self._symbol_of.get(part, part) for part in syllables_of(word)) + WORD_END

    def read(self, symbols: str) -> str:
        return to_slp1(symbols, Scheme.Iast) if self._is_iast else symbols.translate(self._syllable_of)
