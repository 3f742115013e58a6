"""`kavya train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hf_kavya.cli.options import Data, HeldOut, Pairs, Prose, Public
from hf_kavya.errors import KavyaError


def train(
    recipe: Annotated[
        str | None, Argument(help="A recipe file, or a bundled recipe's name.", show_default="fine-tune")
    ] = None,
    pairs: Pairs = None,
    prose: Prose = None,
    data: Data = None,
    held_out: HeldOut = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The run's folder.", show_default="runs/RECIPE")
    ] = None,
    stage: Annotated[str | None, Option("--stage", help="Run only this stage of the recipe.")] = None,
    push: Annotated[str | None, Option("--push", help="Publish the finished model to this Hub repository.")] = None,
    public: Public = False,
) -> None:
    """Train a model, or fine-tune the bundled one on --pairs. Run it again to resume."""
    from hf_kavya.hub import require_token
    from hf_kavya.training.recipe import find_recipe, read_recipe

    if recipe is None and pairs is None:
        raise KavyaError("give a recipe, or --pairs to fine-tune the bundled model")
    path = find_recipe(recipe or "fine-tune")
    settings = read_recipe(path)
    if push:
        require_token()

    from accelerate import PartialState

    from hf_kavya.loading import load_model
    from hf_kavya.training import run
    from hf_kavya.training.corpora import Corpora

    folder = run.train(settings, Corpora(data, held_out or [], pairs, prose), output or Path("runs", path.stem), stage)
    if PartialState().is_main_process:
        print(folder)
        if push:
            print(load_model(folder).push_to_hub(push, private=not public))
