"""Everything that a language pair's systems share: text, tokenizer, embeddings and test sets."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file

from hf_kavya.errors import KavyaError
from hf_kavya.files import digest
from hf_kavya.modeling import UnmtConfig, UnmtTokenizer
from hf_kavya.text.languages import SYNTHETIC, tokenise
from hf_kavya.text.parallel_files import read_parallel
from hf_kavya.training.runner import Runner
from hf_kavya.training.schedule import check_config_keys
from hf_kavya.training.translation import synthetic
from hf_kavya.training.translation.mapping import Embeddings, MappingReport, cross_lingual
from hf_kavya.training.translation.recipe import Files, TranslationRecipe
from hf_kavya.training.translation.shards import write_shards
from hf_kavya.training.translation.text import RAW, REORDERED, TOKENS, prepare, prepared_text, read_rows
from hf_kavya.training.translation.vectors import joint_vectors

_TENSORS_FILE, _REPORT_FILE = "tensors.safetensors", "report.json"


@dataclass
class TestSet:
    """Sentence pairs, each side as the columns that `text.prepare` gives."""

    sides: tuple[list[list[str]], list[list[str]]]
    dropped: int

    def inputs(self, side: int, preorder: bool = False) -> list[str]:
        return [row[REORDERED if preorder else TOKENS] for row in self.sides[side]]

    def raw(self, side: int) -> list[str]:
        return [row[RAW] for row in self.sides[side]]


class LanguagePair:
    """With `parsed`, English that fails to parse is dropped everywhere, so that both orders see the same sentences."""

    def __init__(self, recipe: TranslationRecipe, runner: Runner, parsed: bool) -> None:
        self.recipe, self.runner, self.languages = recipe, runner, recipe.languages
        self._parsed = parsed or SYNTHETIC in self.languages
        self.name = "-".join(self.languages)
        files, real = recipe.files, [language for language in self.languages if language != SYNTHETIC]
        if not real or not files.mono.keys() >= set(real):
            raise KavyaError("give each language's text, as in --mono en=english.txt --mono hi=hindi.txt")
        if recipe.mapping.seed == "dictionary" and not (files.dictionary or SYNTHETIC in self.languages):
            raise KavyaError("the recipe seeds the mapping with a dictionary: give --dictionary")
        check_config_keys(UnmtConfig, recipe.sizes)
        if recipe.longest_sentence > (most := UnmtConfig(**recipe.sizes).longest_input):
            raise KavyaError(f"longest_sentence may be {most} at most, unless max_position_embeddings is raised")
        # Read now, so that a bad file is refused before the long work.
        for path in filter(None, (files.valid, files.dictionary, *files.tests.values())):
            read_parallel(path, self.languages)
        self._texts = [
            prepared_text(runner, files.mono[language], language, self._parsed and not side, recipe.sentences)
            for side, language in enumerate(real)
        ]
        self._settings: dict[str, Any] = recipe.model_dump(include={"lowercase", "vocabulary_size", "longest_sentence"})
        self._settings["texts"] = [text.parents[1].name for text in self._texts]
        self.files = self._synthesise() if SYNTHETIC in self.languages else files

    @cached_property
    def tokenizer(self) -> UnmtTokenizer:
        def write(folder: Path) -> None:
            lines, recipe = chain(self._lines(0), self._lines(1)), self.recipe
            UnmtTokenizer.train(lines, self.languages, recipe.vocabulary_size, recipe.lowercase).save_pretrained(folder)

        return UnmtTokenizer.from_pretrained(self.runner.made(f"{self.name}/tokenizer", self._settings, write))

    def shards(self, preorder: bool = False) -> list[Path]:
        """A folder for each language."""
        folders = []
        for side, language in enumerate(self.languages):
            reordered = preorder and not side
            lines = partial(self._lines, side, reordered)
            write = partial(write_shards, lines=lines, tokenizer=self.tokenizer, longest=self.recipe.longest_sentence)
            folders.append(self.runner.made(f"{self.name}/{language}" + "-reordered" * reordered, {}, write))
        return folders

    @cached_property
    def embeddings(self) -> tuple[Embeddings, MappingReport]:
        """Both word orders use the same ones."""
        recipe, shards, dictionary = self.recipe, self.shards(), self.files.dictionary

        def write_vectors(folder: Path) -> None:
            save_file(joint_vectors(shards, self.tokenizer, recipe.vectors), folder / _TENSORS_FILE)

        def write_mapping(folder: Path) -> None:
            joint, pairs = (
                load_file(vectors / _TENSORS_FILE),
                read_parallel(dictionary, self.languages) if dictionary else [],
            )
            embeddings, report = cross_lingual(joint["vectors"], joint["counts"], self.tokenizer, pairs, recipe.mapping)
            save_file(vars(embeddings), folder / _TENSORS_FILE)
            (folder / _REPORT_FILE).write_text(json.dumps(vars(report)))

        vectors = self.runner.made(f"{self.name}/vectors", recipe.vectors.model_dump(), write_vectors)
        settings = recipe.mapping.model_dump(exclude={"allow_failed"}) | {
            "dictionary": dictionary and digest(dictionary)
        }
        folder = self.runner.made(f"{self.name}/mapping-{recipe.mapping.seed}", settings, write_mapping)
        report = MappingReport(**json.loads((folder / _REPORT_FILE).read_text()))
        print(f"{self.name}: {report}", file=sys.stderr)
        return Embeddings(**load_file(folder / _TENSORS_FILE)), report

    def test_set(self, path: Path) -> TestSet:
        sources, targets = zip(*read_parallel(path, self.languages), strict=True)
        prepared = prepare(list(sources), self.languages[0], self._parsed)
        kept = [(row, target) for row, target in zip(prepared, targets, strict=True) if row]
        if not kept:
            raise KavyaError(f"no sentence of {path} could be parsed; is {self.languages[0]} its first column?")
        other_side = [[target, " ".join(tokenise(target, self.languages[1]))] for _, target in kept]
        return TestSet(([row for row, _ in kept], other_side), len(sources) - len(kept))

    def _lines(self, side: int, reordered: bool = False) -> Iterator[str]:
        return (row[REORDERED if reordered else TOKENS] for row in read_rows(self._texts[side]))

    def _synthesise(self) -> Files:
        write = partial(synthetic.write_synthetic, parsed_english=self._texts[0], lowercase=self.recipe.lowercase)
        folder = self.runner.made(f"{self.name}/text", self._settings, write)
        self._texts = [folder / synthetic.ENGLISH_FILE, folder / synthetic.SYNTHETIC_FILE]
        tests = {"held-out English": Path(synthetic.TEST_FILE)}
        return Files(valid=Path(synthetic.VALID_FILE), tests=tests, dictionary=Path(synthetic.DICTIONARY_FILE)).under(
            folder
        )
