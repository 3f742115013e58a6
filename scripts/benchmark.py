"""Time every feature through every interface, beside its peers, and print a Markdown table. Use a quiet machine."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import transformers
import typer
from benchmarks import arithmetic, constraint, reader, training, translating, verses
from benchmarks.timing import Figure
from typer import Argument, Option

from hf_kavya.loading import BUNDLED_FOLDER


def main(
    verse_file: Annotated[Path, Argument(metavar="VERSES", help="A verse on each line.")],
    peer: Annotated[bool, Option(help="Time the ByT5-base shape too, which takes minutes.")] = False,
    model: Annotated[Path, Option(help="The model for anvaya.")] = BUNDLED_FOLDER,
    lines: Annotated[Path | None, Option(help="Lines to split.", show_default="the verses")] = None,
    sanskrit_parser: Annotated[Path | None, Option(help="The python of an environment that has it.")] = None,
    sentences: Annotated[Path | None, Option(help="English, a sentence on each line.")] = None,
    translator: Annotated[Path | None, Option(help="A translator from English. It needs --sentences.")] = None,
    ctranslate2: Annotated[bool, Option(help="Time CTranslate2 too, which must be installed.")] = False,
    only: Annotated[list[str] | None, Option(help="Run only this job. May be repeated.")] = None,
) -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    jobs: dict[str, Callable[[], Iterator[Figure]]] = {
        "anvaya": lambda: verses.anvaya(verse_file, model, peer),
        "arithmetic": lambda: arithmetic.share_of_peak(verse_file, model),
        "reader": lambda: reader.reader(verse_file, model),
        "split": lambda: verses.split(lines or verse_file, sanskrit_parser),
        "constraint": constraint.constrained_search,
    }
    if sentences:
        jobs["preorder"] = lambda: translating.preordering(sentences)
    if sentences and translator:
        jobs["translate"] = lambda: translating.translation(sentences, translator, ctranslate2)
        jobs["train"] = lambda: training.pretraining(sentences, translator)
    elif translator:
        raise typer.BadParameter("--translator needs --sentences")
    if unknown := set(only or ()) - jobs.keys():
        raise typer.BadParameter(f"with these files the jobs are {', '.join(jobs)}, and not {min(unknown)}")
    print("| job | measured | beside it | ratio |\n| --- | ---: | --- | ---: |")
    for name in only or jobs:
        for figure in jobs[name]():
            print(figure.row(), flush=True)


if __name__ == "__main__":
    typer.run(main)
