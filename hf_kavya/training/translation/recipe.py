"""A translator's recipe."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from hf_kavya.errors import KavyaError
from hf_kavya.text.languages import ENGLISH, SYNTHETIC, check_language
from hf_kavya.training.schedule import Schedule, Strict, Vectors


class System(Strict):
    objective: Literal["mass", "dae"] = "dae"
    # Whether the English text is put in SOV order first.
    preorder: bool = False

    @property
    def name(self) -> str:
        return f"{self.objective}-reordered" if self.preorder else self.objective

    @property
    def label(self) -> str:
        return self.objective.upper() + ", re-ordered" * self.preorder


SYSTEMS = [
    System(objective=objective, preorder=preorder) for objective in ("mass", "dae") for preorder in (False, True)
]


class Files(Strict):
    """In a recipe the paths are relative to --data. Parallel text is only ever scored, never trained on."""

    mono: dict[str, Path] = {}
    valid: Path | None = None
    tests: dict[str, Path] = {}
    # Word pairs. A third of the frequent ones test the mapping, and the rest may seed it.
    dictionary: Path | None = None

    def under(self, folder: Path) -> Files:
        return Files(
            mono={language: folder / path for language, path in self.mono.items()},
            valid=self.valid and folder / self.valid,
            tests={name: folder / path for name, path in self.tests.items()},
            dictionary=self.dictionary and folder / self.dictionary,
        )


class Mapping(Strict):
    seed: Literal["unsupervised", "identical", "dictionary"] = "unsupervised"
    # Self-learning pairs this many of each language's commonest tokens.
    words: PositiveInt = 4_000
    # The rounds without gain after which it keeps twice as many scores.
    patience: PositiveInt = 50
    # Train even on a mapping that has failed.
    allow_failed: bool = False


class Schedules(Strict):
    """Batch sizes are in tokens."""

    pretraining: Schedule
    back_translation: Schedule


class TranslationRecipe(Strict):
    # The source, then the target.
    languages: list[str] = Field([], max_length=2)
    files: Files = Files()
    system: System = System()
    # The most lines to take from each language's text, evenly spread.
    sentences: PositiveInt | None = None
    lowercase: bool = False
    vocabulary_size: int = Field(ge=100)
    # In tokens. Longer sentences are left out of training.
    longest_sentence: PositiveInt = 100
    vectors: Vectors
    mapping: Mapping = Mapping()
    # Fields of the model's config.
    sizes: dict[str, Any]
    schedules: Schedules
    # How many times back-translation's schedule runs, each from the last model. Raising it extends a finished run.
    rounds: PositiveInt = 1
    # The share of a round's steps that go on pre-training's objective at first. It falls to 0.
    denoising_share: float = Field(0.0, ge=0, lt=1)
    # For the experiment's test sets. Back-translation and validation are always greedy.
    beams: PositiveInt = 1

    def check_languages(self) -> None:
        if len(set(map(check_language, self.languages))) != 2:
            raise KavyaError("give two different languages")
        if (self.system.preorder or SYNTHETIC in self.languages) and self.languages[0] != ENGLISH:
            raise KavyaError("re-ordering and the synthetic language need en as the first language")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.languages:
            self.check_languages()
        if self.vectors.size > self.sizes.get("d_model", self.vectors.size):
            raise ValueError("the vectors cannot be wider than d_model")
        return self
