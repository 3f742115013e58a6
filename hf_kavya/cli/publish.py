"""`kavya export` and `kavya push`."""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hf_kavya.cli.options import Data, HeldOut, Model, Pairs, Prose, Public
from hf_kavya.errors import KavyaError
from hf_kavya.files import new_folder


def export(folder: Annotated[Path, Argument(help="A new or empty folder.")], model: Model = None) -> None:
    """Write a model to a folder that from_pretrained can load."""
    with new_folder(folder) as draft:
        from hf_kavya.repositories import write_model

        write_model(draft, str(folder), model)
    print(folder)


def push(
    repo: Annotated[str, Argument(help="The Hub repository, as owner/name.")],
    model: Model = None,
    dataset: Annotated[
        str | None, Option("--dataset", help="Publish a data set instead: dcs, ramayana, sahitya, pairs or prose.")
    ] = None,
    space: Annotated[bool, Option("--space", help="Publish the reader as a Space instead.")] = False,
    data: Data = None,
    held_out: HeldOut = None,
    pairs: Pairs = None,
    prose: Prose = None,
    unlicensed: Annotated[
        bool, Option("--allow-unlicensed", help="Publish a data set whose source states no licence.")
    ] = False,
    public: Public = False,
    dry_run: Annotated[
        Path | None, Option("--dry-run", help="Write the repository to this new folder instead.")
    ] = None,
) -> None:
    """Publish a model, a data set or the Space on the Hugging Face Hub."""
    from hf_kavya.hub import RepoType, require_token, upload

    if dataset and (space or model):
        raise KavyaError("--dataset goes with neither --space nor --model")
    if not dry_run:
        require_token()
    from hf_kavya import repositories

    repo_type: RepoType = "dataset" if dataset else "space" if space else "model"
    with tempfile.TemporaryDirectory() as scratch:
        folder = dry_run or Path(scratch, "repository")
        with new_folder(folder) as draft:
            if dataset:
                from hf_kavya.training.corpora import Corpora

                builder = Corpora(data, held_out or [], pairs, prose).builder(dataset)
                repositories.write_dataset(draft, repo, builder, unlicensed)
            elif space:
                repositories.write_space(draft, repo, model)
            else:
                repositories.write_model(draft, repo, model)
        print(dry_run or upload(folder, repo, repo_type, private=not public))
