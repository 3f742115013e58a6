"""`kavya train` and `kavya reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hf_kavya.cli.options import Data, HeldOut, Pairs, Prose, Public
from hf_kavya.errors import KavyaError

_RECIPE_HELP = "A recipe file, or a bundled recipe's name."

RunFolder = Annotated[Path | None, Option("--output", "-o", help="The run's folder.", show_default="runs/RECIPE")]
Mono = Annotated[
    list[str] | None, Option("--mono", help="For a translator: LANGUAGE=FILE, once for each language, source first.")
]
Valid = Annotated[Path | None, Option("--valid", help="For a translator: sentence pairs to validate on.")]
Dictionary = Annotated[Path | None, Option("--dictionary", help="For a translator: word pairs that test the mapping.")]


def train(
    recipe: Annotated[str | None, Argument(help=_RECIPE_HELP, show_default="fine-tune")] = None,
    pairs: Pairs = None,
    prose: Prose = None,
    data: Data = None,
    held_out: HeldOut = None,
    mono: Mono = None,
    valid: Valid = None,
    dictionary: Dictionary = None,
    output: RunFolder = None,
    stage: Annotated[str | None, Option("--stage", help="Run only this stage of the recipe.")] = None,
    push: Annotated[str | None, Option("--push", help="Publish the finished model to this Hub repository.")] = None,
    public: Public = False,
) -> None:
    """Train a model, or fine-tune the bundled one on --pairs. Run it again to resume."""
    from hf_kavya.hub import require_token
    from hf_kavya.training.recipe_files import find_recipe, read_recipe

    if recipe is None and pairs is None:
        raise KavyaError("give a recipe, or --pairs to fine-tune the bundled model")
    path = find_recipe(recipe or "fine-tune")
    settings = read_recipe(path)
    if push:
        require_token()

    from accelerate import PartialState

    from hf_kavya.loading import load_model
    from hf_kavya.modeling.publishing import PublishableModel
    from hf_kavya.training import commands
    from hf_kavya.training.corpora import Corpora

    given = commands.Given(Corpora(data, held_out or [], pairs, prose), mono or [], valid, dictionary)
    folder = commands.train(settings, given, output or Path("runs", path.stem), stage)
    if PartialState().is_main_process:
        print(folder)
        if push:
            print(load_model(folder, PublishableModel).push_to_hub(push, private=not public))


def reproduce(
    recipe: Annotated[str, Argument(help=_RECIPE_HELP)],
    data: Data = None,
    prose: Prose = None,
    held_out: HeldOut = None,
    mono: Mono = None,
    valid: Valid = None,
    dictionary: Dictionary = None,
    test: Annotated[list[Path] | None, Option("--test", help="Score on this file, not the recipe's own.")] = None,
    output: RunFolder = None,
    only: Annotated[list[str] | None, Option("--only", help="Train only this system. May be repeated.")] = None,
) -> None:
    """Train every system of a paper, and write its tables. Run it again to resume."""
    from hf_kavya.training.recipe_files import find_recipe, read_recipe

    path = find_recipe(recipe)
    settings = read_recipe(path)

    from accelerate import PartialState

    from hf_kavya.training import commands
    from hf_kavya.training.corpora import Corpora

    given = commands.Given(Corpora(data, held_out or [], None, prose), mono or [], valid, dictionary, test or [])
    result = commands.reproduce(settings, given, output or Path("runs", path.stem), only or [])
    if PartialState().is_main_process:
        print(result)
