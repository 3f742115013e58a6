"""The `kavya` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

import os
import sys
from collections.abc import Callable

import typer

from hf_kavya.cli.convert import anvaya, split
from hf_kavya.cli.evaluate import evaluate
from hf_kavya.cli.publish import export, push
from hf_kavya.cli.serve import serve
from hf_kavya.cli.train import reproduce, train
from hf_kavya.cli.translate import preorder, translate
from hf_kavya.errors import KavyaError

_EXTRAS = {
    "app": ("gradio",),
    "train": ("accelerate", "datasets", "evaluate", "joblib", "matplotlib", "pydantic"),
    "translate": ("indicnlp", "sacremoses"),
    "preorder": ("conllu", "spacy"),
}
_EXTRA_OF = {module: extra for extra, modules in _EXTRAS.items() for module in modules}


def make_app(*commands: Callable[..., None]) -> typer.Typer:
    app = typer.Typer(
        help="Word order in Indian languages.",
        add_completion=False,
        no_args_is_help=len(commands) > 1,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in commands:
        app.command()(command)
    return app


def run(app: typer.Typer) -> None:
    """Run an app, with whatever a user can cause as one line on standard error."""
    for quiet in ("HF_HUB_DISABLE_PROGRESS_BARS", "HF_DATASETS_DISABLE_PROGRESS_BARS"):
        os.environ.setdefault(quiet, "1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    try:
        app()
    except KavyaError as error:
        sys.exit(f"kavya: {error}")
    except OSError as error:
        sys.exit(f"kavya: {error.filename}: {error.strerror}" if error.filename else f"kavya: {error}")
    except ModuleNotFoundError as error:
        if error.name == "gensim":
            sys.exit("kavya: this needs gensim; run `python scripts/install_gensim.py` in a clone of hf-kavya")
        if error.name not in _EXTRA_OF:
            raise
        sys.exit(f"kavya: this needs {error.name}; install hf-kavya with its [{_EXTRA_OF[error.name]}] extra")


def main() -> None:
    run(make_app(anvaya, split, serve, translate, preorder, train, reproduce, evaluate, export, push))
