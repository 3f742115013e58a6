"""The synthetic pair: half of an English text, against the other half in SOV order and in a cipher."""

import zlib
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from hf_kavya.training.translation.text import read_rows

ENGLISH_FILE, SYNTHETIC_FILE = "en.tsv", "synthetic.tsv"
VALID_FILE, TEST_FILE, DICTIONARY_FILE = "valid.tsv", "test.tsv", "dictionary.tsv"

# The Yi syllables have no case, and no tokeniser takes them for digits or punctuation.
_FIRST_SYMBOL, _SYMBOLS = 0xA000, 1_165
_TEST_SENTENCES, _VALID_SENTENCES = 1_000, 500
_DICTIONARY_WORDS = 20_000


def encipher(text: str) -> str:
    """Every character but the space becomes another, so that not even punctuation is shared."""
    return "".join(each if each == " " else chr(_FIRST_SYMBOL + ord(each) % _SYMBOLS) for each in text)


def write_synthetic(folder: Path, parsed_english: Path, lowercase: bool) -> None:
    """Both halves, and the validation set, test set and dictionary that exist by construction."""
    total = sum(1 for _ in read_rows(parsed_english))
    test_share, valid_share = (min(wanted / total, 0.1) for wanted in (_TEST_SENTENCES, _VALID_SENTENCES))
    words: Counter[str] = Counter()
    with ExitStack() as stack:
        english, synthetic, valid, test, dictionary = (
            stack.enter_context((folder / name).open("w", encoding="utf-8"))
            for name in (ENGLISH_FILE, SYNTHETIC_FILE, VALID_FILE, TEST_FILE, DICTIONARY_FILE)
        )
        for raw, tokens, reordered in read_rows(parsed_english):
            # By its letters, so that a repeated sentence never stands on both sides.
            draw = zlib.crc32(tokens.lower().encode()) / 2**32
            cipher = encipher(reordered.lower() if lowercase else reordered)
            if draw < test_share + valid_share:
                print(raw, cipher, sep="\t", file=test if draw < test_share else valid)
            elif draw < (1 + test_share + valid_share) / 2:
                print(raw, tokens, reordered, sep="\t", file=english)
                words.update(filter(str.isalpha, (tokens.lower() if lowercase else tokens).split()))
            else:
                print(cipher, cipher, sep="\t", file=synthetic)
        dictionary.writelines(f"{word}\t{encipher(word)}\n" for word, _ in words.most_common(_DICTIONARY_WORDS))
