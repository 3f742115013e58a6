"""From a recipe of any family, and the files that a user gave, to its run."""

from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from hf_kavya.errors import KavyaError
from hf_kavya.text.languages import SYNTHETIC, check_language
from hf_kavya.training import run
from hf_kavya.training.corpora import Corpora
from hf_kavya.training.linearisation import reproduce as tables
from hf_kavya.training.linearisation.recipe import LinearisationRecipe
from hf_kavya.training.linearisation.systems import Systems
from hf_kavya.training.recipe import Recipe
from hf_kavya.training.recipe_files import AnyRecipe
from hf_kavya.training.runner import Runner
from hf_kavya.training.translation import reproduce as experiment
from hf_kavya.training.translation.pair import LanguagePair
from hf_kavya.training.translation.recipe import Files, TranslationRecipe
from hf_kavya.training.translation.systems import train_system


@dataclass
class Given:
    """The data options of the command line."""

    corpora: Corpora
    # Each as LANGUAGE=FILE.
    mono: list[str] = field(default_factory=list)
    valid: Path | None = None
    dictionary: Path | None = None
    tests: list[Path] = field(default_factory=list)


def train(recipe: AnyRecipe, given: Given, output: Path, stage: str | None) -> Path:
    """The folder of the trained model."""
    _check_options(recipe, given)
    if isinstance(recipe, Recipe):
        return run.train(recipe, given.corpora, output, stage)
    if stage:
        raise KavyaError("--stage is for recipes that list their stages")
    _require_gensim()
    if isinstance(recipe, LinearisationRecipe):
        return Systems(recipe, given.corpora, output).model(recipe.system)
    recipe = _with_files(recipe, given)
    return train_system(LanguagePair(recipe, Runner(output), recipe.system.preorder), recipe.system)


def reproduce(recipe: AnyRecipe, given: Given, output: Path, only: list[str]) -> Path:
    """The file of the paper's tables."""
    _check_options(recipe, given)
    if isinstance(recipe, Recipe):
        raise KavyaError("this recipe belongs to neither paper; use kavya train")
    _require_gensim()
    if isinstance(recipe, LinearisationRecipe):
        if len(given.tests) > 1:
            raise KavyaError("the tables have one test set; give --test once")
        return tables.reproduce(Systems(recipe, given.corpora, output), next(iter(given.tests), None), only)
    recipe = _with_files(recipe, given)
    experiment.check_experiment(recipe.languages, bool(recipe.files.tests), only)
    return experiment.reproduce(LanguagePair(recipe, Runner(output), parsed=True), only)


def _require_gensim() -> None:
    """Now, and not after the text has been prepared."""
    import_module("gensim")


def _check_options(recipe: AnyRecipe, given: Given) -> None:
    """An option that a recipe has no use for is a mistake, and is not passed over."""
    corpora = given.corpora
    unused: dict[str, object] = {"--mono": given.mono, "--valid": given.valid, "--dictionary": given.dictionary}
    if isinstance(recipe, TranslationRecipe):
        unused = {"--prose": corpora.prose, "--held-out": corpora.held_out}
    if not isinstance(recipe, Recipe):
        unused["--pairs"] = corpora.pairs
    if options := [option for option, value in unused.items() if value]:
        raise KavyaError(f"this recipe has no use for {options[0]}")


def _with_files(recipe: TranslationRecipe, given: Given) -> TranslationRecipe:
    if not all("=" in option for option in given.mono):
        raise KavyaError("--mono takes a language and a file, as in --mono en=english.txt")
    mono = {
        check_language(language): Path(path) for language, _, path in (option.partition("=") for option in given.mono)
    }
    languages = recipe.languages or list(mono)
    if len(languages) != 2 or not mono.keys() <= set(languages) - {SYNTHETIC}:
        wanted = " and ".join(recipe.languages) or "two languages, as in --mono en=english.txt --mono hi=hindi.txt"
        raise KavyaError(f"this recipe needs the text of {wanted}")
    # With the user's own text and no --data, the recipe's other files are not there to be found.
    own = Files() if mono and not given.corpora.folder else recipe.files.under(given.corpora.folder or Path())
    files = Files(
        mono=own.mono | mono,
        valid=given.valid or own.valid,
        tests={str(path): path for path in given.tests} or own.tests,
        dictionary=given.dictionary or own.dictionary,
    )
    recipe = recipe.model_copy(update={"languages": languages, "files": files})
    recipe.check_languages()
    return recipe
